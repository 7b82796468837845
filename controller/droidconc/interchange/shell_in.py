"""Reads a device's shell commands as events. They are only read: nothing here runs one."""

import ast
import re
import shlex
import warnings
from collections.abc import Iterable, Sequence

from droidconc.interchange.keys import key_code
from droidconc.interchange.recording import Recording, whole
from droidconc.interchange.shell_out import CLEAR, EDITOR_ACTION, SCROLL_MS
from droidconc.model.broadcasts import SMS
from droidconc.model.event import Event
from droidconc.model.expr import Value

_VIEW = "android.intent.action.VIEW"
_EXTRAS = {"e": "string", "es": "string", "ei": "int", "el": "long", "ef": "float", "ez": "boolean"}
_VALUED = ("-a", "-d", "-t", "-c", "-n", "-p", "-f", "--receiver-permission")
_FLAGS = ("-W", "--receiver-registered-only")
_NO_EVENT = "it is not an event, and commands in a trace are never run"
_ADB = re.compile(r"^adb(?:\.exe)?\s+(?:-s\s+\S+\s+|-[de]\s+)?")
# Up to a `#` that begins a word outside quotes. shlex would also take one in the middle of a word.
_UNCOMMENTED = re.compile(r"""(?:'[^']*+'|"(?:\\.|[^"\\])*+"|\\.|(?!\s#).)*+""")
_LONGEST_LINE = 100_000  # shlex takes quadratic time over a word.


def read_command(words: Sequence[str], recording: Recording) -> None:
    """Raises ValueError for one that is not an event."""
    match words:
        case ["input", "touchscreen" | "keyboard", verb, *rest] | ["input", verb, *rest]:
            _input(verb, rest, recording)
        case ["sleep", seconds]:
            whole(seconds := seconds.removesuffix("s"))
            recording.pause(whole(round(float(seconds) * 1000)))
        case ["by_hand", _, encoded]:
            recording.by_hand(encoded)
        case ["settings", "put", "system", "user_rotation", quarters]:
            recording.rotate(whole(quarters))
        case ["settings", "put", "system", "accelerometer_rotation", "0"]:
            pass
        case ["am", "start" | "broadcast" as verb, *rest]:
            _intent(verb, rest, recording)
        case ["monkey", "-p", package, "-c", "android.intent.category.LAUNCHER", "1"]:
            recording.launch(package, "")
        case ["emu", "sms", "send", *message] if len(message) == 2:
            sender, body = (each.replace("\\\\", "\\") for each in message)
            recording.add(
                Event.of("broadcast", None, action=SMS, data="", **{"string:sender": sender, "string:body": body})
            )
        case ["am", "force-stop", _] | ["pm", "clear", _] | ["wm", "size" | "density", _] if not recording.events:
            pass  # A replay starts from a fresh app anyway.
        case _:
            raise ValueError(_NO_EVENT)


def split(command: str) -> list[str]:
    if len(command) > _LONGEST_LINE:
        raise ValueError("the line is too long")
    return shlex.split(command)


def read_adb_script(lines: Iterable[str], recording: Recording) -> None:
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            recording.comment(line)
        elif line and not line.startswith(("set -", "undo=", "trap ", "by_hand()")):
            with recording.reading(f"line {number}", line):
                match split(_ADB.sub("adb ", _UNCOMMENTED.findall(line)[0])):
                    case ["adb", "shell", *rest]:
                        read_command(split(" ".join(rest)), recording)  # adb joins them, and the device splits again.
                    case ["adb", "emu", *rest]:
                        read_command(["emu", *rest], recording)
                    case ["sleep" | "by_hand", *_] as words:
                        read_command(words, recording)
                    case _:
                        raise ValueError(_NO_EVENT)


def read_pytest(lines: Sequence[str], recording: Recording) -> None:
    """Takes the list COMMANDS out of an exported test."""
    for line in lines:
        recording.comment(line)
    start = lines.index("COMMANDS = [")
    stop = lines.index("]", start) if "]" in lines[start:] else len(lines)
    for number, line in enumerate(lines[start + 1 : stop], start + 2):
        if line and not line.startswith("#"):
            with recording.reading(f"line {number}", line):
                read_command(split(_string_in(line.removesuffix(","))), recording)


def _string_in(source: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of an escape that Python does not know.
            value = ast.literal_eval(source) if source[:1] in "'\"" else None
    except SyntaxError, ValueError, TypeError, MemoryError, RecursionError:
        value = None
    if not isinstance(value, str):
        raise ValueError("it is not one string")
    return value


def _input(verb: str, words: Sequence[str], recording: Recording) -> None:
    match verb, words:
        case "tap", [x, y]:
            recording.press((whole(x), whole(y)))
        case "swipe", [x, y, to_x, to_y, *duration] if len(duration) <= 1:
            start, end, millis = (whole(x), whole(y)), (whole(to_x), whole(to_y)), whole([*duration, 300][0])
            if start == end:
                recording.press(start, millis)
            else:
                recording.drag(start, end, flings=millis < SCROLL_MS)
        case "text", [text]:
            recording.type(text.replace("%s", " "))
        case "keyevent", [first, second, *_] if (first, second) == CLEAR[:2] and set(words) == set(CLEAR):
            recording.clear_field()
        case "keyevent", [name] if name == EDITOR_ACTION:
            recording.editor_action()
        case "keyevent", [_, *_]:
            for code in list(map(key_code, words)):
                recording.key(code)
        case _:
            raise ValueError("this form of `input` is not an event")


def _intent(verb: str, words: Sequence[str], recording: Recording) -> None:
    options, extras = _options(words)
    action, data = options.get("-a", ""), options.get("-d", "")
    package, _, activity = options.get("-n", "").partition("/")
    package = package or options.get("-p", "")
    activity = package + activity if activity.startswith(".") else activity
    if package and recording.package and package != recording.package:
        raise ValueError(f"it is for another app than {recording.package}")
    if verb == "broadcast":
        if not action:
            raise ValueError("the broadcast has no action")
        recording.add(Event.of("broadcast", None, action=action, data=data, **extras))
    elif "LAUNCHER" in options.get("-c", "") or "bare" in options or not (recording.has_launched or data or extras):
        if not package:
            raise ValueError("it names no app")
        recording.launch(package, activity)
    elif activity:
        mime = options.get("-t", "")
        recording.add(Event.of("start", None, activity=activity, action=action, data=data, type=mime, **extras))
    elif action == _VIEW and data and not extras:
        recording.add(Event.of("link", uri=data))
    else:
        raise ValueError("it names no activity, and is not a link")


def _options(words: Sequence[str]) -> tuple[dict[str, str], dict[str, Value]]:
    options: dict[str, str] = {}
    extras: dict[str, Value] = {}
    rest = iter(words)
    try:
        for word in rest:
            if word in _VALUED:
                options[word] = next(rest)
            elif word.startswith("-") and (kind := _EXTRAS.get(word.lstrip("-"))):
                key, text = next(rest), next(rest)
                extras[f"{kind}:{key}"] = (
                    text if kind == "string" else int(text == "true") if kind == "boolean" else whole(text)
                )
            elif word.startswith("-") and word not in _FLAGS:
                raise ValueError("one of its options has no counterpart in an event")
            elif ":" in word:
                options |= {"-d": word, "-a": options.get("-a", _VIEW)}
            elif word not in _FLAGS:  # For am, a bare name is the app's icon.
                options |= {"-n" if "/" in word else "-p": word, "bare": ""}
    except StopIteration:
        raise ValueError("an option has no value") from None
    return options, extras
