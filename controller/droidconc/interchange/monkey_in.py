"""Reads Monkey's scripts and its logs."""

import re
from collections.abc import Iterable
from dataclasses import replace

from droidconc.interchange.keys import key_code
from droidconc.interchange.recording import Recording, whole
from droidconc.interchange.shell_in import read_command
from droidconc.model.crash import parse_crash

SCRIPT_START = "start data >>"
BY_HAND, BY_HAND_MS = "# by hand: ", 15_000  # A step that an export leaves to a person, and the time that it gives.
_COMMAND = re.compile(r"(?:capture)?(\w+)\s*\(([^)]*)\)")
_SETTING = re.compile(r"(type|count|speed)\s*=|linebyline")
_MOTIONS = ("DOWN", "UP", "MOVE", "CANCEL")
_KEY_CENTRE = 23
_PROFILE_WAIT_MS = 5000
_NOT_REPLAYED = {
    "PinchZoom": "it takes two fingers",
    "DispatchFlip": "there is no keyboard to flip",
    "LongPress": "keys cannot be held",
    "DeviceWakeUp": "it acts on the device, not on the app",
    "LaunchInstrumentation": "instrumentation is never run",
    **dict.fromkeys(
        ("PowerLog", "WriteLog", *(f"{end}Capture{app}Framerate" for end in ("Start", "End") for app in ("", "App"))),
        "it is a measurement, not an event",
    ),
}

# Real logs have a prompt, a quote mark or logcat's tag in front of a line, and remarks after it.
LOG_LINE = re.compile(
    r":(Sending \w+|SendKey|Switch:|Permission)|(Sleeping for|Wait Event for|Events injected:|// CRASH:|:Monkey:)"
)
_NUMBER = r"(-?[\d.]{1,30}(?:E-?\d{1,3})?)"
_MOTION = re.compile(rf"\(?ACTION_([A-Z_]+)(?: \d+)?(?:\): \d+:\({_NUMBER},{_NUMBER}\)| x={_NUMBER} y={_NUMBER})")
_KEY = re.compile(r"\(ACTION_(DOWN|UP)\): (\d+)")


def read_script(lines: Iterable[str], recording: Recording) -> None:
    clock = 0  # The recorded time of the last raw event, since Monkey waits out the gaps between them.
    for number, line in enumerate(lines, 1):
        if line.startswith(BY_HAND):
            with recording.reading(f"line {number}", "a step by hand"):
                recording.by_hand(line.removeprefix(BY_HAND), BY_HAND_MS)
        elif line.startswith(("#", "//")):
            recording.comment(line)
        elif line and SCRIPT_START not in line and not _SETTING.match(line):
            command = _COMMAND.match(line)
            with recording.reading(f"line {number}", command[1] if command else line):
                if command is None:
                    raise ValueError("it is not a command")
                arguments = [each.strip(" \t") for each in command[2].split(",")] if command[2].strip(" \t") else []
                if command[1] in ("DispatchPointer", "DispatchKey") and len(arguments) > 1:
                    now = int(arguments[1]) if arguments[1].isdecimal() and len(arguments[1]) < 19 else 0
                    if 0 < clock < now:
                        recording.pause(now - clock)
                    clock = now
                elif command[1] == "UserWait":
                    clock = 0  # Scripts that wait as well mean the same gap.
                _command(command[1], arguments, recording)


