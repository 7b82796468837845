"""Stands between every search and the app, so that no event comes to what the user wants left alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from droidconc.model.event import KEY_OF_KIND, Event
from droidconc.model.regions import regions
from droidconc.model.screen import Rect, Screen, Trait, Widget
from droidconc.runner.entering import ENTERING, receiver
from droidconc.steering.rules import Steering, matches, names_of

_CLICKS = Trait.CLICKABLE | Trait.LONG_CLICKABLE
_BACK, _NOTHING = Event.of("back"), Event.of("wait", ms=0)


class _Avoided(NamedTuple):
    widgets: frozenset[Widget]  # Those that a rule names, and all that is inside them.
    rects: Sequence[Rect]  # Where a touch would come to one of them, or to the button or row that it labels.


class Guard:
    def __init__(self, steering: Steering) -> None:
        self._steering = steering
        self._avoided = lru_cache(maxsize=256)(self._avoided_on)

    def passed(self, event: Event, screen: Screen, activity: str) -> Event:
        """The event, or a harmless one in its place. In an avoided activity, that is the way out."""
        if self.allows(event, screen, activity):
            return event
        return _BACK if activity in self._steering.activities else _NOTHING

    def allows(self, event: Event, screen: Screen, activity: str) -> bool:
        if activity in self._steering.activities:
            return event.kind == "back"
        if event.kind == "start":
            return event.text("activity") not in self._steering.activities
        if not self._steering.widgets or not (avoided := self._avoided(screen)).widgets:
            return True
        if event.kind == "key":  # It goes wherever the focus or a list's selection is, or a shortcut leads.
            return event.number("key") in KEY_OF_KIND.values()
        if event.kind in ENTERING:
            return receiver(event, screen) not in avoided.widgets
        if "x" not in dict(event.parameters):
            return True

        def is_avoided(x: str, y: str) -> bool:
            return any(rect.contains(event.number(x), event.number(y)) for rect in avoided.rects)

        if event.kind == "pair":
            return not (is_avoided("x", "y") or is_avoided("to_x", "to_y"))
        return not is_avoided("x", "y") or (_scrolls_past(event, screen, avoided) and not is_avoided("to_x", "to_y"))

    def _avoided_on(self, screen: Screen) -> _Avoided:
        named = [each for window in screen.windows for each in self._named(window.root, None, is_row=False)]
        inside = frozenset(part for widget, _ in named for part in widget.walk())
        acting = inside | {owner for _, owner in named}
        touched = (each for each in regions(screen) if each.widget in inside or acting.intersection(each.handlers))
        return _Avoided(
            inside.intersection(screen.widgets), [rect for each in touched for rect in each.rects] if named else []
        )

    def _named(self, widget: Widget, owner: Widget | None, *, is_row: bool) -> Iterator[tuple[Widget, Widget | None]]:
        """Each widget that a rule names, with the one that a tap on it clicks."""
        if Trait.VISIBLE not in widget.traits:
            return
        if is_row or widget.traits & _CLICKS:
            owner = widget
        if any(matches(rule, name) for name in names_of(widget) for rule in self._steering.widgets):
            yield widget, owner
        for child in widget.children:
            yield from self._named(child, owner, is_row=bool(widget.traits & (Trait.LIST | Trait.RECYCLER)))


def _scrolls_past(event: Event, screen: Screen, avoided: _Avoided) -> bool:
    """A list takes over a drag up or down from the row that it began on, so one with an avoided row still scrolls."""
    scroller = event.widget.find(screen) if event.widget else None
    is_list = scroller is not None and Trait.SCROLLABLE in scroller.traits and scroller not in avoided.widgets
    return is_list and event.kind == "scroll" and event.number("x") == event.number("to_x")
