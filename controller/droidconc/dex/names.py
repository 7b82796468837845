"""Descriptors, such as `Ljava/lang/String;`, and the references that are made of them."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from posixpath import commonpath
from typing import NamedTuple

from droidconc.errors import closest

_TYPE = re.compile(r"\[*(?:L[^;]+;|.)")


def descriptor_of(class_name: str) -> str:
    return f"L{class_name.replace('.', '/')};"


def name_of(descriptor: str) -> str:
    """The name that `Class.forName` takes."""
    return (descriptor[1:-1] if descriptor[:1] == "L" else descriptor).replace("/", ".")


def package_of(descriptor: str) -> str:
    return name_of(descriptor).rpartition(".")[0]


def shared_package(names: Iterable[str]) -> str:
    """The innermost package that holds all these dotted class names."""
    return commonpath([name.rpartition(".")[0].replace(".", "/") for name in names]).replace("/", ".")


def names_called(text: str, known: Iterable[str]) -> list[str]:
    """The dotted names that a user may mean, as in `Main`, `.ui.Main`, `pkg/.Main`, `Outer.Inner` or `*Settings`.

    A full name means only itself. Case does not count, and `*` is the only wildcard.
    """
    names, tail = list(known), text.rpartition("/")[2].strip()
    if tail in names:
        return [tail]
    pattern = re.sub(r"[?\[]", r"[\g<0>]", f"*.{_folded(tail).lstrip('.')}")
    return [name for name in names if fnmatchcase(f".{_folded(name)}", pattern)]


def _folded(name: str) -> str:
    return name.replace("$", ".").casefold()


def closest_name(text: str, known: Iterable[str]) -> str:
    """The last part of the dotted name that was probably meant, or ""."""
    return closest(re.split(r"[./]", text)[-1], (name.rpartition(".")[2] for name in known))


def is_wide(descriptor: str) -> bool:
    return descriptor in ("J", "D")


class FieldRef(NamedTuple):
    owner: str
    name: str
    type: str


class MethodRef(NamedTuple):
    owner: str
    name: str
    proto: str  # (Args)Ret

    @staticmethod
    def parse(text: str) -> MethodRef:
        owner, _, rest = text.partition("->")
        name, _, proto = rest.partition("(")
        return MethodRef(owner, name, f"({proto}")

    @property
    def signature(self) -> str:
        return self.name + self.proto

    @property
    def parameters(self) -> list[str]:
        return _TYPE.findall(self.proto[1:].partition(")")[0])

    @property
    def dotted(self) -> str:
        return f"{name_of(self.owner)}.{self.name}"

    def __str__(self) -> str:
        return f"{self.owner}->{self.name}{self.proto}"
