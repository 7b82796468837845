"""The agent's actions for the events that put a value into a widget (`agent/src/ui/widgets.ts`)."""

from droidconc.model.event import Event
from droidconc.model.screen import Screen, Trait, Widget

ENTERING = ("text", "set", "date", "time")


def entering(event: Event, screen: Screen) -> list[tuple[object, ...]]:
    """Nothing, if the screen has no such widget that takes the event.

    Text that names no widget is typed as on a keyboard: after what the focused field holds. If empty, it clears it.
    """
    widget = receiver(event, screen)
    if not (widget and widget.entry and widget.entry.kind == event.kind):
        return []
    window = next(window for window in screen.windows if widget in window.root.walk())
    views, nodes = _trails(window.root, widget)
    place = (window.index, views)
    values = [value for _, value in event.parameters]
    if event.kind == "text" and event.widget is None and event.text("text"):
        values = [widget.text + event.text("text")]
    if nodes:
        return [("enter", *place, nodes, *values)]
    if event.kind == "text":
        return [("type", *place, *values)]
    return [("pick", *place, values)]


def receiver(event: Event, screen: Screen) -> Widget | None:
    focused = (each for each in screen.widgets if Trait.FOCUSED in each.traits)
    return event.widget.find(screen) if event.widget else next(focused, None)


def _trails(parent: Widget, widget: Widget) -> tuple[list[int], list[int]]:
    """The index of the child that leads to it at each level: among views, and from there among nodes."""
    trails: tuple[list[int], list[int]] = ([], [])
    while parent is not widget:
        child = next(each for each in parent.children if widget in each.walk())
        is_node = Trait.VIRTUAL in child.traits
        trails[is_node].append(
            [each for each in parent.children if (Trait.VIRTUAL in each.traits) == is_node].index(child)
        )
        parent = child
    return trails
