"""What part an event plays on its screen, and how likely the first one of that part is to cover a new branch."""

import re

from droidconc.explore.actions import handler_of, scrolls_onward
from droidconc.model.event import Event
from droidconc.model.screen import Screen, Trait

# Only where a search starts from: it learns each role's worth in the app at hand.
PRIORS = {
    "button": 0.5,
    "row": 0.5,
    "toggle": 0.3,
    "dismiss": 0.15,
    "keypad": 0.4,
    "surface": 0.3,  # A view that reads the touch itself.
    "field": 0.01,  # Touching or scrolling a text field or a picker, which has an event of its own.
    "library view": 0.03,
    "background": 0.002,
    "outside a dialog": 0.01,
    "long": 0.3,
    "menu": 0.5,
    "back": 0.03,
    "key": 0.15,
    "wait": 0.1,
    "scroll": 0.35,
    "scroll back": 0.06,
    "swipe": 0.15,
    "pair": 0.12,
    "ime": 0.1,
    "rotate": 0.15,
    "home": 0.08,
    "turn a dialog": 0.12,  # It seldom covers a branch, but restoring a dialog is a common way to crash.
    "over a dialog": 0.015,  # Leaving the app, waiting or pressing a key while a dialog is open.
    **dict.fromkeys(("link", "broadcast", "start"), 0.3),
    **dict.fromkeys(("text", "set", "date", "time"), 0.6),
}

_DISMISSING = re.compile("cancel|close|clear|reset|back|navigate up|dismiss", re.IGNORECASE)


def role_of(event: Event, screen: Screen) -> str:
    if screen.has_dialog and event.kind == "rotate":
        return "turn a dialog"
    if screen.has_dialog and event.kind in ("home", "wait", "key"):
        return "over a dialog"
    if event.kind == "scroll" and (widget := event.widget and event.widget.find(screen)) and widget.entry:
        return "field"
    if event.kind == "scroll" and not scrolls_onward(event):
        return "scroll back"
    if event.kind not in ("tap", "long"):
        return event.kind
    if (handler := handler_of(event, screen)) is None:
        return "background" if event.widget else "outside a dialog"
    traits = handler.traits
    if Trait.ENABLED not in traits:
        return "background"
    if traits & (Trait.OWN_TOUCH | Trait.OPAQUE):
        return "surface"
    if traits & (Trait.LIST | Trait.SCROLLABLE) and not traits & Trait.CUSTOM_TOUCH:
        return "background"
    if Trait.EDITABLE in traits or any(handler in each.walk() for each in screen.widgets if each.entry):
        return "field"
    if event.kind == "long":
        return "long"
    if any(handler in each.children for each in screen.widgets if each.traits & (Trait.LIST | Trait.RECYCLER)):
        return "row"
    if Trait.CHECKABLE in traits and not handler.kind.endswith(("MaterialButton", "CardView")):
        return "toggle"
    if handler.kind.endswith("OverflowMenuButton"):
        return "menu"
    if _DISMISSING.fullmatch(label := handler.text or handler.description):
        return "dismiss"
    if len(label) == 1:
        return "keypad"
    return "button" if traits & (Trait.CLICKABLE | Trait.LONG_CLICKABLE) else "library view"


def ticked_by(event: Event, screen: Screen) -> list[str]:
    """The locations that a tap on a toggle writes: its own tick, and the choice of the group around it."""
    handler = handler_of(event, screen)
    groups = (each for each in screen.widgets if handler in each.children)
    return [f"widget.{handler.id}.checked", *(f"widget.{each.id}.choice" for each in groups)] if handler else []
