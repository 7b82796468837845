"""Expressions in Z3's bit-vectors, IEEE floats and strings, with the meaning that `model/evaluate.py` gives them."""

import math
import operator
import time
from collections.abc import Callable, Iterable
from typing import Any

import z3

from droidconc.model.evaluate import BITS, to_bits
from droidconc.model.expr import Expr, Value

_FLOATS = {"F": z3.Float32(), "D": z3.Float64()}
_STRETCHES = (1, 4, 16)
_TRANSLATING = 2  # Times the timeout. Splitting a long text into its fields makes millions of terms.
_NEAREST = z3.RNE()
_NAME = z3.StringSort()
_IS_A = z3.Function("isa", _NAME, _NAME, z3.BoolSort())

z3.set_param("ctrl_c", False)  # Z3 would take a Ctrl-C that comes while it works, and the run would go on.


def check(
    constraints: Iterable[Expr], timeout_ms: int, translation: Translation | None = None
) -> dict[Expr, Value] | bool:
    """A model; False if there is none; True if Z3 gave up."""
    translation = translation or Translation()
    translation.deadline = time.thread_time() + _TRANSLATING * timeout_ms / 1000
    try:
        formulas = [translation.of(constraint) for constraint in constraints]
    except TimeoutError:
        return True
    solver = z3.Solver()
    solver.add(*formulas, *translation.facts)
    # Z3 goes by the wall clock. On a busy machine it gets longer, until it has had half of its time on a processor.
    for stretch in _STRETCHES:
        solver.set(timeout=timeout_ms * stretch)
        before = time.thread_time()
        outcome = solver.check()
        if outcome != z3.unknown or time.thread_time() - before > timeout_ms / 2000:
            break
    if outcome != z3.sat:
        return bool(outcome == z3.unknown)
    model = solver.model()
    return {expr: translation.value(expr, model) for expr in translation.terms if expr.op == "var"}


def _value(sort: str, term: Any) -> Value:
    if sort in _FLOATS:
        return to_bits(sort, float("nan")) if term.isNaN() else _value("I", z3.simplify(z3.fpToIEEEBV(term)))
    if sort in "SR":
        codes = (z3.StrToCode(z3.SubString(term, index, 1)) for index in range(z3.simplify(z3.Length(term)).as_long()))
        return "".join(chr(z3.simplify(code).as_long()) for code in codes)
    return bool(term) if sort == "Z" else int(term.as_signed_long())


class Translation:
    def __init__(self) -> None:
        self.terms: dict[Expr, Any] = {}
        self.facts: list[Any] = []  # What the variables that it makes up have to satisfy.
        self.deadline = math.inf  # In this thread's processor time.

    def of(self, expr: Expr) -> Any:
        if expr not in self.terms:
            self.terms[expr] = self.translate(expr)
            if time.thread_time() > self.deadline:
                raise TimeoutError
        return self.terms[expr]

    def translate(self, expr: Expr) -> Any:
        return _operation(expr)(*map(self.of, expr.args)) if expr.args else _leaf(expr)

    def value(self, variable: Expr, model: Any) -> Value:
        return _value(variable.sort, model.eval(self.terms[variable], model_completion=True))


def _leaf(expr: Expr) -> Any:
    sort = expr.sort
    if expr.op == "var":
        kind = _FLOATS[sort] if sort in _FLOATS else z3.BitVecSort(BITS[sort]) if sort in BITS else _NAME
        return z3.Const(f"{sort} {expr.value!a}", kind)
    if sort in "SR":
        return z3.StringVal(str(expr.value).replace("\\", "\\u{5c}"))
    if sort == "Z":
        return z3.BoolVal(expr.value)
    bits = z3.BitVecVal(expr.value, BITS[sort])
    return z3.fpBVToFP(bits, _FLOATS[sort]) if sort in _FLOATS else bits


def _operation(expr: Expr) -> Callable[..., Any]:
    if expr.op == "cast":
        return lambda term: term if expr.args[0].sort == expr.sort else _cast(expr.args[0].sort, expr.sort, term)
    return (_ON_FLOATS if expr.args[0].sort in _FLOATS else _OPERATIONS)[expr.op]


def _cast(source: str, sort: str, term: Any) -> Any:
    bits = BITS[sort]
    if sort in _FLOATS:
        return (z3.fpFPToFP if source in _FLOATS else z3.fpSignedToFP)(_NEAREST, term, _FLOATS[sort])
    if source not in _FLOATS:
        return z3.SignExt(32, term) if bits > BITS[source] else z3.Extract(bits - 1, 0, term)
    edge = 1 << bits - 1
    whole = z3.fpToSBV(z3.RTZ(), term, z3.BitVecSort(bits))
    saturated = z3.If(term >= float(edge), edge - 1, z3.If(term <= -float(edge), -edge, whole))
    return z3.If(z3.fpIsNaN(term), 0, saturated)


def _shift(move: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: move(a, z3.ZeroExt(a.size() - 32, b & a.size() - 1))


def _order(unordered: int) -> Callable[[Any, Any], Any]:
    def order(a: Any, b: Any) -> Any:
        equal = z3.fpEQ(a, b) if z3.is_fp(a) else a == b
        return z3.If(a < b, -1, z3.If(a > b, 1, z3.If(equal, 0, z3.BitVecVal(unordered, 32))))

    return order


def _float_remainder(a: Any, b: Any) -> Any:
    """IEEE's remainder rounds the quotient to the nearest, and Java's towards zero."""
    nearest = z3.fpRem(z3.fpAbs(a), z3.fpAbs(b))
    size = z3.If(nearest < 0, nearest + z3.fpAbs(b), z3.fpAbs(nearest))
    return z3.If(z3.fpIsNegative(a), -size, size)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor", "neg", "invert")},
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "div": lambda a, b: z3.If(b == 0, 0, a / b),
    "rem": z3.SRem,
    "and": operator.and_,
    "or": operator.or_,
    "abs": lambda a: z3.If(a < 0, -a, a),
    "shl": _shift(operator.lshift),
    "shr": _shift(operator.rshift),
    "ushr": _shift(z3.LShR),
    "byte": lambda a: z3.SignExt(24, z3.Extract(7, 0, a)),
    "short": lambda a: z3.SignExt(16, z3.Extract(15, 0, a)),
    "char": lambda a: a & 0xFFFF,
    "cmp": _order(0),
    "not": z3.Not,
    "all": z3.And,
    "any": z3.Or,
    "ite": z3.If,
    "isa": _IS_A,
}

_ON_FLOATS: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: z3.fpAdd(_NEAREST, a, b),
    "sub": lambda a, b: z3.fpSub(_NEAREST, a, b),
    "mul": lambda a, b: z3.fpMul(_NEAREST, a, b),
    "div": lambda a, b: z3.fpDiv(_NEAREST, a, b),
    "rem": _float_remainder,
    "neg": z3.fpNeg,
    "abs": z3.fpAbs,
    "sqrt": lambda a: z3.fpSqrt(_NEAREST, a),
    "floor": lambda a: z3.fpRoundToIntegral(z3.RTN(), a),
    "ceil": lambda a: z3.fpRoundToIntegral(z3.RTP(), a),
    "rounded": lambda a, _places: a,  # Near enough: answers on typed numbers are checked.
    "cmpl": _order(-1),
    "cmpg": _order(1),
}