def _command(name: str, arguments: list[str], recording: Recording) -> None:
    match name, arguments:
        case "Tap" | "PressAndHold", [x, y, *held] if len(held) <= 1:
            recording.press((whole(x), whole(y)), whole([*held, 0][0]))
        case "Drag", [x, y, to_x, to_y, _]:
            recording.drag((whole(x), whole(y)), (whole(to_x), whole(to_y)), flings=True)
        case "DispatchPointer", [_, _, action, x, y, *rest] if len(rest) in (7, 8):
            is_first_finger = whole([*rest, 0][7]) == 0 and whole(action) in range(len(_MOTIONS))
            recording.touch(_MOTIONS[whole(action)] if is_first_finger else "POINTER", (whole(x), whole(y)))
        case "DispatchTrackball", [_, _, action, *rest] if len(rest) in (9, 10):
            _trackball(dict(enumerate(_MOTIONS)).get(whole(action), ""), recording)
        case "DispatchKey", [_, _, action, code, _, _, _, _]:
            if whole(action) == 0:
                recording.key(key_code(code))
        case "DispatchPress", [key]:
            read_command(["input", "keyevent", key], recording)
        case "DispatchString", [text]:
            read_command(["input", "text", text], recording)
        case "RunCmd", [command]:
            read_command(command.split(), recording)
        case "RotateScreen", [quarters, _]:
            recording.rotate(whole(quarters))
        case "LaunchActivity", [package, activity, *_]:
            recording.launch(package, activity)
        case "UserWait", [millis]:
            recording.pause(whole(millis))
        case "ProfileWait", _:
            recording.pause(_PROFILE_WAIT_MS)
        case _:
            raise ValueError(_NOT_REPLAYED.get(name, "Monkey has no such command with so many arguments"))


def _trackball(action: str, recording: Recording) -> None:
    if action == "DOWN":
        recording.key(_KEY_CENTRE)
    elif action != "UP":
        raise ValueError("there is no trackball to roll")


def read_log(lines: Iterable[str], recording: Recording) -> None:
    is_detailed = has_ended = False
    stack: list[str] = []
    starts: list[int] = []
    in_stack = False
    for number, line in enumerate(lines, 1):
        found = LOG_LINE.search(line)
        word = found and (found[1] or found[2])
        if in_stack and not found and "// " in line:
            stack.append(line.partition("// ")[2])
        elif word == "// CRASH:":
            process = re.split("[ :]", line.partition("// CRASH: ")[2])[0]
            in_stack = not stack and recording.package in ("", process)
        elif word == ":Monkey:":
            has_ended = False
            starts += [number]
        elif word == "Events injected:":
            has_ended = True  # What follows is Monkey's own tidying up.
        elif found and word and (not has_ended or word != "Sending rotation"):
            in_stack = False
            is_detailed |= word in ("Sending Key", "SendKey", "Sleeping for")
            with recording.reading(f"line {number}", word.rstrip(":")):
                _logged(word, line[found.end() :].strip(), recording)
    if not is_detailed:
        recording.notes.append("this log has one -v, so it lacks keys, moves and pauses; record it with -v -v")
    if len(starts) > 1:
        recording.notes.append(f"line {starts[1]} begins another run of Monkey; all {len(starts)} are replayed as one")
    if trace := [line for line in stack if not line.startswith(("Short Msg", "Long Msg", "Build "))]:
        # Only the exception is taken: which frames are the app's is not known here.
        recording.crash = replace(parse_crash("crash", "main", "\n".join(trace), lambda _: False), frame="")


def _logged(word: str, rest: str, recording: Recording) -> None:
    if word in ("Sleeping for", "Wait Event for"):
        recording.pause(whole(rest.partition(" ")[0]))
    elif word == "Switch:" and (component := re.search(r"component=([\w.]+)/([\w.$%]+)", rest)):
        package, activity = component[1], component[2].replace("%24", "$")
        recording.launch(package, package + activity if activity.startswith(".") else activity)
    elif word in ("Sending Key", "SendKey") and (key := _KEY.match(rest)):
        if key[1] == "DOWN":
            recording.key(key_code(key[2]))
    elif word in ("Sending Touch", "Sending Pointer") and (motion := _MOTION.match(rest)):
        recording.touch(motion[1], (whole(motion[2] or motion[4]), whole(motion[3] or motion[5])))
    elif word == "Sending Trackball" and (motion := _MOTION.match(rest)):
        _trackball(motion[1], recording)
    elif word == "Sending rotation" and (rotation := re.match(r"degree=(\d+)", rest)):
        recording.rotate(whole(rotation[1]))
    elif word != "Sending event":
        reasons = {"Sending Flip": _NOT_REPLAYED["DispatchFlip"], "Permission": "permissions are not changed"}
        raise ValueError(reasons.get(word, "the line is damaged"))
