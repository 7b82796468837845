"""Writes a Monkey script.

Monkey's parser has no quoting: arguments end at a comma or a parenthesis, and it finds a command's name anywhere in
the line, so that typing "RunCmd" would run the text as a command.
"""

import re
from collections.abc import Iterator

from droidconc.interchange import shell_out
from droidconc.interchange.monkey_in import BY_HAND, BY_HAND_MS
from droidconc.interchange.recording import TYPED_KEYS
from droidconc.model.event import Event
from droidconc.results.trace import Trace
from droidconc.runner.system import Command

# Those of Monkey's commands that a line with one or two arguments can be taken for.
_KEYWORDS = re.compile(
    r"Dispatch(Flip|Press|String)|DeviceWakeUp|(User|Profile)Wait|LongPress|(Power|Write)Log|Capture(App)?Framerate"
)
_DRAG_STEPS = 8


def opening(trace: Trace) -> list[str]:
    return [line for command in shell_out.opening(trace) for line in _lines(command)]


def lines(event: Event, trace: Trace) -> list[str]:
    return [line for command in shell_out.commands(event, trace, "".join(TYPED_KEYS)) for line in _lines(command)]


def _lines(command: Command) -> Iterator[str]:
    match command:
        case ("sleep", seconds):
            yield f"UserWait({round(float(seconds) * 1000)})"
        case ("input", "tap", x, y):
            yield f"Tap({x},{y})"
        case ("input", "swipe", x, y, _, _, millis) if int(millis) == shell_out.LONG_MS:
            yield f"Tap({x},{y},{millis})"  # PressAndHold never lifts the finger.
        case ("input", "swipe", x, y, to_x, to_y, millis) if int(millis) == shell_out.SWIPE_MS:
            yield f"Drag({x},{y},{to_x},{to_y},{_DRAG_STEPS})"
        case ("input", "keyevent", key) if key.startswith("KEYCODE_"):
            yield f"DispatchPress({key})"
        case ("input", "text", text):
            # Each of Monkey's names has a capital inside, so no piece holds one.
            yield from (f"DispatchString({piece})" for piece in filter(None, re.split("(?=[A-Z])", text)))
        case ("settings", "put", "system", setting, value):
            yield from [f"RotateScreen({value},1)"] * (setting == "user_rotation")
        case ("am", "start", *options, "-n", name) if "LAUNCHER" in "".join(options[3:4]) and _is_plain(name):
            yield f"LaunchActivity({name.replace('/', ',')})"
        case ("by_hand", words, encoded):
            yield f"# {words.replace('(', '[').replace(')', ']')}"
            yield f"{BY_HAND}{encoded}"
            yield f"UserWait({BY_HAND_MS})"
        case ("emu", *_):
            raise ValueError("Monkey cannot send a text message")
        case _:
            if not all(re.fullmatch(r"[^\s,()]+", word) and not _KEYWORDS.search(word) for word in command):
                raise ValueError("Monkey cannot quote its spaces, commas, parentheses or empty values")
            yield f"RunCmd({' '.join(command)})"


def _is_plain(name: str) -> bool:
    return not re.search("Tap|RotateScreen", name)
