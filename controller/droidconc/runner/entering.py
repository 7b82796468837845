"""The agent's actions for the events that put a value into a widget (`agent/src/ui/widgets.ts`)."""

from droidconc.model.event import Event
from droidconc.model.screen import Screen, Trait, Widget

ENTERING = ("text", "set", "date", "time")


def entering(event: Event, screen: Screen) -> list[tuple[object, ...]]:
    """Nothing, if the screen has no such widget that takes the event."""
    widget = event.widget and event.widget.find(screen)
    if not (widget and widget.entry and widget.entry.kind == event.kind):
        return []
    window = next(window for window in screen.windows if widget in window.root.walk())
    place = (window.index, _trail(window.root, widget))
    values = [value for _, value in event.parameters]
    if event.kind == "text":
        return [("type", *place, *values)]
    return [("pick", *place, values, widget.bounds.left, widget.bounds.centre[1])]


def _trail(parent: Widget, widget: Widget) -> list[int]:
    """The index of the child that leads to it, at each level."""
    if parent is widget:
        return []
    views = [child for child in parent.children if Trait.VIRTUAL not in child.traits]
    index, child = next((index, child) for index, child in enumerate(views) if widget in child.walk())
    return [index, *_trail(child, widget)]
