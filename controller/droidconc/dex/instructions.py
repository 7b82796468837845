"""Decodes Dalvik instructions into one shape, whatever their format."""

import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple


class Instruction(NamedTuple):
    """Encodings of one operation share a name: `add-int/2addr v0, v1` reads as `add-int v0, v0, v1`."""

    offset: int  # In code units.
    name: str
    registers: tuple[int, ...] = ()
    operand: int = 0  # A literal, an index into one of the file's tables, or the offset jumped to.
    cases: tuple[tuple[int, int], ...] = ()  # A switch's keys and targets, less those that go to the default.
    elements: tuple[int, ...] = ()  # What fill-array-data stores.

    @property
    def arms(self) -> list[str]:
        """The ways out of a conditional branch, as branch ids spell them."""
        if self.name.startswith("if-"):
            return ["taken", "not"]
        return [*(str(key) for key, _ in self.cases), "default"] if self.name == "switch" else []


def _signed(value: int, bits: int) -> int:
    return value - (1 << bits) if value >> (bits - 1) else value


def _int32(units: Sequence[int]) -> int:
    return _signed(units[1] | units[2] << 16, 32)


def _listed(u: Sequence[int]) -> tuple[tuple[int, ...], int]:
    return (u[2] & 15, u[2] >> 4 & 15, u[2] >> 8 & 15, u[2] >> 12, u[0] >> 8 & 15)[: u[0] >> 12], u[1]


def _ranged(u: Sequence[int]) -> tuple[tuple[int, ...], int]:
    return tuple(range(u[2], u[2] + (u[0] >> 8))), u[1]


# By format, whose first digit is its size: the registers and the operand. 12a is 12x with the first register repeated.
_FORMATS: dict[str, Callable[[Sequence[int]], tuple[tuple[int, ...], int]]] = {
    "10x": lambda u: ((), 0),
    "12x": lambda u: ((u[0] >> 8 & 15, u[0] >> 12), 0),
    "12a": lambda u: ((u[0] >> 8 & 15, u[0] >> 8 & 15, u[0] >> 12), 0),
    "11n": lambda u: ((u[0] >> 8 & 15,), _signed(u[0] >> 12, 4)),
    "11x": lambda u: ((u[0] >> 8,), 0),
    "10t": lambda u: ((), _signed(u[0] >> 8, 8)),
    "20t": lambda u: ((), _signed(u[1], 16)),
    "22x": lambda u: ((u[0] >> 8, u[1]), 0),
    "21t": lambda u: ((u[0] >> 8,), _signed(u[1], 16)),
    "21s": lambda u: ((u[0] >> 8,), _signed(u[1], 16)),
    "21h": lambda u: ((u[0] >> 8,), _signed(u[1], 16) << (16 if u[0] & 255 == 0x15 else 48)),
    "21c": lambda u: ((u[0] >> 8,), u[1]),
    "23x": lambda u: ((u[0] >> 8, u[1] & 255, u[1] >> 8), 0),
    "22b": lambda u: ((u[0] >> 8, u[1] & 255), _signed(u[1] >> 8, 8)),
    "22t": lambda u: ((u[0] >> 8 & 15, u[0] >> 12), _signed(u[1], 16)),
    "22s": lambda u: ((u[0] >> 8 & 15, u[0] >> 12), _signed(u[1], 16)),
    "22c": lambda u: ((u[0] >> 8 & 15, u[0] >> 12), u[1]),
    "30t": lambda u: ((), _int32(u)),
    "32x": lambda u: ((u[1], u[2]), 0),
    "31i": lambda u: ((u[0] >> 8,), _int32(u)),
    "31t": lambda u: ((u[0] >> 8,), _int32(u)),
    "35c": _listed,
    "3rc": _ranged,
    "45c": _listed,
    "4rc": _ranged,
    "51l": lambda u: ((u[0] >> 8,), _signed(u[1] | u[2] << 16 | u[3] << 32 | u[4] << 48, 64)),
}


def _opcodes() -> dict[int, tuple[str, str]]:
    integral = ["add", "sub", "mul", "div", "rem", "and", "or", "xor", "shl", "shr", "ushr"]
    binary = [f"{op}-{kind}" for kind in ("int", "long") for op in integral]
    binary += [f"{op}-{kind}" for kind in ("float", "double") for op in integral[:5]]
    literal = [f"{op}-int/lit" for op in ("add", "rsub", *integral[2:])]
    kinds = ("int", "long", "float", "double")
    unary = ["neg-int", "not-int", "neg-long", "not-long", "neg-float", "neg-double"]
    unary += [f"{a}-to-{b}" for a in kinds for b in kinds if a != b] + ["int-to-byte", "int-to-char", "int-to-short"]
    tests = ("eq", "ne", "lt", "ge", "gt", "le")
    widths = ("", "-wide", "-object", "-boolean", "-byte", "-char", "-short")
    invokes = [f"invoke-{kind}" for kind in ("virtual", "super", "direct", "static", "interface")]

    def each(names: Sequence[str], form: str) -> list[tuple[str, str]]:
        return [(name, form) for name in names]

    def forms(name: str, *formats: str) -> list[tuple[str, str]]:
        return [(name, form) for form in formats]

    runs = {
        0x00: [
            ("nop", "10x"),
            *forms("move", "12x", "22x", "32x") * 3,
            *each(["move-result"] * 3 + ["move-exception"], "11x"),
            ("return-void", "10x"),
            *each(["return"] * 3, "11x"),
            *forms("const", "11n", "21s", "31i", "21h"),
            *forms("const-wide", "21s", "31i", "51l", "21h"),
            *forms("const-string", "21c", "31i"),
            ("const-class", "21c"),
            *each(["monitor-enter", "monitor-exit"], "11x"),
            ("check-cast", "21c"),
            ("instance-of", "22c"),
            ("array-length", "12x"),
            ("new-instance", "21c"),
            ("new-array", "22c"),
            *forms("filled-new-array", "35c", "3rc"),
            ("fill-array-data", "31t"),
            ("throw", "11x"),
            *forms("goto", "10t", "20t", "30t"),
            *forms("switch", "31t", "31t"),
            *each(["cmpl-float", "cmpg-float", "cmpl-double", "cmpg-double", "cmp-long"], "23x"),
            *each([f"if-{test}" for test in tests], "22t"),
            *each([f"if-{test}" for test in tests], "21t"),
        ],
        0x44: [
            *each([f"{op}{width}" for op in ("aget", "aput") for width in widths], "23x"),
            *each(["iget"] * 7 + ["iput"] * 7, "22c"),
            *each(["sget"] * 7 + ["sput"] * 7, "21c"),
            *each(invokes, "35c"),
        ],
        0x74: each(invokes, "3rc"),
        0x7B: [
            *each(unary, "12x"),
            *each(binary, "23x"),
            *each(binary, "12a"),
            *each(literal[:8], "22s"),
            *each(literal, "22b"),
        ],
        0xFA: [
            *forms("invoke-polymorphic", "45c", "4rc"),
            *forms("invoke-custom", "35c", "3rc"),
            *each(["const-method-handle", "const-method-type"], "21c"),
        ],
    }
    return {first + position: entry for first, run in runs.items() for position, entry in enumerate(run)}


