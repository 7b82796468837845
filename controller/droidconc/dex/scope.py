"""The scope: the app's own classes, as opposed to the libraries that it bundles. Only they are shadowed and counted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import accumulate
from typing import Any

from droidconc.dex.manifest import Manifest
from droidconc.dex.mapping import Mapping, SourceLine
from droidconc.dex.names import MethodRef, name_of, package_of, shared_package
from droidconc.dex.ownership import own_classes
from droidconc.dex.program import Program
from droidconc.dex.reader import Access, Class, Method
from droidconc.errors import InputError

MARK = "at"  # In place of an arm, where an id names an instruction that is no branch.


def branch_id(method: MethodRef, offset: int, arm: str) -> str:
    return f"{method}@{offset}:{arm}"


class Scope:
    def __init__(self, program: Program, classes: Sequence[Class], mapping: Mapping, basis: str) -> None:
        self.program = program
        self.mapping = mapping
        self.basis = basis  # What chose the classes: option, names, mapping or references.
        self.classes = {definition.descriptor: definition for definition in classes}
        # The instructions, as method id and offset, that Steps are to report. Fill it before the app first runs.
        self.marks: set[tuple[int, int]] = set()

    def __contains__(self, descriptor: str) -> bool:
        return descriptor in self.classes

    def methods(self) -> Iterator[Method]:
        """Those that have code."""
        for definition in self.classes.values():
            yield from (method for method in definition.declared_methods if method.has_code)

    def places(self, method: Method) -> list[tuple[int, SourceLine]]:
        """The line of the source that starts at each offset. Inlined code has several, innermost first."""
        package, file = package_of(method.owner.descriptor), method.owner.source_file or ""
        if not self.mapping.origins(name_of(method.owner.descriptor), method.ref.name):
            return [(at, SourceLine(package, file, line)) for at, line in method.lines()]
        table = method.lines() or [(each.offset, each.offset) for each in method.code().instructions]
        return [(at, place) for at, line in table for place in self.mapping.source_lines(method.ref, line)]

    def summary(self) -> dict[str, Any]:
        """`names` are the packages that lie wholly in the scope, and the classes beside them."""
        mixed = {""}
        for package in {package_of(each) for each in self.program.classes if each not in self.classes}:
            mixed.update(_enclosing(package))
        groups = defaultdict(list)
        for each in self.classes:
            whole = next((package for package in _enclosing(package_of(each)) if package not in mixed), None)
            groups[whole].append(name_of(each))
        names = groups.pop(None, []) + [f"{shared_package(group)}.*" for group in groups.values()]
        methods = sum(1 for _ in self.methods())
        return {"basis": self.basis, "classes": len(self.classes), "methods": methods, "names": sorted(names)}

    @staticmethod
    def entries(definition: Class) -> list[Method]:
        """The methods of a class that code outside the scope may call, which are the ones to hook.

        Static methods are left out, since hooking them on ART is unsafe during a collection.
        """
        return [
            method
            for method in definition.declared_methods
            if method.has_code
            and not method.is_static
            and (not method.access & Access.PRIVATE or method.ref.name == "<init>")
        ]

    @cached_property
    def forks(self) -> dict[Method, dict[int, list[str]]]:
        """For each method that branches, the arms of its instructions by offset."""
        return {method: arms for method in self.methods() if (arms := method.forks())}

    @cached_property
    def branches(self) -> frozenset[str]:
        forks = self.forks.items()
        return frozenset(
            branch_id(method.ref, at, arm) for method, own in forks for at, arms in own.items() for arm in arms
        )


def choose_scope(
    program: Program, manifest: Manifest | None, globs: Sequence[str] = (), mapping: Mapping | None = None
) -> Scope:
    """The classes whose dotted names match `globs`, or by default the app's own.

    A glob that starts with `!` takes classes out of either. With a mapping, globs match the source's names too.
    """
    mapping = mapping or Mapping()
    mapping.check(program)
    wanted = [glob for glob in globs if not glob.startswith("!")]
    unwanted = [glob[1:] for glob in globs if glob.startswith("!")]
    named = {name_of(descriptor): definition for descriptor, definition in program.classes.items()}

    def matches(name: str, patterns: Sequence[str]) -> bool:
        return _matches(name, patterns) or _matches(mapping.original(name), patterns)

    for glob in wanted:
        if not any(matches(name, [glob]) for name in named):
            raise InputError(f"--scope {glob} matches no class; it takes dotted names, such as com.example.*")
    if wanted or manifest is None:
        chosen, basis = {each for name, each in named.items() if matches(name, wanted)}, "option"
    else:
        chosen, basis = own_classes(program, manifest, mapping)
    classes = [each for name, each in named.items() if each in chosen and not matches(name, unwanted)]
    if not classes:
        raise InputError("the scope holds no class; choose the app's own packages with --scope")
    return Scope(program, classes, mapping, basis)


def _matches(name: str, globs: Sequence[str]) -> bool:
    """A package or a class stands for all that it contains."""
    return any(fnmatchcase(name, glob) or name.startswith((f"{glob}.", f"{glob}$")) for glob in globs)


def _enclosing(package: str) -> Iterator[str]:
    return accumulate(package.split("."), lambda outer, inner: f"{outer}.{inner}")
