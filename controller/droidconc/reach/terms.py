"""Substitution that also simplifies, so that conditions stay small over dozens of events and equal ones meet."""

import math
from collections.abc import Mapping

from droidconc.model.evaluate import evaluate, to_float
from droidconc.model.expr import FALSE, OPPOSITES, TRUE, Expr, Value, apply, const, negate, var
from droidconc.model.step import location_of

NULL = const("R", "null")
OBJECT = const("R", "object")  # Any reference but null and an enum's constants.
_DEFAULTS: dict[str, Value] = {"S": "", "R": NULL.value}


def is_location(variable: Expr) -> bool:
    """The other variables are the parameters of events."""
    return bool(location_of(variable))


def default_of(sort: str) -> Expr:
    return const(sort, _DEFAULTS.get(sort, 0))


def as_sort(term: Expr, sort: str) -> Expr | None:
    """What a read of that sort gives where `term` was stored. None if there can be no such read.

    A field that holds a string or a box is read as its content, and as a reference only while it is null.
    """
    if term.sort == sort:
        return term
    if sort == "R":
        return OBJECT
    if term.op == "var" and term.sort == "R":
        return var(sort, str(term.value))
    # The agent reports a concrete float as bits, which look like an integer.
    return const(sort, term.value) if term.op == "const" and term.sort + sort in ("IF", "JD") else None


def rewrite(expr: Expr, replacements: dict[Expr, Expr]) -> Expr:
    """Like `substitute`, whose use of `replacements` it shares."""
    if (done := replacements.get(expr)) is None:
        if not expr.args:
            return expr
        done = replacements[expr] = _simplified(expr.op, expr.sort, [rewrite(arg, replacements) for arg in expr.args])
    return done


def _simplified(op: str, sort: str, args: list[Expr]) -> Expr:
    first, last = args[0], args[-1]
    if not any(arg.variables for arg in args):
        return const(sort, evaluate(apply(op, sort, *args), {}))
    if op in ("all", "any"):
        deciding, neutral = (FALSE, TRUE) if op == "all" else (TRUE, FALSE)
        args = [arg for arg in dict.fromkeys(args) if arg is not neutral]
        if deciding in args or len(args) == 1:
            return deciding if deciding in args else args[0]
    elif op == "not":
        return negate(first)
    elif op == "ite" and first.op == "const":
        return args[1] if first.value else args[2]
    elif op in ("eq", "ne") and first.op == "ite" and all(arg.op == "const" for arg in (*first.args[1:], last)):
        then, otherwise = ((arg is last) == (op == "eq") for arg in first.args[1:])
        return const("Z", then) if then == otherwise else first.args[0] if then else negate(first.args[0])
    elif op in ("add", "sub") and sort in "IJ" and last.op == "const":
        amount = int(last.value) if op == "add" else -int(last.value)
        if first.op == "add" and first.args[1].op == "const":
            first, amount = first.args[0], amount + int(first.args[1].value)
        wrapped = const(sort, evaluate(apply("add", sort, const(sort, amount), const(sort, 0)), {}))
        return apply("add", sort, first, wrapped) if wrapped.value else first
    return apply(op, sort, *args)


def isolated(constraint: Expr) -> Expr:
    """Solves `10 * x + 1 == 4711` for x, as if nothing overflowed. It lets a code be taken apart a digit at a time."""
    if constraint.op != "eq":
        return constraint
    left, right = constraint.args
    if left.op not in ("add", "mul") or left.sort not in "IJ" or not right.op == left.args[1].op == "const":
        return constraint
    rest, operand = left.args
    if left.op == "add":
        return isolated(apply("eq", "Z", rest, rewrite(apply("sub", left.sort, right, operand), {})))
    if int(operand.value) < 1:
        return constraint
    quotient, remainder = divmod(int(right.value), int(operand.value))
    return FALSE if remainder else isolated(apply("eq", "Z", rest, const(left.sort, quotient)))


def stride(name: str, effect: Expr) -> Expr | None:
    """The constant that a simplified `effect` adds to the location `name`, if that is all that it does."""
    if effect.op in ("add", "sub") and effect.args[0] is var(effect.sort, name) and effect.args[1].op == "const":
        return effect.args[1] if effect.op == "add" else rewrite(apply("neg", effect.sort, effect.args[1]), {})
    return None


def distance(condition: Expr, values: Mapping[Expr, Value]) -> float:
    """How far `values` are from making a comparison true: 0 if they do, and else 1 or more."""
    if evaluate(condition, values):
        return 0
    if condition.op not in OPPOSITES:
        return 1
    sides = condition.args[0].args if condition.args[0].op in ("cmp", "cmpl", "cmpg") else condition.args
    if (sort := sides[0].sort) not in "IJFD":
        return 1
    left, right = (int(evaluate(side, values)) for side in sides)
    gap = abs(to_float(sort, left) - to_float(sort, right) if sort in "FD" else left - right)
    return 1 + gap if math.isfinite(gap) else 1
