"""Arithmetic with floats as real numbers and integers that never overflow, which Z3 solves in milliseconds."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import z3

from droidconc.model.evaluate import BITS, evaluate, to_bits, to_float
from droidconc.model.expr import Expr, Value, apply, parts_of
from droidconc.solver.smt import Translation, check


def relax(constraints: Sequence[Expr], timeout_ms: int) -> dict[Expr, Value] | bool:
    """As `check`. A model is only near one of the constraints, and False leaves out those that need rounding errors."""
    for part in parts_of(constraints):
        if part.args and part.op not in _OPERATIONS and part.op not in ("cast", "sqrt", "rounded"):
            return True
        if part.op == "const" and part.sort in "FD" and not math.isfinite(to_float(part.sort, int(part.value))):
            return True
    return check(constraints, timeout_ms, _Reals())


class _Reals(Translation):
    def translate(self, expr: Expr) -> Any:
        is_real = expr.sort in "FD"
        if expr.op == "var":
            term = (z3.Real if is_real else z3.Int)(f"{expr.sort} {expr.value!a}")
            edge = 1 << BITS[expr.sort] - 1
            self.facts += [term >= -edge, term < edge]
            return term
        if expr.op == "const":
            if is_real:  # As the programmer wrote it.
                return z3.RealVal(Fraction(str(evaluate(apply("spell", "S", expr), {}))))
            return z3.BoolVal(expr.value) if expr.sort == "Z" else z3.IntVal(expr.value)
        first, *rest = map(self.of, expr.args)
        if expr.op == "cast":
            return first if is_real == first.is_real() else z3.ToReal(first) if is_real else _truncated(first)
        if expr.op == "sqrt":
            root = z3.FreshReal()
            self.facts += [root >= 0, root * root == first]
            return root
        if expr.op == "rounded":
            scale = 10 ** int(expr.args[1].value)
            return first if scale > 10**6 else z3.ToReal(z3.ToInt(first * scale + 0.5)) / scale
        if expr.op in ("div", "rem"):
            self.facts.append(rest[0] != 0)
        return _OPERATIONS[expr.op](first, *rest)

    def value(self, variable: Expr, model: Any) -> Value:
        number = model.eval(self.terms[variable], model_completion=True)
        if variable.sort in "IJ":
            return int(number.as_long())
        return to_bits(
            variable.sort, float((number.approx(20) if z3.is_algebraic_value(number) else number).as_fraction())
        )


def _truncated(real: Any) -> Any:
    return z3.If(real >= 0, z3.ToInt(real), -z3.ToInt(-real))


def _whole_quotient(a: Any, b: Any) -> Any:
    """Z3 rounds an integer quotient so that the remainder is positive, and Java towards zero."""
    return z3.ToReal(_truncated(a / b)) if a.is_real() else z3.If(a >= 0, a / b, -(-a / b))


def _order(a: Any, b: Any) -> Any:
    return z3.If(a < b, -1, z3.If(a > b, 1, 0))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "eq", "ne", "lt", "le", "gt", "ge")},
    **dict.fromkeys(("cmp", "cmpl", "cmpg"), _order),
    "div": lambda a, b: a / b if a.is_real() else _whole_quotient(a, b),
    "rem": lambda a, b: a - _whole_quotient(a, b) * b,
    "abs": z3.Abs,
    "floor": lambda a: z3.ToReal(z3.ToInt(a)),
    "ceil": lambda a: -z3.ToReal(z3.ToInt(-a)),
    "not": z3.Not,
    "all": z3.And,
    "any": z3.Or,
    "ite": z3.If,
}
