"""Splits constraints into groups that share no variable, so that each can be solved, cached or left alone."""

from collections.abc import Iterable, Sequence

from droidconc.model.expr import Expr


def connected(constraints: Sequence[Expr], variables: Iterable[Expr]) -> list[Expr]:
    """The constraints that bear on `variables`, directly or through others, in their order."""
    reached = set(variables)
    rest = constraints
    while joining := [each for each in rest if not reached.isdisjoint(each.variables)]:
        rest = [each for each in rest if reached.isdisjoint(each.variables)]
        reached.update(*(each.variables for each in joining))
    return [each for each in constraints if not reached.isdisjoint(each.variables)]
