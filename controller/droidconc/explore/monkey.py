"""A baseline: blind events in the mix of Android's Monkey.

Each gesture counts as one event, although Monkey counts every down, move and up. Kinds that reach no app here (pinches,
the keyboard flip, and the system's own keys) are left out, so that none of the budget is wasted on them.
"""

from collections.abc import Callable, Sequence
from random import Random

from droidconc.model.event import KEYS, SYSTEM_KEYS, Event
from droidconc.model.screen import Rect
from droidconc.model.step import Step
from droidconc.runner.protocol import Runner

_PAD, _PAD_CENTRE, _VOLUME = (19, 20, 21, 22), 23, (24, 25, 164)
_MAX_LENGTH = 1000


def _point(chance: Random, screen: Rect) -> dict[str, int]:
    return {"x": chance.randrange(screen.right), "y": chance.randrange(screen.bottom)}


def _drag(chance: Random, screen: Rect) -> Event:
    start, end = _point(chance, screen), _point(chance, screen)
    return Event.of("swipe", None, **start, to_x=end["x"], to_y=end["y"])


def _key(*codes: int) -> Callable[[Random, Rect], Event]:
    return lambda chance, _: Event.of("key", key=chance.choice(codes))


def _plain(kind: str) -> Callable[[Random, Rect], Event]:
    return lambda *_: Event.of(kind)


# Monkey's percentages. A trackball moves the focus as the pad does, and clicks one time in ten.
_MIX: list[tuple[float, str, Callable[[Random, Rect], Event]]] = [
    (15, "tap", lambda chance, screen: Event.of("tap", None, **_point(chance, screen))),
    (10, "swipe", _drag),
    (25 + 13.5, "key", _key(*_PAD)),
    (7.5 + 1.5, "key", _key(_PAD_CENTRE)),
    (7.5, "menu", _plain("menu")),
    (2 / 8, "back", _plain("back")),
    (2 * 3 / 8, "key", _key(*_VOLUME)),
    (2 / 8 + 2, "home", _plain("home")),
    (13, "key", _key(*(code for code in KEYS if code not in SYSTEM_KEYS))),
]
MONKEY_KINDS = tuple(dict.fromkeys(kind for _, kind, _ in _MIX))


def monkey(
    runner: Runner, kinds: Sequence[str], chance: Random, observe: Callable[[Sequence[Event], Step], None]
) -> None:
    mix = [(weight, make) for weight, kind, make in _MIX if kind in kinds]
    while True:
        events: tuple[Event, ...] = ()
        step = runner.restart("off")
        observe(events, step)
        if step.ends_run:
            return
        while not step.ends_run and len(events) < _MAX_LENGTH:
            ((_, make),) = chance.choices(mix, [weight for weight, _ in mix])
            events += (make(chance, step.screen.bounds),)
            step = runner.fire(events[-1])
            observe(events, step)
