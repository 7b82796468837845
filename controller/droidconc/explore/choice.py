"""An event that can be tried, with the range over which its parameters may be solved."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from droidconc.model.event import Event
from droidconc.model.expr import TRUE, Expr, apply, compare, conjunction, const, var
from droidconc.model.screen import Rect

X, Y = var("I", "x"), var("I", "y")


class Choice(NamedTuple):
    event: Event
    domain: Expr = TRUE


def between(variable: Expr, start: int, stop: int) -> Expr:
    return conjunction([compare("ge", variable, start), compare("lt", variable, stop)])


def pinned(event: Event, names: Iterable[str]) -> Expr:
    """Keeps the solver from changing these parameters."""
    wanted = set(names)
    return conjunction(
        apply("eq", "Z", name, const(name.sort, value)) for name, value in event.inputs.items() if name.value in wanted
    )


def within(rects: Sequence[Rect], x: Expr = X, y: Expr = Y) -> Expr:
    def inside(rect: Rect) -> Expr:
        return conjunction([between(x, rect.left, rect.right), between(y, rect.top, rect.bottom)])

    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    box = Rect(min(lefts), min(tops), max(rights), max(bottoms))
    # In a whole rectangle x and y are independent, which makes them far quicker to solve.
    return inside(box) if box.area == sum(rect.area for rect in rects) else apply("any", "Z", *map(inside, rects))
