"""Names for what can be done on a screen, under which it is recognised on other screens and in other lives."""

import re
from functools import lru_cache
from typing import NamedTuple

from droidconc.explore.choices import Choice
from droidconc.model.event import ANYWHERE, Event
from droidconc.model.place import Place
from droidconc.model.screen import BLANK, Screen, Trait, Widget
from droidconc.model.step import Step

_ACTS = Trait.CLICKABLE | Trait.LONG_CLICKABLE | Trait.CUSTOM_TOUCH | Trait.SLIDER | Trait.LIST
# The parameters that are data for an action. The others, such as a broadcast's name, tell actions apart.
_DATA = {"x", "y", "to_x", "to_y", "text", "value", "ms", "year", "month", "day", "hour", "minute"}
_OF_THE_PAGE = ("back", "rotate", "home", "menu")


class Family(NamedTuple):
    """Actions that probably behave alike, such as taps on the rows of one list."""

    activity: str
    kind: str
    widget: str


class Action(NamedTuple):
    family: Family
    window: str  # A dialog's first line.
    label: str


def kin_of(action: Action) -> tuple[Family, str]:
    """Its family within its window."""
    return action.family, action.window


def actions_on(step: Step, choices: list[Choice], page: Place) -> dict[Action, Choice]:
    """`page` tells apart the screens of one activity, such as its fragments."""
    window = _window_of(step.screen)
    found: dict[Action, Choice] = {}
    for choice in choices:
        if choice.event.kind in ANYWHERE:
            action = _from_anywhere(choice.event)
            label = action.family.widget
        else:
            widget, label = _subject(choice.event, step.screen)
            action = Action(Family(step.activity, choice.event.kind, widget), window, label)
            if choice.event.kind in _OF_THE_PAGE and not window:
                action = action._replace(label=f"{label} {sum(page.features):x}")
        twins = 1
        while action in found:
            twins += 1
            action = action._replace(label=f"{label} ({twins})")
        found[action] = choice
    return found


def handler_of(event: Event, screen: Screen) -> Widget | None:
    widget = event.widget.find(screen) if event.widget else None
    return widget and _handlers(screen).get(widget)


def scrolls_onward(event: Event) -> bool:
    """Whether it is a scroll towards the end of its widget."""
    return event.kind == "scroll" and sum(event.number(f"to_{axis}") - event.number(axis) for axis in "xy") < 0


@lru_cache(maxsize=4096)
def _from_anywhere(event: Event) -> Action:
    """One object serves all screens: an app may have hundreds of these."""
    return Action(Family("", event.kind, _subject(event, BLANK)[1]), "", "")


@lru_cache(maxsize=2048)
def _subject(event: Event, screen: Screen) -> tuple[str, str]:
    manner = " ".join(str(value) for name, value in event.parameters if name not in _DATA and ":" not in name)
    if "to_x" in dict(event.parameters):
        manner += str([(event.number(f"to_{axis}") - event.number(axis)) // 100 for axis in "xy"])
    if (handler := handler_of(event, screen)) is None:
        return "background" if event.widget else "", manner
    if Trait.ENABLED not in handler.traits:  # What it does once it is enabled is still to be tried.
        return "disabled", handler.id + manner
    if scrolls_onward(event) and not handler.entry:  # Each stretch is still to be seen.
        shown = (each for each in handler.walk() if not each.children and each.bounds.overlaps(handler.bounds))
        manner += next(filter(None, map(_first_text, shown)), "")
    has_label = not handler.traits & (Trait.EDITABLE | Trait.LIST) and event.kind in ("tap", "long")
    return f"{handler.kind}#{handler.id}", (_first_text(handler) if has_label else "") + manner


@lru_cache(maxsize=256)
def _handlers(screen: Screen) -> dict[Widget, Widget]:
    """For each widget, the nearest one around it that reacts to a touch, or the row of a list that it is in."""
    found: dict[Widget, Widget] = {}

    def visit(widget: Widget, around: Widget | None, is_row: bool) -> None:
        if is_row or widget.traits & (_ACTS | Trait.EDITABLE | Trait.SCROLLABLE):
            around = widget
        if around is not None:
            found[widget] = around
        for child in widget.children:
            visit(child, around, Trait.LIST in widget.traits)

    for window in screen.windows:
        visit(window.root, None, False)
    return found


def _first_text(widget: Widget) -> str:
    """Long numbers are dropped, since a clock or a total would make a new action each time."""
    texts = (each.text or each.description for each in widget.walk() if Trait.EDITABLE not in each.traits)
    text = next(filter(None, texts), "")[:40]
    return text if len(text) <= 2 else re.sub(r"\d+", "0", text)


def _window_of(screen: Screen) -> str:
    front = screen.focused_window
    return _first_text(front.root) or "popup" if front is not None and screen.has_dialog else ""
