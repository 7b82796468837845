"""Spells a trace out as commands of a device's shell, none of which needs root."""

import json
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import quote

from droidconc.dex.manifest import Component, Manifest
from droidconc.errors import InputError
from droidconc.interchange.keys import key_name
from droidconc.interchange.recording import LAUNCH_MS, TYPED_KEYS
from droidconc.interchange.words import in_words
from droidconc.model.event import SYSTEM_KINDS, Event
from droidconc.results.trace import Trace, event_to_json
from droidconc.runner import system
from droidconc.runner.gestures import SETTLE_MS
from droidconc.runner.system import Command

LONG_MS, SWIPE_MS, SCROLL_MS = 700, 100, 1500
CLEAR = ("KEYCODE_MOVE_END", "KEYCODE_DEL")
EDITOR_ACTION = "KEYCODE_NUMPAD_ENTER"  # A text field takes it as the soft keyboard's action key.
# The touches that give a slider or a picker a value differ from device to device, and `input` has only one finger.
BY_HAND = ("set", "date", "time", "pair")
_SURELY_CLEARS = 40  # Deletions, beyond the length of what the field is known to hold.
_NAME = re.compile(r"[\w.$]*", re.ASCII)


def header(trace: Trace) -> str:
    """The comment from which an import learns what the commands do not say."""
    if not trace.package:
        raise InputError("the trace does not say which app it is for; give --package")
    if not (_NAME.fullmatch(trace.package) and _NAME.fullmatch(trace.activity)):
        raise InputError(f"the trace's app is not a valid name: {trace.package}/{trace.activity}")
    screen = ", screen {}x{}".format(*trace.screen) if trace.screen else ""
    return f"# droidconc trace of {trace.package}/{trace.activity}, seed {trace.seed}{screen}"


def pause(millis: int) -> Command:
    return ("sleep", f"{millis / 1000:.3f}".rstrip("0").rstrip("."))


def opening(trace: Trace) -> list[Command]:
    return [_launch(trace), pause(LAUNCH_MS)]


def commands(event: Event, trace: Trace, keyed: str = "\n\t") -> list[Command]:
    """Up to the end of the pause after the event. The characters in `keyed` are typed as keys."""
    for name, value in event.parameters:
        allowed = keyed if name == "text" else ""
        if any(unicodedata.category(char) in ("Cc", "Cs") and char not in allowed for char in f"{name}{value}"):
            raise ValueError("a device's shell cannot pass on its control characters")
    if event.kind == "wait":
        return [pause(event.number("ms"))]
    return [*_sent(event, trace, keyed), pause(SETTLE_MS)]


def _sent(event: Event, trace: Trace, keyed: str) -> list[Command]:
    point = [str(value) for name in ("x", "y") for each, value in event.parameters if each == name]
    match event.kind:
        case "tap":
            return [("input", "tap", *point)]
        case "long":
            return [("input", "swipe", *point, *point, str(LONG_MS))]
        case "swipe" | "scroll":
            numbers = (event.number("to_x"), event.number("to_y"), SWIPE_MS if event.kind == "swipe" else SCROLL_MS)
            return [("input", "swipe", *point, *map(str, numbers))]
        case "back" | "menu" | "key":
            code = event.key_code
            # By its number, which an import does not take for the editor's action.
            return [("input", "keyevent", str(code) if key_name(code) == EDITOR_ACTION else key_name(code))]
        case "ime":
            return [("input", "tap", *point), pause(SETTLE_MS), ("input", "keyevent", EDITOR_ACTION)]
        case "text":
            field, text = event.widget, event.text("text")
            focus = [("input", "tap", *map(str, field.bounds.centre)), pause(SETTLE_MS)] if field else []
            clear = ("input", "keyevent", CLEAR[0], *[CLEAR[1]] * (_SURELY_CLEARS + len(field.text if field else "")))
            return [*focus, *[clear] * bool(field or not text), *_typing(text, keyed)]
        case kind if kind in BY_HAND:
            return [
                ("by_hand", in_words(event), quote(json.dumps(event_to_json(event), separators=(",", ":")), safe=""))
            ]
        case "home":
            return [("input", "keyevent", "KEYCODE_HOME"), pause(SETTLE_MS), _launch(trace)]
        case kind if kind in SYSTEM_KINDS:
            return list(map(_for_console, system.commands(event, _manifest(event, trace))))
    raise ValueError("no command of a device's shell does this")


def _for_console(command: Command) -> Command:
    """An emulator's console reads a backslash as an escape. A line break, which it would obey, was refused before."""
    return tuple(word.replace("\\", "\\\\") for word in command) if command[0] == "emu" else command


def _typing(text: str, keyed: str) -> Iterator[Command]:
    """`input text` reads %s as a space, so the two characters themselves go in two commands."""
    for piece in filter(None, re.split(f"([{re.escape(keyed)}])|(?<=%)(?=s)", text)):
        if piece in keyed and len(piece) == 1:
            yield ("input", "keyevent", key_name(TYPED_KEYS[piece]))
        else:
            yield ("input", "text", piece.replace(" ", "%s"))


def _launch(trace: Trace) -> Command:
    if trace.activity:
        return ("am", "start", *system.LAUNCHER, "-n", f"{trace.package}/{trace.activity}")
    return ("am", "start", trace.package)


def _manifest(event: Event, trace: Trace) -> Manifest:
    """An export has no APK. The device itself refuses an activity that is not exported."""
    name = str(dict(event.parameters).get("activity", ""))
    return Manifest(trace.package, None, (), (Component("activity", name, name, True, True, ()),))
