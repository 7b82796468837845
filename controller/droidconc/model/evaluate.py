"""The concrete meaning of each operation in an expression, which is Java's."""

import math
import operator
import struct
from collections.abc import Callable, Iterable, Mapping
from ctypes import c_float
from typing import Any

from droidconc.model.expr import Expr, Value, parts_of
from droidconc.model.text import TEXT_OPERATIONS, spell_float

BITS = {"I": 32, "J": 64, "F": 32, "D": 64}
_PACKING = {"F": ("<f", "<i"), "D": ("<d", "<q")}


def to_float(sort: str, bits: int) -> float:
    real, whole = _PACKING[sort]
    return float(struct.unpack(real, struct.pack(whole, bits))[0])


def to_bits(sort: str, number: float) -> int:
    real, whole = _PACKING[sort]
    return int(struct.unpack(whole, struct.pack(real, _fit(sort, number)))[0])


def evaluate(expr: Expr, values: Mapping[Expr, Value]) -> Value:
    """The value of `expr` where its variables have `values`."""
    result = Evaluator([expr])(values)[expr]
    return to_bits(expr.sort, result) if expr.sort in _PACKING else result


class Evaluator:
    """Expressions laid out once, for a search that tries them on many values."""

    def __init__(self, exprs: Iterable[Expr]) -> None:
        parts = parts_of(exprs)
        self._constants = {each: _unpacked(each.sort, each.value) for each in parts if each.op == "const"}
        self._variables = [each for each in parts if each.op == "var"]
        self._operations = {each: _operation(each) for each in parts if each.args}

    def __call__(self, values: Mapping[Expr, Value]) -> dict[Expr, Any]:
        """The value of every part, with floats as floats."""
        known = self._constants | {each: _unpacked(each.sort, values[each]) for each in self._variables}
        for part, operation in self._operations.items():
            known[part] = _fit(part.sort, operation(*[known[arg] for arg in part.args]))
        return known


def _unpacked(sort: str, value: Any) -> Any:
    return to_float(sort, value) if sort in _PACKING else value


def _operation(expr: Expr) -> Callable[..., Any]:
    bits = BITS.get(expr.sort, 0)
    match expr.op:
        case "shl":
            return lambda a, b: a << b % bits
        case "shr":
            return lambda a, b: a >> b % bits
        case "ushr":
            return lambda a, b: a % (1 << bits) >> b % bits
        case "cast":
            return lambda a: _cast(expr.sort, a)
        case "spell" if expr.args[0].sort in _PACKING:
            return lambda a: spell_float(a, lambda near: _fit(expr.args[0].sort, near))
        case "div" | "rem" if expr.sort in _PACKING:
            return _divide_floats if expr.op == "div" else _float_remainder
    return OPERATIONS[expr.op]


def _fit(sort: str, value: Any) -> Any:
    if sort in "IJ":
        half = 1 << BITS[sort] - 1
        return (value + half) % (2 * half) - half
    return c_float(value).value if sort == "F" else value


def _cast(sort: str, value: int | float) -> int | float:
    if sort == "F" and isinstance(value, int) and abs(value) >> 53:
        # Going through a double would round twice. A sticky bit stands for those that do not fit in one.
        return float(value >> 11 | (value & 0x7FF != 0)) * 2048
    if sort in _PACKING:
        return float(value)
    if isinstance(value, int):
        return value
    half = 1 << BITS[sort] - 1
    return 0 if math.isnan(value) else int(max(-half, min(half - 1, value)))


def _divide(a: int, b: int) -> int:
    """Zero stands in for the quotient by zero, which a path condition has always ruled out."""
    return (abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)) if b else 0


def _divide_floats(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _float_remainder(a: float, b: float) -> float:
    return math.nan if math.isinf(a) or not b else math.fmod(a, b)


def _order(unordered: int) -> Callable[[float, float], int]:
    return lambda a, b: -1 if a < b else 1 if a > b else 0 if a == b else unordered


def _whole(round_to: Callable[[float], int]) -> Callable[[float], float]:
    return lambda a: math.copysign(round_to(a), a) if math.isfinite(a) else a


def _total(function: Callable[..., float], at_zero: float = math.nan) -> Callable[..., float]:
    """Java gives a NaN or an infinity where Python raises."""

    def call(first: float, *rest: float) -> float:
        try:
            return function(first, *rest)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan if first else at_zero

    return call


# These can differ from Java's in the last bit.
TRANSCENDENTAL = {
    **{name: _total(getattr(math, name)) for name in ("cbrt", "exp", "sin", "cos", "tan", "hypot")},
    **{name: _total(getattr(math, name)) for name in ("asin", "acos", "atan", "atan2")},
    **{name: _total(getattr(math, name), -math.inf) for name in ("log", "log10")},
    "pow": _total(math.pow, math.inf),
}

OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor", "neg", "abs")},
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "div": _divide,
    "rem": lambda a, b: a - _divide(a, b) * b,
    "and": operator.and_,
    "or": operator.or_,
    "invert": operator.invert,
    "byte": lambda a: (a + 0x80) % 0x100 - 0x80,
    "short": lambda a: (a + 0x8000) % 0x10000 - 0x8000,
    "char": lambda a: a & 0xFFFF,
    "cmp": _order(0),
    "cmpl": _order(-1),
    "cmpg": _order(1),
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "sqrt": lambda a: math.sqrt(a) if a >= 0 else math.nan,
    "rounded": lambda a, places: round(a, places) + 0.0,
    "not": operator.not_,
    "all": lambda *parts: all(parts),
    "any": lambda *parts: any(parts),
    "ite": lambda condition, then, otherwise: then if condition else otherwise,
    **TRANSCENDENTAL,
    **TEXT_OPERATIONS,
}