_OPCODES = {code: (name, int(form[0]), _FORMATS[form], form[2] == "t") for code, (name, form) in _opcodes().items()}
_PACKED_SWITCH, _SPARSE_SWITCH, _ARRAY_DATA = 0x100, 0x200, 0x300


_STRAIGHT = {op: size for op, (name, size, *_) in _OPCODES.items() if op and not name.startswith(("if-", "switch"))}


def decode(code: bytes, *, forks_only: bool = False) -> list[Instruction]:
    """Stops at an opcode that does not exist, which becomes an instruction named `invalid`.

    `forks_only` passes quickly over most instructions that are no conditional branch.
    """
    units = struct.unpack(f"<{len(code) // 2}H", code)
    instructions = []
    offset = 0
    while offset < len(units):
        unit = units[offset]
        if forks_only and (skipped := _STRAIGHT.get(unit & 255)):
            offset += skipped
            continue
        if unit in (_PACKED_SWITCH, _SPARSE_SWITCH, _ARRAY_DATA):
            offset += _payload_size(units, offset)
            continue
        if unit & 255 not in _OPCODES:
            instructions.append(Instruction(offset, "invalid"))
            break
        name, size, read, relative = _OPCODES[unit & 255]
        registers, operand = read(units[offset : offset + size])
        if relative:
            operand += offset
        if name == "switch":
            cases = tuple((key, offset + jump) for key, jump in _cases(code, 2 * operand) if jump != size)
            instructions.append(Instruction(offset, name, registers, cases=cases))
        elif name == "fill-array-data":
            width, count = struct.unpack_from("<HI", code, 2 * operand + 2)
            elements = struct.unpack_from(f"<{count}{'bhiq'[width.bit_length() - 1]}", code, 2 * operand + 8)
            instructions.append(Instruction(offset, name, registers, width, elements=elements))
        else:
            instructions.append(Instruction(offset, name, registers, operand))
        offset += size
    return instructions


def _table_of(opcode: int, name: str) -> str | None:
    if name == "const-string":
        return "string"
    if name in ("const-class", "check-cast", "instance-of", "new-instance"):
        return "type"
    if name in ("iget", "iput", "sget", "sput"):
        return "field"
    return "method" if name.startswith("invoke-") and opcode < 0xFA else None


# By opcode: the size, and the table that the instruction's second unit is an index into.
_SHAPES = [(_OPCODES[op][1], _table_of(op, _OPCODES[op][0])) if op in _OPCODES else (1, None) for op in range(256)]
_JUMBO_STRING = 0x1B


def indices(code: bytes) -> set[tuple[str, int]]:
    """The strings, types, fields and methods that some code names. It is many times quicker than `decode`."""
    units = memoryview(code).cast("H")
    found = set()
    offset, end = 0, len(units) - 1
    while offset < end:
        unit = units[offset]
        size, table = _SHAPES[unit & 255]
        if table:
            found.add((table, units[offset + 1] | (units[offset + 2] << 16 if unit & 255 == _JUMBO_STRING else 0)))
        elif unit in (_PACKED_SWITCH, _SPARSE_SWITCH, _ARRAY_DATA):
            size = _payload_size(units, offset)
        offset += size
    return found


def _payload_size(units: Sequence[int], offset: int) -> int:
    kind, count = units[offset : offset + 2]
    if kind == _ARRAY_DATA:
        return 4 + (count * (units[offset + 2] | units[offset + 3] << 16) + 1) // 2
    return 4 + 2 * count if kind == _PACKED_SWITCH else 2 + 4 * count


def _cases(code: bytes, position: int) -> list[tuple[int, int]]:
    kind, count = struct.unpack_from("<HH", code, position)
    if kind == _PACKED_SWITCH:
        first, *jumps = struct.unpack_from(f"<{count + 1}i", code, position + 4)
        return list(enumerate(jumps, first))
    table = struct.unpack_from(f"<{2 * count}i", code, position + 4)
    return list(zip(table[:count], table[count:], strict=True))
