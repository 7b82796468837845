"""A tap's paths through the framework (Contest, section 3), worked out from the view tree.

Dispatch offers a touch to each view under it, children before parents and front to back, until one consumes it.
So the screen falls into regions, within each of which the same views get the touch.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from droidconc.model.event import Locator
from droidconc.model.screen import Rect, Screen, Trait, Widget

_CONSUMES = Trait.CLICKABLE | Trait.LONG_CLICKABLE | Trait.LIST | Trait.SLIDER
_REACTS = _CONSUMES | Trait.CUSTOM_TOUCH | Trait.OPAQUE
_BARE_NODE = Trait.VIRTUAL | Trait.VISIBLE | Trait.ENABLED


class Region(NamedTuple):
    widget: Widget | None  # The front-most view; None outside a modal window.
    handlers: tuple[Widget, ...]  # The views that may act on a touch, in the order in which they get it.
    rects: tuple[Rect, ...]  # The best to touch first.


class _Piece(NamedTuple):
    rect: Rect
    widget: Widget | None = None
    handlers: tuple[Widget, ...] = ()
    consumed: bool = False


def regions(screen: Screen, *, by_handlers: bool = False) -> list[Region]:
    """One for each view that can be hit. With `by_handlers`, views that pass a touch to the same handlers are one."""
    found: dict[object, list[_Piece]] = {}
    free = [screen.bounds]
    for window in screen.windows:
        if not window.touchable:
            continue
        bounds = window.root.bounds
        pieces = [_Piece(part) for rect in free if (part := rect.intersect(bounds)).area]
        free = [part for rect in free for part in rect.subtract(bounds)]
        for widget, clip, reacts in _dispatch_order(window.root, bounds, is_row=False):
            pieces = [part for piece in pieces for part in _offer(piece, widget, clip, reacts)]
        for piece in pieces:
            found.setdefault((window, None if by_handlers else piece.widget, piece.handlers), []).append(piece)
        if window.modal:
            if free:
                found[None] = [_Piece(rect) for rect in free]
            break
    ordered = [sorted(pieces, key=_rank) for pieces in found.values()]
    return [Region(pieces[0].widget, pieces[0].handlers, tuple(piece.rect for piece in pieces)) for pieces in ordered]


_recent_regions = lru_cache(maxsize=16)(regions)


def widget_at(screen: Screen, x: int, y: int) -> Locator | None:
    """The front-most view that a touch at this point comes to."""
    hit = (each.widget for each in _recent_regions(screen) if any(rect.contains(x, y) for rect in each.rects))
    return Locator.of(widget, screen) if (widget := next(hit, None)) else None


def _rank(piece: _Piece) -> tuple[bool, int]:
    """A label names a button best, and lies inside it whatever its shape."""
    return not (piece.handlers and piece.widget and piece.widget.text), -piece.rect.area


def exposed(screen: Screen) -> Iterator[tuple[Widget, Rect]]:
    """Each widget that is not behind a modal window, with the part of it that its ancestors leave."""
    for window in screen.windows:
        if window.touchable:
            yield from (each[:2] for each in _dispatch_order(window.root, screen.bounds, is_row=False))
            if window.modal:
                break


def gets_touch(screen: Screen, widget: Widget, x: int, y: int) -> bool:
    """Whether a touch at this point comes to the widget or to something inside it, and not to one in front."""
    if (window := screen.window_at(x, y)) is not None:
        inside = set(widget.walk())
        for each, _, _ in _dispatch_order(window.root, Rect(x, y, x + 1, y + 1), is_row=False):
            if each in inside or each.traits & (_CONSUMES | Trait.SCROLLABLE | Trait.RECYCLER):
                return each in inside
    return False


def _dispatch_order(widget: Widget, clip: Rect, *, is_row: bool) -> Iterator[tuple[Widget, Rect, bool]]:
    """Each view with the part of it that its ancestors leave, and whether it may act on a touch."""
    clip = clip.intersect(widget.bounds)
    if Trait.VISIBLE in widget.traits and clip.area:
        # Where no row of a RecyclerView listens for itself, a listener on the whole probably does.
        has_rows = Trait.LIST in widget.traits or (
            Trait.RECYCLER in widget.traits and not any(Trait.CLICKABLE in row.traits for row in widget.children)
        )
        for child in reversed(widget.children):
            yield from _dispatch_order(child, clip, is_row=has_rows)
        # Compose lays bare nodes over its widgets, for their roles. They would hide the labels.
        if widget.traits != _BARE_NODE or widget.text or widget.description:
            yield widget, clip, is_row or bool(widget.traits & _REACTS)


def _offer(piece: _Piece, widget: Widget, clip: Rect, reacts: bool) -> list[_Piece]:
    if piece.consumed or (piece.widget and not reacts) or not piece.rect.overlaps(clip):
        return [piece]
    handlers = (*piece.handlers, widget) if reacts else piece.handlers
    hit = _Piece(piece.rect.intersect(clip), piece.widget or widget, handlers, bool(widget.traits & _CONSUMES))
    return [hit, *(_Piece(rect, piece.widget, piece.handlers) for rect in piece.rect.subtract(clip))]
