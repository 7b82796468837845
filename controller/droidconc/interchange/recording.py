"""Turns what another tool sent to a device into events. Each format's reader feeds one of these."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from droidconc.model.crash import Crash
from droidconc.model.event import Event, Locator
from droidconc.results.trace import Trace, event_from_json
from droidconc.runner.gestures import SETTLE_MS

LAUNCH_MS = 3000  # What an export waits after the launch. A replay waits for the app by itself.
LONG_PRESS_MS = 500
REST_MS = 200  # A finger that rests so long before it lifts does not fling.
KEY_HOME = 3
# What typing sends as keys, where a format cannot carry the character.
TYPED_KEYS = {"\n": 66, "\t": 61, ",": 55, "(": 162, ")": 163}

_SLOP = 24  # In pixels: Monkey's taps wander by up to 10 each way.
_LIMIT = (1 << 31) - 1
_HEADER = re.compile(
    r"# droidconc trace of ([^\s/]+)/([^\s,]*), seed (\d{1,9}|1\d{9}|2[01]\d{8})(?:, screen (\d{1,5})x(\d{1,5}))?"
)

Point = tuple[int, int]


class Skipped(NamedTuple):
    place: str  # Such as "line 12".
    command: str
    reason: str


@dataclass
class _Touch:
    place: str
    start: Point
    end: Point
    held_ms: int = 0
    rested_ms: int = 0
    fingers: int = 1


def whole(text: object) -> int:
    try:
        value = float(text)  # type: ignore[arg-type]
    except TypeError, ValueError, OverflowError:
        raise ValueError("a number is missing or misspelt") from None
    if not abs(value) <= _LIMIT:
        raise ValueError("a number is out of range")
    return int(value)


@dataclass
class Recording:
    package: str = ""
    activity: str = ""  # The one that was launched first.
    seed: int = 0
    screen: Point | None = None
    crash: Crash | None = None
    events: list[Event] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_launched: bool = False
    _place: str = ""
    _pause_ms: int = 0  # Beyond what a replay waits anyway.
    _touch: _Touch | None = None
    _is_away: bool = False  # Whether the home screen is in front.
    _degrees: int = 0
    _typed: list[str] | None = None  # The pieces of the text that is being typed.
    _types_keys: bool = False

    @contextmanager
    def reading(self, place: str, command: str) -> Iterator[None]:
        """Inside, a ValueError gives the reason why the command cannot be replayed."""
        self._place = place
        try:
            yield
        except ValueError as error:
            self.skipped.append(Skipped(place, command[:40], str(error)))

    def comment(self, line: str) -> None:
        if header := _HEADER.match(line):
            self.package, self.activity, self.seed = header[1], header[2], min(int(header[3]), _LIMIT)
            self.screen = (int(header[4]), int(header[5])) if header[4] and int(header[4]) * int(header[5]) else None

    def by_hand(self, encoded: str, given_ms: int = 0) -> None:
        """An event that an export leaves to a person, and carries whole."""
        try:
            self.add(event_from_json(json.loads(unquote(encoded))))
        except RecursionError:
            raise ValueError("it is damaged") from None
        self._pause_ms -= given_ms

    def add(self, event: Event) -> None:
        if self._is_away and event.kind not in ("link", "start", "broadcast", "rotate"):
            raise ValueError("it went to the home screen, not to the app")
        if self._is_away and event.kind in ("link", "start"):
            self._come_back()
        self._flush()
        self.events.append(event)
        self._pause_ms = -SETTLE_MS

    def pause(self, millis: int) -> None:
        if millis < 0:
            raise ValueError("the time is negative")
        if self._touch:
            self._touch.held_ms += millis
            self._touch.rested_ms += millis
        else:
            self._types_keys = False
            self._pause_ms += millis

    def launch(self, package: str, activity: str) -> None:
        """The app's icon is tapped."""
        if self.package and package != self.package:
            raise ValueError(f"it starts another app than {self.package}")
        self.package = package
        if self.has_launched or self.events:
            self._come_back()
        else:
            self.activity, self._is_away, self._pause_ms = activity, False, -LAUNCH_MS
        self.has_launched = True

    def key(self, code: int) -> None:
        character = next((character for character, key in TYPED_KEYS.items() if key == code), None)
        if character and (self._types_keys or (self._typed and character.isprintable())):
            self.type(character)
        elif code == KEY_HOME:
            self._flush()
            self._is_away = True
        else:
            self.add(Event.of_key(code))

    def rotate(self, quarters: int) -> None:
        if quarters not in range(4):
            raise ValueError("a rotation is 0, 1, 2 or 3")
        if 90 * quarters != self._degrees:
            self._degrees = 90 * quarters
            self.add(Event.of("rotate", degrees=self._degrees))

    def press(self, point: Point, held_ms: int = 0, widget: Locator | None = None) -> None:
        self.add(Event.of("long" if held_ms >= LONG_PRESS_MS else "tap", widget, x=point[0], y=point[1]))

    def drag(self, start: Point, end: Point, *, flings: bool) -> None:
        self.add(Event.of("swipe" if flings else "scroll", None, x=start[0], y=start[1], to_x=end[0], to_y=end[1]))

    def touch(self, action: str, point: Point) -> None:
        """One MotionEvent of a gesture; `action` is its name without ACTION_."""
        touch = self._touch
        if action == "DOWN":
            self._drop_touch()
            self._touch = _Touch(self._place, point, point)
        elif touch is None:
            raise ValueError("no finger is down")
        elif action == "MOVE":
            touch.rested_ms *= point == touch.end
            touch.end = point
        elif action == "UP":
            self._touch = None
            if touch.fingers > 1:
                raise ValueError("it ends a gesture of several fingers")
            if max(abs(point[0] - touch.start[0]), abs(point[1] - touch.start[1])) <= _SLOP:
                self.press(touch.start, touch.held_ms)
            else:
                self.drag(touch.start, point, flings=touch.rested_ms < REST_MS or point != touch.end)
        elif action == "CANCEL":
            self._drop_touch()
        else:
            touch.fingers += 1

    def clear_field(self) -> None:
        """As an export does before it types. Until the next pause, some keys stand for characters."""
        self.add(Event.of("text", text=""))
        self._types_keys = True

    def type(self, text: str) -> None:
        if not text:
            return
        if "\ufffd" in text:
            raise ValueError("its text is not UTF-8; save the file as UTF-8")
        if self._typed is None or self._pause_ms > 0:
            types_keys = self._types_keys
            self.add(Event.of("text", text=""))  # With no widget, it goes to the field that has the focus.
            self._typed, self._types_keys = [], types_keys
        self._typed.append(text)
        self._pause_ms = -SETTLE_MS

    def editor_action(self) -> None:
        """An export taps the field first, which the event does by itself."""
        if self._is_away or self._typed is not None or not self.events or self.events[-1].kind != "tap":
            raise ValueError("no tap just before it shows which field it is for")
        self.add(Event("ime", self.events.pop().parameters))

    def finish(self) -> Trace:
        self._drop_touch()
        if self._is_away and self.events:
            self._come_back()
        self._flush()
        return Trace(self.package, tuple(self.events), self.seed, (), self.crash, self.activity, self.screen)

    def _come_back(self) -> None:
        self._is_away = False
        self._pause_ms = min(self._pause_ms, 0)
        self.add(Event.of("home"))

    def _drop_touch(self) -> None:
        if self._touch:
            self.skipped.append(Skipped(self._touch.place, "a touch", "the finger is never lifted"))
        self._touch = None

    def _flush(self) -> None:
        if self._typed is not None:
            self.events[-1] = Event.of("text", text="".join(self._typed))
        if self._pause_ms > 0:
            self.events.append(Event.of("wait", ms=min(self._pause_ms, _LIMIT)))
        self._typed, self._types_keys, self._pause_ms = None, False, 0
