"""The mapping.txt that R8 and ProGuard write: what each class and method was called in the source."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from droidconc.dex.archives import MEBIBYTE
from droidconc.dex.names import MethodRef, descriptor_of, name_of
from droidconc.dex.program import Program
from droidconc.errors import InputError

MAX_MAPPING_BYTES = 512 * MEBIBYTE

_CLASS = re.compile(r"^([^\s#]+) +-> +(\S+?): *$", re.MULTILINE)
_METHOD = re.compile(
    r"^[ \t]+(?:(\d+):(\d+):)?[^\s#]+ (?:([^\s(]+)\.)?([^\s.(]+)\(.*?\)(?::(\d+)(?::(\d+))?)? -> (\S+)", re.MULTILINE
)
_FILE = re.compile(r'"fileName" *: *"([^"]+)"')
_MAP_ID = re.compile(r"^# pg_map_id: (\w+)", re.MULTILINE)
_BUILT_WITH = re.compile(rb'~~R8\{[^}]*"pg-map-id":"(\w+)"')
_FRAME = re.compile(r"^(\s+at )([^\s(]+)\.([^\s.(]+)\([^:()\n]*(?::(\d+))?\)$", re.MULTILINE)
_THROWN = re.compile(r"^(\s*(?:Caused by: |Suppressed: )?)([\w.$]+)(?=:|$)", re.MULTILINE)


class SourceLine(NamedTuple):
    package: str
    file: str
    line: int


class Origin(NamedTuple):
    """A method of the source, some of whose code lies in a method of the build."""

    owner: str
    name: str
    lines: range  # In the build. Neighbours with the same lines were inlined, each into the next.
    source_lines: range

    @property
    def dotted(self) -> str:
        return f"{self.owner}.{self.name}"

    def source_line(self, line: int) -> int:
        shift = line - self.lines.start if len(self.lines) == len(self.source_lines) else 0
        return self.source_lines.start + shift


class Mapping:
    """Names are dotted. One that the file does not list stands for itself."""

    def __init__(self, text: str = "", file: str = "") -> None:
        self._file = file
        head, *rest = _CLASS.split(text)
        self._id = found[1] if (found := _MAP_ID.search(head)) else None
        self._originals = dict(zip(rest[1::3], rest[0::3], strict=True))
        self._members = dict(zip(rest[1::3], rest[2::3], strict=True))
        self._methods: dict[str, dict[str, list[Origin]]] = {}

    def __bool__(self) -> bool:
        return bool(self._originals)

    def original(self, name: str) -> str:
        return self._originals.get(name, name)

    def origins(self, owner: str, name: str) -> list[Origin]:
        """Those of all the build's methods of this name."""
        if owner not in self._methods:
            self._methods[owner] = self._parse_methods(owner)
        return self._methods[owner].get(name, [])

    def may_hold(self, owner: str, packages: Iterable[str]) -> bool:
        """A quick test of whether a class of the build has code from these packages of the source."""
        return any(package in self._members.get(owner, "") for package in packages)

    def frames(self, owner: str, name: str, line: int | None) -> list[Origin]:
        """What was running at a line of the build, innermost first. With no line, the outermost that it may be."""
        origins = self.origins(owner, name)
        at_line = [each for each in origins if line in each.lines]
        return at_line or [each for each in origins if each.lines == origins[0].lines][-1:]

    def readable(self, dotted: str) -> str:
        """The source's name for pkg.Class.method."""
        owner, _, name = dotted.rpartition(".")
        return next((each.dotted for each in self.frames(owner, name, None)), self._plain(owner, name))

    def names_of(self, method: MethodRef) -> set[str]:
        """Each pkg.Class.method of the source that may have code in this method."""
        owner = name_of(method.owner)
        return {each.dotted for each in self.origins(owner, method.name)} or {self._plain(owner, method.name)}

    def source_lines(self, method: MethodRef, line: int) -> list[SourceLine]:
        """Those whose code is on a line of the build."""
        origins = self.origins(name_of(method.owner), method.name)
        return [
            SourceLine(each.owner.rpartition(".")[0], self.file_of(each.owner), each.source_line(line))
            for each in origins
            if line in each.lines
        ]

    def file_of(self, original: str) -> str:
        outer = original.partition("$")[0]
        return self._files.get(original) or self._files.get(outer) or f"{outer.rpartition('.')[2]}.java"

    def retrace(self, stack: str) -> str:
        """A stack trace as the source would have given it."""

        def frames(match: re.Match[str]) -> str:
            start, owner, name, line = match[1], match[2], match[3], int(match[4]) if match[4] else None
            if owner not in self._originals:
                return match[0]
            lines = []
            for each in self.frames(owner, name, line):
                number = each.source_line(line) if line in each.lines and line is not None else 0
                lines.append(f"{start}{each.dotted}({self.file_of(each.owner)}{f':{number}' if number else ''})")
            return "\n".join(lines) or match[0].replace(owner, self.original(owner), 1)

        return _FRAME.sub(frames, _THROWN.sub(lambda match: match[1] + self.original(match[2]), stack))

    def check(self, program: Program) -> None:
        """Refuses the mapping of another build, whose names would all be wrong."""
        built_with = {found[1].decode() for file in program.files if (found := _BUILT_WITH.search(file.data))}
        held = sum(descriptor_of(name) in program.classes for name in self._originals)
        if (self._id and built_with and self._id not in built_with) or held < len(self._originals) / 2:
            raise InputError(f"{self._file} belongs to another build; give the mapping that was written with this APK")

    @cached_property
    def _files(self) -> dict[str, str]:
        named = ((self._originals[name], _FILE.search(members)) for name, members in self._members.items())
        return {original: found[1] for original, found in named if found}

    def _plain(self, owner: str, name: str) -> str:
        return f"{self.original(owner)}.{name}" if owner else name

    def _parse_methods(self, owner: str) -> dict[str, list[Origin]]:
        methods = defaultdict(list)
        for first, last, holder, name, start, end, built in _METHOD.findall(self._members.get(owner, "")):
            lines = range(int(first), int(last) + 1) if first else range(0)
            source_lines = range(int(start), int(end or start) + 1) if start else lines
            methods[built].append(Origin(holder or self.original(owner), name, lines, source_lines))
        return methods


def load_mapping(path: Path | None) -> Mapping:
    if path is None:
        return Mapping()
    try:
        size = path.stat().st_size  # A pipe has none.
        with path.open(encoding="utf-8-sig") as stream:
            text = stream.read((size or MAX_MAPPING_BYTES) + 1) if size <= MAX_MAPPING_BYTES else ""
        if max(size, len(text)) > MAX_MAPPING_BYTES:
            raise ValueError(f"it is over the limit of {MAX_MAPPING_BYTES // MEBIBYTE} MiB")
        mapping = Mapping(text, str(path))
        if not mapping:
            raise ValueError("it has no line such as `com.example.Main -> a.b:`; give R8's mapping.txt")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; give R8's mapping.txt") from error
    except ValueError as error:
        raise InputError(f"cannot use {path}: {error}") from error
    return mapping
