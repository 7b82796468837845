"""A DEX file, parsed only as far as it is asked: a run touches a small part of a large app."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from droidconc.dex.damage import parses
from droidconc.dex.instructions import Instruction, decode, indices
from droidconc.dex.names import FieldRef, MethodRef

_NO_INDEX = 0xFFFFFFFF
_HEADER_SIZE = 0x70


class Access(IntEnum):
    PUBLIC = 0x1
    PRIVATE = 0x2
    PROTECTED = 0x4
    STATIC = 0x8
    SYNTHETIC = 0x1000
    CONSTRUCTOR = 0x10000


class TryBlock(NamedTuple):
    start: int
    end: int
    handlers: tuple[tuple[str | None, int], ...]  # The type caught, or None for all, and the handler's offset.


class Code(NamedTuple):
    registers: int
    ins: int
    instructions: list[Instruction]
    tries: list[TryBlock]


class _Cursor:
    """Reads the variable-length numbers that follow a position."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data = data
        self.position = position

    def unsigned(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
            shift += 7

    def signed(self) -> int:
        start = self.position
        value = self.unsigned()
        bits = 7 * (self.position - start)
        return value - (1 << bits) if value >> (bits - 1) else value


class DexFile:
    def __init__(self, data: bytes, ordinal: int) -> None:
        """`ordinal` is 0 for classes.dex, 1 for classes2.dex. Raises ValueError, with the cause, for a damaged file."""
        if len(data) < _HEADER_SIZE or data[:4] != b"dex\n":
            raise ValueError("it is not in DEX format")
        if struct.unpack_from("<I", data, 8)[0] != zlib.adler32(memoryview(data)[12:]):
            raise ValueError("its checksum is wrong")
        self.data = data
        self.ordinal = ordinal
        tables = struct.unpack_from("<12I", data, 0x38)
        self._string_ids, self._type_ids, self._proto_ids, self._field_ids, self._method_ids, self._defs = tables[1::2]
        self._class_count: int = tables[10]
        if self._defs + 32 * self._class_count > len(data):
            raise ValueError("its classes lie beyond its end")
        self._strings: dict[int, str] = {}

    @parses
    def string(self, index: int) -> str:
        """Characters outside the basic plane stay as surrogate pairs, as they are in Java."""
        if (text := self._strings.get(index)) is None:
            cursor = _Cursor(self.data, self._u32(self._string_ids + 4 * index))
            cursor.unsigned()
            raw = self.data[cursor.position : self.data.index(0, cursor.position)]
            text = self._strings[index] = raw.replace(b"\xc0\x80", b"\0").decode(errors="surrogatepass")
        return text

    def type(self, index: int) -> str:
        return self.string(self._u32(self._type_ids + 4 * index))

    @parses
    def field(self, index: int) -> FieldRef:
        owner, kind, name = struct.unpack_from("<HHI", self.data, self._field_ids + 8 * index)
        return FieldRef(self.type(owner), self.string(name), self.type(kind))

    @parses
    def method(self, index: int) -> MethodRef:
        owner, proto, name = struct.unpack_from("<HHI", self.data, self._method_ids + 8 * index)
        _, result, parameters = struct.unpack_from("<3I", self.data, self._proto_ids + 12 * proto)
        signature = f"({''.join(self.types(parameters))}){self.type(result)}"
        return MethodRef(self.type(owner), self.string(name), signature)

    @parses
    def class_in(self, table: str, index: int) -> str:
        """The type itself, or the owner of the field or method."""
        if table != "type":
            start = self._field_ids if table == "field" else self._method_ids
            (index,) = struct.unpack_from("<H", self.data, start + 8 * index)
        return self.type(index)

    @parses
    def types(self, offset: int) -> list[str]:
        if not offset:
            return []
        return [self.type(index) for index in struct.unpack_from(f"<{self._u32(offset)}H", self.data, offset + 4)]

    def classes(self) -> Iterator[Class]:
        table = self.data[self._defs : self._defs + 32 * self._class_count]
        for index, access, parent, interfaces, source, _, members, _ in struct.iter_unpack("<8I", table):
            yield Class(self, self.type(index), access, parent, interfaces, source, members)

    def _u32(self, offset: int) -> int:
        return int.from_bytes(self.data[offset : offset + 4], "little")


@dataclass(eq=False)
class Class:
    dex: DexFile
    descriptor: str
    access: int
    _parent: int
    _interfaces: int
    _source: int
    _members: int

    @property
    def parent(self) -> str | None:
        return None if self._parent == _NO_INDEX else self.dex.type(self._parent)

    @property
    def interfaces(self) -> list[str]:
        return self.dex.types(self._interfaces)

    @property
    def source_file(self) -> str | None:
        return None if self._source == _NO_INDEX else self.dex.string(self._source)

    @cached_property
    def fields(self) -> frozenset[FieldRef]:
        return frozenset(self.dex.field(index) for index in self._declared[0])

    @property
    def may_be_merged(self) -> bool:
        """Whether R8 may have made it of several classes, which it then tells apart by a number in a hidden field."""
        hidden = (index for index, access in self._declared[0].items() if access & Access.SYNTHETIC)
        return any(self.dex.field(index).type == "I" for index in hidden)

    @cached_property
    def methods(self) -> dict[str, Method]:
        """By name and prototype."""
        return {method.ref.signature: method for method in self.declared_methods}

    @property
    def declared_methods(self) -> list[Method]:
        return self._declared[1]

    @cached_property
    @parses
    def _declared(self) -> tuple[dict[int, int], list[Method]]:
        fields: dict[int, int] = {}
        methods: list[Method] = []
        if not self._members:
            return fields, methods
        read = _Cursor(self.dex.data, self._members).unsigned
        for position, count in enumerate([read() for _ in range(4)]):
            index = 0
            for _ in range(count):
                index += read()
                access = read()
                if position < 2:
                    fields[index] = access
                else:
                    methods.append(Method(self, index, access, read()))
        return fields, methods


@dataclass(eq=False)
class Method:
    owner: Class
    index: int
    access: int
    _code: int

    @property
    def id(self) -> int:
        """The number by which the agent and the sandbox know it."""
        return self.owner.dex.ordinal << 16 | self.index

    @cached_property
    def ref(self) -> MethodRef:
        return self.owner.dex.method(self.index)

    @property
    def is_static(self) -> bool:
        return bool(self.access & Access.STATIC)

    @property
    def has_code(self) -> bool:
        return bool(self._code)

    @parses
    def code(self) -> Code:
        """Decodes the body. It is not kept, since a large app's instructions would fill the memory."""
        data = self.owner.dex.data
        registers, ins, _, try_count, _, size = struct.unpack_from("<4H2I", data, self._code)
        start = self._code + 16
        table = start + 2 * (size + size % 2)
        handlers = table + 8 * try_count
        tries = [
            TryBlock(first, first + length, self._handlers(handlers + offset))
            for first, length, offset in struct.iter_unpack("<IHH", data[table:handlers])
        ]
        return Code(registers, ins, decode(self._body()), tries)

    @parses
    def mentions(self) -> set[tuple[str, int]]:
        """The tables and indices that its code names."""
        return indices(self._body())

    @parses
    def forks(self) -> dict[int, list[str]]:
        """The arms of each conditional branch, by offset."""
        return {each.offset: arms for each in decode(self._body(), forks_only=True) if (arms := each.arms)}

    @parses
    def lines(self) -> list[tuple[int, int]]:
        """The source line that starts at each offset, in order. Empty where the debug information was stripped."""
        data = self.owner.dex.data
        if not self._code or not (start := struct.unpack_from("<I", data, self._code + 8)[0]):
            return []
        cursor = _Cursor(data, start)
        offset, line, table = 0, cursor.unsigned(), []
        for _ in range(cursor.unsigned()):
            cursor.unsigned()
        while opcode := data[cursor.position]:
            cursor.position += 1
            if opcode == 1:
                offset += cursor.unsigned()
            elif opcode == 2:
                line += cursor.signed()
            elif opcode < 10:
                for _ in range((3, 4, 1, 1, 0, 0, 1)[opcode - 3]):  # Operands about variables and files.
                    cursor.unsigned()
            else:
                offset += (opcode - 10) // 15
                line += (opcode - 10) % 15 - 4
                table.append((offset, line))
        return table

    def line_at(self, offset: int) -> int:
        """The line that a stack trace gives. For a method with no lines, ART gives the offset."""
        lines = self.lines()
        return next((line for start, line in reversed(lines) if start <= offset), 0 if lines else offset)

    def _body(self) -> bytes:
        (size,) = struct.unpack_from("<I", self.owner.dex.data, self._code + 12)
        return self.owner.dex.data[self._code + 16 : self._code + 16 + 2 * size]

    def _handlers(self, position: int) -> tuple[tuple[str | None, int], ...]:
        cursor = _Cursor(self.owner.dex.data, position)
        count = cursor.signed()
        typed = tuple((self.owner.dex.type(cursor.unsigned()), cursor.unsigned()) for _ in range(abs(count)))
        return typed if count > 0 else (*typed, (None, cursor.unsigned()))
