"""Spells an event out as the agent's actions (`agent/src/driver.ts`)."""

from droidconc.model.event import KEY_BACK, KEY_MENU, Event
from droidconc.model.screen import Screen

Action = tuple[str | int, ...]

SETTLE_MS = 500  # The pause after each event: enough for clicks, transitions and short delays, as for a brisk user.
_DOWN, _UP = 0, 1
_HELD_MS = {"tap": 10, "long": 700}


def actions(event: Event, screen: Screen) -> list[Action]:
    settle = ("settle", SETTLE_MS)
    if event.kind == "wait":
        return [("settle", event.number("ms"))]
    if event.kind in _HELD_MS:
        x, y = event.number("x"), event.number("y")
        if (window := screen.window_at(x, y)) is None:
            return [settle]
        down, up = (("touch", window.index, action, x, y) for action in (_DOWN, _UP))
        return [down, ("settle", _HELD_MS[event.kind]), up, settle]
    code = event.number("key") if event.kind == "key" else {"back": KEY_BACK, "menu": KEY_MENU}[event.kind]
    if (window := screen.focused_window) is None:
        return [settle]
    return [("key", window.index, _DOWN, code), ("settle", 0), ("key", window.index, _UP, code), settle]
