"""What the person is looking at, and what each key does to it. It knows nothing of terminals."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from weakref import WeakKeyDictionary

from droidconc.model.event import PARAMETERS, Event
from droidconc.trace.journal import Entry
from droidconc.trace.session import Session
from droidconc.ui.entries import Describer, matches
from droidconc.ui.tui.details import Row, details

ASKED = ("text", "set", "date", "time", "key", "wait")  # The kinds of event whose parameters the person gives.
_MAX_TYPED = 1000
_FAR = 1 << 30


class Pane(Enum):
    WIDGETS = "widgets"
    EVENTS = "events"
    OPENED = "opened"


@dataclass
class Prompt:
    label: str
    text: str
    accept: Callable[[str], None]


class State:
    def __init__(self, session: Session, describer: Describer, glob: str = "") -> None:
        self.session = session
        self.describer = describer
        self.glob = glob
        self.pane = self._home = Pane.WIDGETS if session.source.is_driven else Pane.EVENTS
        self.prompt: Prompt | None = None
        self.shows_help = False
        self.wants_to_quit = False
        self.page = 10  # The rows that the focused pane showed last.
        self.latest: Entry | None = None
        self.shown: list[Entry] = []  # Those that pass the filter.
        self.selected: Entry | None = None
        self.rows: list[Row] = []  # Of the selected entry.
        self.row = 0
        self.offers: list[Event] = []
        self.offer = 0
        self._frozen: list[Entry] | None = None
        self._verdicts: WeakKeyDictionary[Entry, bool] = WeakKeyDictionary()

    @property
    def is_paused(self) -> bool:
        return self._frozen is not None

    @property
    def waiting(self) -> int:
        """The events that have come since the pause."""
        return self.latest.number - self._frozen[-1].number if self.latest and self._frozen else 0

    def refresh(self) -> None:
        live = self.session.entries()
        if live and live[-1] is not self.latest:
            self.latest = live[-1]
            self._offer_events(self.latest)
        entries = live if self._frozen is None else self._frozen
        self.shown = [each for each in entries if self._passes(each)] if self.glob else entries
        if not self.is_paused or self.selected not in self.shown:
            self._select(self.shown[-1] if self.shown else None)

    def press(self, key: str) -> None:
        """`key` is a character, or a name such as `up` or `enter`."""
        if self.prompt is not None:
            self._type(self.prompt, key)
        elif self.shows_help and key != "q":
            self.shows_help = False
        else:
            self.session.notice = ""
            self._command(key)
        self.refresh()

    def _command(self, key: str) -> None:
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -self.page, "pagedown": self.page}
        if distance := (steps | {"home": -_FAR, "g": -_FAR, "end": _FAR, "G": _FAR}).get(key):
            self._move(distance)
            return
        match key, self.pane:
            case "q", _:
                self.wants_to_quit = True
            case "?", _:
                self.shows_help = True
            case " " | "p", _:
                self._resume() if self.is_paused else self._pause()
            case "/", Pane.WIDGETS | Pane.EVENTS:
                self.prompt = Prompt("Filter", self.glob, self._filter)
            case "tab", _ if self.session.source.is_driven:
                self.pane = Pane.EVENTS if self.pane is Pane.WIDGETS else Pane.WIDGETS
            case "r", _:
                self.session.restart()
                self._resume()
            case "enter" | "e", Pane.WIDGETS if self.offers:
                event = self.offers[self.offer]
                self._ask(event, list(dict(event.parameters)) if key == "e" or event.kind in ASKED else [])
            case ("enter" | "f", Pane.EVENTS) | ("f", Pane.WIDGETS) if self.selected:
                self._open()
            case "f", Pane.OPENED:
                self._flip()
            case "escape" | "enter", Pane.OPENED:
                self.pane = Pane.EVENTS
            case "escape", _:
                self._resume()

    def _move(self, distance: int) -> None:
        def moved(index: int, length: int) -> int:
            return max(0, min(length - 1, index + distance))

        if self.pane is Pane.WIDGETS:
            self.offer = moved(self.offer, len(self.offers))
        elif self.pane is Pane.OPENED:
            self.row = moved(self.row, len(self.rows))
        elif distance == _FAR:
            self._frozen = None
        elif self.selected is not None:
            self._pause()
            self._select(self.shown[moved(self.shown.index(self.selected), len(self.shown))])

    def _pause(self) -> None:
        """Only the view stands still. The app and the journal go on."""
        if self._frozen is None:
            last = self.latest.number if self.latest else 0
            self._frozen = [each for each in self.session.entries() if each.number <= last]

    def _resume(self) -> None:
        self._frozen = None
        self.pane = self._home

    def _select(self, entry: Entry | None) -> None:
        if entry is not self.selected:
            self.selected = entry
            self.rows = details(entry, self.describer) if entry else []
            self.row = 0

    def _open(self) -> None:
        """The cursor starts on the last branch that an input decides."""
        self._pause()
        self.pane = Pane.OPENED
        flippable = [index for index, row in enumerate(self.rows) if row.constraint and row.constraint.flippable]
        self.row = max(flippable, default=0)

    def _flip(self) -> None:
        constraint = self.rows[self.row].constraint
        if self.selected is None or constraint is None or not constraint.flippable:
            self.session.notice = "Choose a branch with a ◆: an input decides those."
            return
        self.session.flip(self.selected, constraint.decision)
        self._resume()

    def _filter(self, glob: str) -> None:
        self.glob = glob.strip()
        self._verdicts.clear()

    def _passes(self, entry: Entry) -> bool:
        if entry not in self._verdicts:
            self._verdicts[entry] = matches(entry, self.glob)
        return self._verdicts[entry]

    def _offer_events(self, entry: Entry) -> None:
        """The cursor stays on its widget where that is still there."""
        previous = _identity(self.offers[self.offer]) if self.offers else None
        events = [] if entry.step.ends_run else self.session.source.offers(entry.step)
        self.offers = sorted({_identity(event): event for event in events[::-1]}.values(), key=_listing_order)
        self.offer = next((index for index, event in enumerate(self.offers) if _identity(event) == previous), 0)

    def _ask(self, event: Event, names: list[str]) -> None:
        """Asks for these parameters one by one, then performs the event."""
        if not names:
            self.session.perform(event)
            self._resume()
            return
        name, value = names[0], dict(event.parameters)[names[0]]

        def accept(text: str) -> None:
            if isinstance(value, str):
                self._ask(event.with_parameters({name: text}), names[1:])
            elif re.fullmatch(r"-?[0-9]{1,9}", text.strip()) and not (name == "ms" and int(text) < 0):
                self._ask(event.with_parameters({name: int(text)}), names[1:])
            else:
                self.prompt = Prompt(f"{name}, as a whole number", text, accept)

        label = f"{name} for {event.widget}" if event.widget else name
        self.prompt = Prompt(label, "" if event.kind == "text" else str(value), accept)

    def _type(self, prompt: Prompt, key: str) -> None:
        if key in ("enter", "escape"):
            self.prompt = None
            if key == "enter":
                prompt.accept(prompt.text)
        elif key in ("backspace", "c-u"):
            prompt.text = prompt.text[:-1] if key == "backspace" else ""
        elif len(key) == 1 and len(prompt.text) < _MAX_TYPED:
            prompt.text += key


def _identity(event: Event) -> tuple[object, ...]:
    """Events that differ only in what will be asked for are offered once."""
    widget = event.widget
    values = () if event.kind in ASKED or (widget and event.kind in ("tap", "long")) else event.parameters
    return event.kind, widget and (widget.kind, widget.id, widget.position), values


def _listing_order(event: Event) -> tuple[int, ...]:
    """Taps and entries first, from top to bottom. A view that fills the screen comes after those that lie on it."""
    kind = list(PARAMETERS).index(event.kind)
    if event.widget is None:
        return 2, kind
    bounds = event.widget.bounds
    return event.kind != "tap" and event.kind not in ASKED, bounds.bottom, -bounds.top, bounds.left, -kind
