"""Symbolic expressions, interned so that equal ones are one object.

Sorts are spelt as in descriptors: I and J are Java's int and long, F and D its floats, Z a truth value, S the content
of a string, and R a reference, known by its object's name. A float's concrete value is its bits, as a signed integer.
`evaluate.py` defines the operations.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any
from weakref import WeakValueDictionary

Value = int | str  # A truth value is a bool.

_interned: WeakValueDictionary[tuple[object, ...], Expr] = WeakValueDictionary()


class Expr:
    """Made only by `const`, `var` and `apply`. `value` is a constant's value or a variable's name."""

    __slots__ = ("__weakref__", "args", "depth", "op", "sort", "value", "variables")

    op: str
    sort: str
    args: tuple[Expr, ...]
    value: Value
    variables: frozenset[Expr]
    depth: int

    def __repr__(self) -> str:
        if self.args:
            return f"{self.op}({', '.join(map(repr, self.args))})"
        return str(self.value) if self.op == "var" else repr(self.value)

    def __reduce__(self) -> tuple[Callable[..., Expr], tuple[object, ...]]:
        return _make, (self.op, self.sort, self.args, self.value)


Model = dict[Expr, Value]  # A value for each of some variables.


def _make(op: str, sort: str, args: tuple[Expr, ...], value: Value) -> Expr:
    key = (op, sort, args, value)
    if (expr := _interned.get(key)) is None:
        expr = Expr()
        expr.op, expr.sort, expr.args, expr.value = key
        expr.variables = frozenset([expr]) if op == "var" else frozenset().union(*(arg.variables for arg in args))
        expr.depth = 1 + max([arg.depth for arg in args], default=0)
        _interned[key] = expr
    return expr


def const(sort: str, value: Value) -> Expr:
    return _make("const", sort, (), bool(value) if sort == "Z" else value)


def var(sort: str, name: str) -> Expr:
    return _make("var", sort, (), name)


def apply(op: str, sort: str, *args: Expr) -> Expr:
    return _make(op, sort, args, 0)


TRUE, FALSE = const("Z", True), const("Z", False)
OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


def compare(op: str, left: Expr, right: int) -> Expr:
    return apply(op, "Z", left, const(left.sort, right))


def negate(condition: Expr) -> Expr:
    """Floats are ordered through `cmpl` and `cmpg`, never directly, so each comparison has an exact opposite."""
    if condition.op in OPPOSITES:
        return apply(OPPOSITES[condition.op], "Z", *condition.args)
    if condition.op == "const":
        return const("Z", not condition.value)
    return condition.args[0] if condition.op == "not" else apply("not", "Z", condition)


def conjunction(conditions: Iterable[Expr]) -> Expr:
    parts = tuple(conditions)
    return apply("all", "Z", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def conjuncts(condition: Expr) -> list[Expr]:
    return [part for arg in condition.args for part in conjuncts(arg)] if condition.op == "all" else [condition]


def substitute(expr: Expr, replacements: dict[Expr, Expr]) -> Expr:
    """Replaces variables. `replacements` also remembers the parts already rewritten, so share it between calls."""
    if (done := replacements.get(expr)) is not None:
        return done
    if not expr.args or not expr.variables:
        return expr
    done = replacements[expr] = apply(expr.op, expr.sort, *(substitute(arg, replacements) for arg in expr.args))
    return done


def parts_of(exprs: Iterable[Expr]) -> list[Expr]:
    """The expressions and all that is in them, each once and after its arguments."""
    found: dict[Expr, None] = {}

    def visit(expr: Expr) -> None:
        if expr not in found:
            for arg in expr.args:
                visit(arg)
            found[expr] = None

    for expr in exprs:
        visit(expr)
    return list(found)


def decode_terms(rows: Sequence[Sequence[Any]]) -> tuple[list[Expr], dict[Expr, Value]]:
    """The agent's table of terms, and the value that each variable had.

    A row is `[op, sort, *earlier rows]`, `["const", sort, value]` or `["var", sort, value, name]`.
    """
    terms: list[Expr] = []
    values: dict[Expr, Value] = {}
    for op, sort, *rest in rows:
        if op in ("const", "var"):
            value = decode_value(sort, rest[0])
            terms.append(const(sort, value) if op == "const" else var(sort, rest[1]))
            if op == "var":
                values[terms[-1]] = value
        else:
            terms.append(apply(op, sort, *(terms[index] for index in rest)))
    return terms, values


def decode_value(sort: str, value: Value) -> Value:
    """JSON numbers cannot hold 64 bits, so those come as text."""
    return int(value) if sort in "JD" else value
