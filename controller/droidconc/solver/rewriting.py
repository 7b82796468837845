"""Rewrites constraints into ones that are easier to solve."""

from collections.abc import Callable, Mapping, Sequence

from droidconc.model.evaluate import TRANSCENDENTAL, evaluate
from droidconc.model.expr import Expr, Value, apply, const, parts_of


def rewritten(constraints: Sequence[Expr], rule: Callable[[Expr], Expr]) -> list[Expr]:
    """Applies `rule` to each operation, from the leaves up."""
    done: dict[Expr, Expr] = {}
    for part in parts_of(constraints):
        done[part] = rule(apply(part.op, part.sort, *(done[arg] for arg in part.args))) if part.args else part
    return [done[each] for each in constraints]


def folded(part: Expr) -> Expr:
    """Works out an operation on constants. Only Z3 interprets `isa`."""
    is_known = part.op != "isa" and all(arg.op == "const" for arg in part.args)
    return const(part.sort, evaluate(part, {})) if is_known else part


def frozen(constraints: Sequence[Expr], values: Mapping[Expr, Value]) -> list[Expr]:
    """Z3 has no logarithms or the like, so each keeps the result that it has for `values`."""
    return rewritten(
        constraints, lambda part: const(part.sort, evaluate(part, values)) if part.op in TRANSCENDENTAL else part
    )
