"""The scrolls, swipes and two-finger taps that a screen invites."""

from collections.abc import Iterator

from droidconc.explore.choice import Choice, X, Y, pinned, within
from droidconc.model.event import Event, Locator
from droidconc.model.expr import Expr, apply, compare, conjunction, var
from droidconc.model.regions import exposed, gets_touch
from droidconc.model.screen import Rect, Screen, Trait, Widget

Direction = tuple[int, int]  # In which the finger moves.
_LEFT, _RIGHT, _UP, _DOWN = (-1, 0), (1, 0), (0, -1), (0, 1)
_REVEALS = {Trait.MORE_BELOW: _UP, Trait.MORE_RIGHT: _LEFT, Trait.MORE_ABOVE: _DOWN, Trait.MORE_LEFT: _RIGHT}
_TO_X, _TO_Y = var("I", "to_x"), var("I", "to_y")


def scrolls(screen: Screen) -> Iterator[Choice]:
    for widget, visible in exposed(screen):
        for trait, direction in _REVEALS.items():
            if trait in widget.traits:
                yield from _fixed("scroll", screen, widget, _across(visible, direction))


def swipes(screen: Screen, *, activity_listens: bool) -> Iterator[Choice]:
    """`activity_listens` says that the activity has touch code of its own, which gets what the views leave."""
    for widget, visible in exposed(screen):
        if Trait.OWN_TOUCH in widget.traits or (activity_listens and widget is screen.windows[-1].root):
            yield from _solvable(screen, widget, visible)
        else:
            for target, stroke in _strokes(widget, visible):
                yield from _fixed("swipe", screen, target, stroke)


def pairs(screen: Screen) -> Iterator[Choice]:
    """Each row of a RecyclerView takes its own finger, so the app may be asked to open two at once."""
    for widget, visible in exposed(screen):
        rows = (row for row in widget.children if Trait.RECYCLER in widget.traits and _is_clickable(row))
        parts = [part for row in rows if (part := row.bounds.intersect(visible)).area]
        if len(parts) > 1:
            yield from _fixed("pair", screen, widget, Rect(*parts[0].centre, *parts[1].centre))


def _is_clickable(row: Widget) -> bool:
    return any(Trait.CLICKABLE in each.traits for each in row.walk())


def _strokes(widget: Widget, visible: Rect) -> Iterator[tuple[Widget, Rect]]:
    """Those that library widgets wait for. A stroke is a Rect from its start to its end."""
    x, y = visible.centre
    if Trait.DRAGGABLE | Trait.VIRTUAL in widget.traits and visible.bottom - visible.top > 2 * (
        visible.right - visible.left
    ):
        yield widget, _across(visible, _LEFT)  # An open drawer.
    elif widget.traits & (Trait.DRAGGABLE | Trait.OPAQUE):
        # A sheet's handle is small, so the stroke runs on beyond it.
        reach = max(visible.bottom - visible.top, visible.right - visible.left, y) // 2
        yield from ((widget, Rect(x, y, x, y + sign * reach)) for sign in (1, -1))
    elif Trait.RECYCLER in widget.traits:
        # A row may be swiped away. The first stands for all.
        for row in widget.children[:1]:
            if (
                not widget.traits & (Trait.MORE_LEFT | Trait.MORE_RIGHT)
                and (part := row.bounds.intersect(visible)).area
            ):
                yield from ((row, _across(part, direction)) for direction in (_LEFT, _RIGHT))
    elif widget.traits & (Trait.CUSTOM_TOUCH | Trait.SCROLLABLE) == Trait.CUSTOM_TOUCH:
        # A drawer waits just beyond an edge of its parent, and a sheet hangs over the bottom.
        for child in widget.children:
            edges = child.bounds
            if not edges.area or Trait.VIRTUAL in child.traits:
                continue
            if edges.right == visible.left:
                yield widget, Rect(visible.left + 1, y, x + (x - visible.left) // 2, y)
            elif edges.left == visible.right:
                yield widget, Rect(visible.right - 2, y, x - (x - visible.left) // 2, y)
            elif visible.top < edges.top < visible.bottom < edges.bottom and _is_still(child):
                start = edges.intersect(visible).centre
                yield child, Rect(*start, start[0], visible.top)


def _is_still(widget: Widget) -> bool:
    """Whether it shows, and has nothing inside that a scroll would move anyway."""
    return Trait.VISIBLE in widget.traits and not any(Trait.MORE_BELOW in each.traits for each in widget.walk())


def _across(rect: Rect, direction: Direction) -> Rect:
    """Through the middle, keeping clear of the edges, where drawers and the system's gestures start."""
    x, y = rect.centre
    dx, dy = direction[0] * (rect.right - rect.left) * 2 // 5, direction[1] * (rect.bottom - rect.top) * 2 // 5
    return Rect(x - dx, y - dy, x + dx, y + dy)


def _event(kind: str, screen: Screen, widget: Widget, stroke: Rect) -> Event:
    x, y, to_x, to_y = stroke
    return Event.of(kind, Locator.of(widget, screen), x=x, y=y, to_x=to_x, to_y=to_y)


def _fixed(kind: str, screen: Screen, widget: Widget, stroke: Rect) -> Iterator[Choice]:
    stroke = stroke._replace(bottom=min(max(stroke.bottom, 0), screen.bounds.bottom - 1))
    if gets_touch(screen, widget, stroke.left, stroke.top):
        event = _event(kind, screen, widget, stroke)
        yield Choice(event, pinned(event, dict(event.parameters)))


def _solvable(screen: Screen, widget: Widget, visible: Rect) -> Iterator[Choice]:
    """One for each direction. Between them they hold every stroke that is too long to be a tap."""
    shortest = min(screen.bounds.right, screen.bounds.bottom) // 10
    for direction in (_LEFT, _RIGHT, _UP, _DOWN):
        stroke = _across(visible, direction)
        length = abs(stroke.right - stroke.left) + abs(stroke.bottom - stroke.top)
        if length >= 2 * shortest and gets_touch(screen, widget, stroke.left, stroke.top):
            limits = [within([visible]), within([screen.bounds], _TO_X, _TO_Y), *_heading(direction, shortest)]
            yield Choice(_event("swipe", screen, widget, stroke), conjunction(limits))


def _heading(direction: Direction, shortest: int) -> list[Expr]:
    axes = [(_TO_X, X), (_TO_Y, Y)]
    along, aside = axes if direction[0] else axes[::-1]
    distance = apply("sub", "I", *along[:: sum(direction)])
    wider = [apply("ge", "Z", distance, apply("sub", "I", *aside[::sign])) for sign in (1, -1)]
    return [compare("ge", distance, shortest), *wider]
