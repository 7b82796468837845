"""Rewrites constraints into ones that mean the same and are easier to solve."""

from collections.abc import Callable, Sequence

from droidconc.model.evaluate import evaluate
from droidconc.model.expr import Expr, apply, const, parts_of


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
