"""A trace: a replayable sequence of events, with what it is expected to do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from droidconc.errors import InputError
from droidconc.model.crash import Crash
from droidconc.model.event import ANYWHERE, PARAMETERS, Event, Locator
from droidconc.model.screen import Rect
from droidconc.results.files import read_json, typed, write_json
from droidconc.results.result import Count

T = TypeVar("T")
_CRASH = ("kind", "exception", "frame", "stack", "thread")
_INDENTED = 2000  # Nobody reads a trace of more events, and indenting is slow.
_KINDS = {int: "a whole number", str: "text", list: "a list", dict: "an object"}


class Picture(NamedTuple):
    name: str  # Relative to the run folder; "" if there is none.
    width: int  # Of the screen.
    height: int


@dataclass(frozen=True)
class _Notes:
    """The members that a file may lack."""

    activities: tuple[str, ...] = ()
    config: str = ""
    original_length: Count = 0
    pictures: tuple[Picture, ...] = ()
    flaky: bool = False


@dataclass(frozen=True)
class _Origin:
    """The members that a crash may lack."""

    line: Count = 0
    minified: str = ""


@dataclass(frozen=True)
class Trace:
    package: str
    events: tuple[Event, ...]
    seed: int = 0
    branches: tuple[str, ...] = ()  # Those that it was the first of its run to cover.
    crash: Crash | None = None
    activity: str = ""  # The one that the app's icon starts, and
    screen: tuple[int, int] | None = None  # the width and height of the screen, if they are known.
    activities: tuple[str, ...] = ()  # Those that it was the first of its run to open, or was minimised to.
    config: str = ""  # The configuration whose rules it needs.
    original_length: int = 0  # If it has been minimised.
    pictures: tuple[Picture, ...] = ()  # The screen before each event.
    flaky: bool = False  # Whether it has also been seen to miss its goal.

    @property
    def was_found(self) -> bool:
        """Whether a search made it, so that its text is nobody's password."""
        return bool(self.branches or self.activities or (self.crash and self.crash.frame))


def save_trace(path: Path, trace: Trace) -> None:
    events = [event_to_json(event) for event in trace.events]
    crash = trace.crash and {name: getattr(trace.crash, name) for name in (*_CRASH, *vars(_Origin()))}
    content = {
        "package": trace.package,
        "activity": trace.activity,
        "screen": trace.screen,
        "seed": trace.seed,
        "events": events,
        "branches": trace.branches,
        "crash": crash,
    }
    notes = {name: value for name in vars(_Notes()) if (value := getattr(trace, name))}
    write_json(path, content | notes, indent=2 if len(events) <= _INDENTED else None)


def event_to_json(event: Event) -> dict[str, Any]:
    return {
        "kind": event.kind,
        **dict(event.parameters),
        **({"widget": event.widget._asdict()} if event.widget else {}),
    }


def load_trace(path: Path) -> Trace:
    content = {"seed": 0, "activity": "", "branches": [], **read_json(path)}
    place = "the trace"
    try:
        branches = tuple(_typed(each, str, "a branch") for each in _member(content, "branches", list))
        crash = _crash(content["crash"], path) if content.get("crash") else None
        package, seed = _member(content, "package", str), _member(content, "seed", int)
        activity, screen = _member(content, "activity", str), _size(content) if content.get("screen") else None
        events = []
        for number, row in enumerate(_member(content, "events", list), 1):
            place = f"event {number}"
            events.append(event_from_json(row))
    except ValueError as error:
        raise InputError(f"{path}: in {place}, {error}") from error
    return Trace(package, tuple(events), seed, branches, crash, activity, screen, **vars(typed(content, _Notes, path)))


def _crash(content: Any, path: Path) -> Crash:
    texts: dict[str, Any] = {name: _member(content, name, str) for name in _CRASH}
    return Crash(**texts, **vars(typed(content, _Origin, path)))


def _size(content: object) -> tuple[int, int]:
    sides = [_typed(side, int, "a side of the screen") for side in _member(content, "screen", list)]
    if len(sides) != 2 or min(sides) < 1:
        raise ValueError('"screen" must be a width and a height')
    return sides[0], sides[1]


def event_from_json(row: object) -> Event:
    kind = _member(row, "kind", str).lower()
    if kind not in PARAMETERS:
        raise ValueError(f"the kind {kind!r} is not one of {', '.join(PARAMETERS)}")
    parameters: dict[str, Any] = {name: _member(row, name, expected) for name, expected in PARAMETERS[kind].items()}
    prefixes = ANYWHERE.get(kind, {})
    for name in (name for name in _typed(row, dict, "it") if ":" in name):
        if (prefix := name.partition(":")[0]) not in prefixes:
            raise ValueError(f"the kind {kind!r} has no parameter {name!r}")
        parameters[name] = _member(row, name, prefixes[prefix])
    if parameters.get("degrees", 0) % 90:
        raise ValueError('"degrees" must be a multiple of 90')
    if parameters.get("ms", 0) < 0:
        raise ValueError('"ms" is negative')
    widget = _typed(row, dict, "it").get("widget")
    return Event.of(kind, _locator(widget) if widget else None, **parameters)


def _locator(row: object) -> Locator:
    bounds = [_typed(edge, int, "an edge") for edge in _member(row, "bounds", list)]
    if len(bounds) != 4:
        raise ValueError('"bounds" must be left, top, right and bottom')
    kind, resource, text = (_member(row, name, str) for name in ("kind", "id", "text"))
    return Locator(kind, resource, text, max(0, _member(row, "position", int)), Rect(*bounds))


def _member[T](row: object, name: str, expected: type[T]) -> T:
    members = _typed(row, dict, f'what holds "{name}"')
    if name not in members:
        raise ValueError(f'"{name}" is missing')
    return _typed(members[name], expected, f'"{name}"')


def _typed[T](value: object, expected: type[T], what: str) -> T:
    if not isinstance(value, expected) or isinstance(value, bool):
        raise ValueError(f"{what} must be {_KINDS[expected]}")
    if isinstance(value, int) and not -(1 << 31) <= value < 1 << 31:
        raise ValueError(f"{what} does not fit in 32 bits")
    return value
