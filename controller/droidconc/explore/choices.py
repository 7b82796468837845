"""The events that can follow a Step, each with the range over which its parameters may be solved."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from droidconc.explore.choice import Choice, between, pinned, within
from droidconc.explore.drags import pairs, scrolls, swipes
from droidconc.explore.entrances import Entrances
from droidconc.explore.entries import entries
from droidconc.explore.listeners import Listeners
from droidconc.explore.steered import Steered
from droidconc.model.event import KEY_OF_KIND, KEYS, SYSTEM_KEYS, Event, Locator
from droidconc.model.expr import compare, conjunction, var
from droidconc.model.regions import Region, exposed, gets_touch, regions
from droidconc.model.screen import Rect, Screen, Trait
from droidconc.model.step import Step
from droidconc.runner.app import AppRunner
from droidconc.runner.entering import ENTERING
from droidconc.steering.rules import UNSTEERED

__all__ = ["Choice", "Choices", "choices_among"]

_KEY = var("I", "key")
# Keys that the framework acts on itself, and so each take a path of their own: the pad, tab, space, enter, delete.
_FRAMEWORK_KEYS = (19, 20, 21, 22, 23, 61, 62, 66, 67)
# The rest are one symbolic key, less the system's.
_KEY_A, _KEY_ENTER = 29, 66
_LONGEST_WAIT_MS = 60_000
_SHORTEST_WAIT_MS = 5000
_BLIND_COLUMNS, _BLIND_ROWS = 3, 4

Choices = Callable[[Step], Sequence[Choice]]


def choices_among(kinds: Sequence[str], *, by_handlers: bool, app: AppRunner | None = None) -> Choices:
    """With `by_handlers`, an event is offered only where something listens for it.

    Without `app`, nothing is known but the screen, so no event comes from outside.
    """
    steered = Steered(app.steering if app else UNSTEERED)
    entrances = Entrances(steered.manifest(app.apk.manifest), app.scope) if app else None
    listeners = Listeners(app.apk.manifest, app.scope) if app else None

    @lru_cache(maxsize=256)
    def on_screen(screen: Screen, activity: str) -> list[Choice]:
        offer = _Offer(screen, activity, listeners, by_handlers=by_handlers)
        return [choice for kind in kinds for choice in offer.of_kind(kind)]

    def choices(step: Step) -> list[Choice]:
        found = on_screen(step.screen, step.activity) + (_waits(step.timers) if "wait" in kinds else [])
        if entrances:
            found += entrances.links if "link" in kinds else []
            found += entrances.starts if "start" in kinds else []
            found += entrances.broadcasts(step.receivers) if "broadcast" in kinds else []
        return steered.choices(found, step)

    return choices


class _Offer:
    """What can be done on one screen."""

    def __init__(self, screen: Screen, activity: str, listeners: Listeners | None, *, by_handlers: bool) -> None:
        self._screen = screen
        self._activity = activity
        self._listeners = listeners
        self._by_handlers = by_handlers
        self._regions = regions(screen, by_handlers=by_handlers)
        self._in_dialog = screen.has_dialog
        self._activity_listens = listeners is not None and not self._in_dialog and listeners.touch(activity)

    def of_kind(self, kind: str) -> Iterator[Choice]:
        screen = self._screen
        match kind:
            case "tap":
                yield from (choice for region in self._regions for choice in self._touches(kind, region))
            case "long":
                held = filter(self._takes_long_press, self._regions)
                yield from (choice for region in held for choice in self._touches(kind, region))
            case "pair":
                yield from pairs(screen)
            case "scroll":
                yield from scrolls(screen)
            case "swipe":
                yield from swipes(screen, activity_listens=self._activity_listens)
            case _ if kind in ENTERING:
                yield from entries(kind, screen, self._regions)
            case "ime":
                yield from self._editor_actions()
            case "key" if self._takes_keys():
                yield from _keys((_KEY_ENTER,) if self._by_handlers else _FRAMEWORK_KEYS)
            case "menu" if self._has_hidden_menu():
                yield Choice(Event.of(kind))
            case "rotate" if not self._listeners or self._listeners.turns(self._activity):
                yield Choice(Event.of(kind, degrees=90 if screen.bounds.right < screen.bounds.bottom else 0))
            case "back" | "home":
                yield Choice(Event.of(kind))

    def _touches(self, kind: str, region: Region) -> Iterator[Choice]:
        widget = Locator.of(region.widget, self._screen) if region.widget else None
        is_opaque = any(Trait.OPAQUE in each.traits for each in region.handlers)
        for rects in ([cell] for cell in _grid(region.rects[0])) if is_opaque and kind == "tap" else [region.rects]:
            x, y = rects[0].centre
            yield Choice(Event.of(kind, widget, x=x, y=y), within(rects))

    def _takes_long_press(self, region: Region) -> bool:
        if not self._by_handlers or (self._activity_listens and not region.handlers):
            return True
        return any(
            Trait.OWN_TOUCH in each.traits or Trait.HELD | Trait.ENABLED in each.traits for each in region.handlers
        )

    def _editor_actions(self) -> Iterator[Choice]:
        for widget, visible in exposed(self._screen):
            x, y = visible.centre
            # A node does not say whether it listens.
            listens = not self._by_handlers or widget.traits & (Trait.EDITOR_ACTION | Trait.KEYS | Trait.VIRTUAL)
            if Trait.EDITABLE | Trait.ENABLED in widget.traits and listens and gets_touch(self._screen, widget, x, y):
                event = Event.of("ime", Locator.of(widget, self._screen), x=x, y=y)
                yield Choice(event, pinned(event, "xy"))

    def _takes_keys(self) -> bool:
        if not (self._by_handlers and self._listeners) or any(
            Trait.KEYS in each.traits for each in self._screen.widgets
        ):
            return True
        return self._listeners.keys(self._activity, in_dialog=self._in_dialog)

    def _has_hidden_menu(self) -> bool:
        """A toolbar shows its menu, or a button that opens the same as the key does."""
        if not (self._by_handlers and self._listeners):
            return True
        has_bar = any(each.kind.endswith("ActionMenuView") for each in self._screen.widgets)
        return not (self._in_dialog or has_bar) and self._listeners.menu(self._activity)


def _grid(rect: Rect) -> list[Rect]:
    xs = [rect.left + (rect.right - rect.left) * n // _BLIND_COLUMNS for n in range(_BLIND_COLUMNS + 1)]
    ys = [rect.top + (rect.bottom - rect.top) * n // _BLIND_ROWS for n in range(_BLIND_ROWS + 1)]
    cells = (Rect(xs[i], ys[j], xs[i + 1], ys[j + 1]) for j, i in product(range(_BLIND_ROWS), range(_BLIND_COLUMNS)))
    return [cell for cell in cells if cell.area]


def _keys(apart: Sequence[int]) -> Iterator[Choice]:
    others = (compare("ne", _KEY, code) for code in (*apart, *SYSTEM_KEYS, *KEY_OF_KIND.values()))
    yield Choice(Event.of("key", key=_KEY_A), conjunction([between(_KEY, KEYS.start, KEYS.stop), *others]))
    yield from (Choice(Event.of("key", key=code), between(_KEY, code, code + 1)) for code in apart)


def _waits(timers: Sequence[int]) -> list[Choice]:
    """Long enough for the next timer, and for the last."""
    times = {min(max(left + 1, _SHORTEST_WAIT_MS), _LONGEST_WAIT_MS) for left in timers}
    return [Choice(Event.of("wait", ms=ms)) for ms in sorted({min(times), max(times)})] if times else []
