"""Reads DroidBot's output: a JSON file for each event."""

import re
from pathlib import Path
from typing import Any

from droidconc.interchange.files import read_object
from droidconc.interchange.keys import key_code
from droidconc.interchange.recording import Point, Recording, whole
from droidconc.interchange.shell_in import read_command, split
from droidconc.model.event import Event, Locator
from droidconc.model.screen import Rect

_FINGER = {"UP": (0, 1), "DOWN": (0, -1), "LEFT": (1, 0), "RIGHT": (-1, 0)}
_ONE_LIFE = "a replay does not stop the app and start it again"
_UNKNOWN_POSITION = 1 << 30  # So that a widget is followed only by its label.


def event_files(folder: Path) -> list[Path]:
    """Of an output folder or of its `events`, in the order of their times."""
    files = [*folder.glob("event_*.json"), *folder.glob("events/event_*.json")]
    return sorted(files, key=lambda path: [int(digits) for digits in re.findall(r"\d+", path.name)])


def read_events(files: list[Path], recording: Recording) -> None:
    recording.screen = _screen(files[0].parent.parent / "states")
    for path in files:
        with recording.reading(path.name, "the file"):
            event = _object(read_object(path).get("event"))
            with recording.reading(path.name, str(event.get("event_type") or "the event")):
                _event(event, recording)


def _event(event: dict[str, Any], recording: Recording) -> None:
    match event.get("event_type"):
        case "touch" | "select" | "unselect":
            recording.press(_point(event), widget=_locator(event))
        case "long_touch":
            recording.press(_point(event), whole(event.get("duration", 2000)), _locator(event))
        case "swipe":
            recording.drag(_point(event, "start_"), _point(event, "end_"), flings=False)
        case "scroll":
            _scroll(event, recording)
        case "set_text":
            recording.press(_point(event), widget=_locator(event))
            recording.add(Event.of("text", text=""))
            recording.type(str(event.get("text") or ""))
        case "key":
            recording.key(key_code(str(event.get("name"))))
        case "intent" if recording.events and str(event.get("intent")).startswith("am force-stop"):
            raise ValueError(_ONE_LIFE)
        case "intent":
            read_command(split(str(event.get("intent"))), recording)
        case "kill_app" | "exit" | "spawn" if not recording.events:
            pass
        case "kill_app":
            raise ValueError(_ONE_LIFE)
        case _:
            raise ValueError("it does not say what was done")


def _scroll(event: dict[str, Any], recording: Recording) -> None:
    area = _bounds(event["view"]) if event.get("view") else Rect(0, 0, *recording.screen or (0, 0))
    if (finger := _FINGER.get(str(event.get("direction")).upper())) is None or not area.area:
        raise ValueError("it has no direction or no area")
    x, y = _point(event) if event.get("x") and event.get("y") else area.centre
    dx, dy = finger[0] * (area.right - area.left) * 2 // 5, finger[1] * (area.bottom - area.top) * 2 // 5
    recording.drag((whole(x - dx), whole(y - dy)), (whole(x + dx), whole(y + dy)), flings=False)


def _point(event: dict[str, Any], prefix: str = "") -> Point:
    if event.get(f"{prefix}x") is not None and event.get(f"{prefix}y") is not None:
        return whole(event[f"{prefix}x"]), whole(event[f"{prefix}y"])
    return _bounds(event.get(f"{prefix}view")).centre


def _locator(event: dict[str, Any]) -> Locator | None:
    view = _object(event.get("view") or {})
    if not (label := view.get("text") or view.get("content_description")):
        return None
    resource = str(view.get("resource_id") or "").rpartition("/")[2]
    return Locator(str(view.get("class")), resource, str(label), _UNKNOWN_POSITION, _bounds(view))


def _bounds(view: object) -> Rect:
    match _object(view).get("bounds"):
        case [[left, top], [right, bottom]]:
            return Rect(*map(whole, (left, top, right, bottom)))
    raise ValueError("its view has no bounds")


def _object(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("a part of the event is missing")
    return value


def _screen(states: Path) -> Point | None:
    """From the first state that was saved, which shows the home screen or the app's first."""
    for path in sorted(states.glob("state_*.json"))[:1]:
        try:
            match read_object(path):
                case {"width": width, "height": height}:
                    size = whole(width), whole(height)
                case {"views": [root, *_]}:
                    size = _bounds(root)[2:]
                case _:
                    return None
        except ValueError:
            return None
        return size if min(size) > 0 else None
    return None
