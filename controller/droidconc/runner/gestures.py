"""Spells an event out as the agent's actions (`agent/src/driver.ts`)."""

from droidconc.dex.manifest import Manifest
from droidconc.model.event import SYSTEM_KINDS, Event
from droidconc.model.screen import Screen, Trait
from droidconc.runner.entering import ENTERING, entering
from droidconc.runner.system import commands

Action = tuple[object, ...]

SETTLE_MS = 500  # The pause after each event: enough for clicks, transitions and short delays, as for a brisk user.
_DOWN, _UP, _MOVE = 0, 1, 2
_SECOND_DOWN, _SECOND_UP = 0x105, 0x106
_HELD_MS = {"tap": 10, "long": 700}
# Eighths of a stroke. The first move is short, since a scroller spends it on deciding that this is no tap.
_STROKE = (1, 3, 6, 8)
_FRAME_MS, _REST_MS = 16, 250


def actions(event: Event, screen: Screen, manifest: Manifest) -> list[Action]:
    settle = ("settle", SETTLE_MS)
    if event.kind in SYSTEM_KINDS:
        return [action for command in commands(event, manifest) for action in (("system", *command), settle)]
    if event.kind in ("scroll", "swipe"):
        return [*_drag(event, screen), settle]
    if event.kind == "pair":
        return [*_pair(event, screen), settle]
    if event.kind == "ime":
        return [*_editor_action(event, screen), settle]
    if event.kind == "wait":
        return [("settle", event.number("ms"))]
    if event.kind in ENTERING:
        return [*entering(event, screen), settle]
    if event.kind in _HELD_MS:
        return [*_press(event, screen, _HELD_MS[event.kind]), settle]
    code = event.key_code
    if (window := screen.focused_window) is None:
        return [settle]
    return [("key", window.index, _DOWN, code), ("settle", 0), ("key", window.index, _UP, code), settle]


def _press(event: Event, screen: Screen, held_ms: int) -> list[Action]:
    x, y = event.number("x"), event.number("y")
    if (window := screen.window_at(x, y)) is None:
        return []
    return [("touch", window.index, _DOWN, x, y), ("settle", held_ms), ("touch", window.index, _UP, x, y)]


def _pair(event: Event, screen: Screen) -> list[Action]:
    """The second finger comes down after the first, and both lift within one frame."""
    if not (press := _press(event, screen, _HELD_MS["tap"])):
        return []
    down, hold, up = press
    points = [[event.number(prefix + axis) for axis in "xy"] for prefix in ("", "to_")]
    return [down, ("touches", down[1], _SECOND_DOWN, points), hold, ("touches", down[1], _SECOND_UP, points), up]


def _drag(event: Event, screen: Screen) -> list[Action]:
    """A swipe ends in a fling. A scroll comes to rest first, so that it skips nothing."""
    x, y, to_x, to_y = map(event.number, ("x", "y", "to_x", "to_y"))
    if (window := screen.window_at(x, y)) is None:
        return []
    index = window.index

    def touch(action: int, eighths: int) -> Action:
        return ("touch", index, action, x + ((to_x - x) * eighths >> 3), y + ((to_y - y) * eighths >> 3), eighths)

    moves = [action for eighths in _STROKE for action in (("settle", _FRAME_MS), touch(_MOVE, eighths))]
    rest = [("settle", _REST_MS), touch(_MOVE, 8)] if event.kind == "scroll" else []
    return [touch(_DOWN, 0), *moves, *rest, touch(_UP, 8)]


def _editor_action(event: Event, screen: Screen) -> list[Action]:
    """Taps the field first, unless it has the focus."""
    x, y = event.number("x"), event.number("y")
    if (window := screen.window_at(x, y)) is None:
        return []
    ready = any(
        Trait.EDITABLE | Trait.FOCUSED in each.traits and each.bounds.contains(x, y) for each in window.root.walk()
    )
    focus: list[Action] = [] if ready else [*_press(event, screen, _HELD_MS["tap"]), ("settle", _REST_MS)]
    return [*focus, ("editorAction", window.index)]
