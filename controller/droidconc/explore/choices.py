"""The events that can follow a Step, each with the range over which its parameters may be solved."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from droidconc.explore.regions import Region, regions
from droidconc.model.event import KEY_BACK, KEY_MENU, Event, Locator
from droidconc.model.expr import TRUE, Expr, apply, compare, conjunction, var
from droidconc.model.screen import Rect, Screen
from droidconc.model.step import Step

_X, _Y, _KEY = var("I", "x"), var("I", "y"), var("I", "key")

# Keys that the framework acts on itself, and so each take a path of their own: the pad, tab, space, enter, delete.
_FRAMEWORK_KEYS = (19, 20, 21, 22, 23, 61, 62, 66, 67)
# The rest are one symbolic key, less those that the system keeps from apps (power, app switch, sleep, wake).
_KEYS, _SYSTEM_KEYS, _KEY_A = range(7, 289), (26, 187, 223, 224), 29
_LONGEST_WAIT_MS = 60_000
_SHORTEST_WAIT_MS = 5000


class Choice(NamedTuple):
    event: Event
    domain: Expr = TRUE


Choices = Callable[[Step], Sequence[Choice]]


def choices_among(kinds: Sequence[str], *, by_handlers: bool) -> Choices:
    @lru_cache(maxsize=256)
    def on_screen(screen: Screen) -> list[Choice]:
        touched = regions(screen, by_handlers=by_handlers)
        return [choice for kind in kinds for choice in _of_kind(kind, screen, touched)]

    return lambda step: on_screen(step.screen) + (_waits(step.timers) if "wait" in kinds else [])


def _of_kind(kind: str, screen: Screen, touched: Sequence[Region]) -> Iterator[Choice]:
    if kind in ("tap", "long"):
        for region in touched:
            x, y = region.rects[0].centre
            widget = Locator.of(region.widget, screen) if region.widget else None
            yield Choice(Event.of(kind, widget, x=x, y=y), _within(region.rects))
    elif kind == "key":
        others = (compare("ne", _KEY, code) for code in (*_FRAMEWORK_KEYS, *_SYSTEM_KEYS, KEY_BACK, KEY_MENU))
        yield Choice(Event.of(kind, key=_KEY_A), conjunction([_between(_KEY, _KEYS.start, _KEYS.stop), *others]))
        yield from (Choice(Event.of(kind, key=code), _between(_KEY, code, code + 1)) for code in _FRAMEWORK_KEYS)
    elif kind in ("back", "menu"):
        yield Choice(Event.of(kind))


def _waits(timers: Sequence[int]) -> list[Choice]:
    """Long enough for the next timer, and for the last."""
    times = {min(max(left + 1, _SHORTEST_WAIT_MS), _LONGEST_WAIT_MS) for left in timers}
    return [Choice(Event.of("wait", ms=ms)) for ms in sorted({min(times), max(times)})] if times else []


def _between(variable: Expr, start: int, stop: int) -> Expr:
    return conjunction([compare("ge", variable, start), compare("lt", variable, stop)])


def _within(rects: Sequence[Rect]) -> Expr:
    def inside(rect: Rect) -> Expr:
        return conjunction([_between(_X, rect.left, rect.right), _between(_Y, rect.top, rect.bottom)])

    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    box = Rect(min(lefts), min(tops), max(rights), max(bottoms))
    # In a whole rectangle x and y are independent, which makes them far quicker to solve.
    return inside(box) if box.area == sum(rect.area for rect in rects) else apply("any", "Z", *map(inside, rects))
