"""The Step: all that one event did. It is Contest's ⟨C, W, R⟩ and Collider's summary at once.

Its expressions range over the event's parameters and, as `@location`, over what the event read before writing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from droidconc.model.crash import Crash
from droidconc.model.expr import Expr, Value
from droidconc.model.screen import BLANK, Screen

# Locations that are not a field or an array element.
SCREEN = "screen"  # Windows and layout. Every event reads it.
WIDGETS = "widgets"  # What the widgets hold.
WORLD = "world"  # The history of the library calls whose effect is not known.
LIBRARY = "library"  # Stands for all that library code can read, in tests of independence.

OTHER_ARM = {"taken": "not", "not": "taken", "ok": "fails", "fails": "ok"}  # Of the decisions that have just two.


class Decision(NamedTuple):
    """A branch on a symbolic value, with the condition that held."""

    site: str  # Method and offset; for an implicit branch, then `!` and the check, such as `!index`.
    arm: str
    condition: Expr


class Write(NamedTuple):
    old: Value
    new: Value
    term: Expr | None = None  # None where the new value is concrete.
    shared: bool = False  # Whether library code can read the location.


@dataclass(frozen=True)
class Step:
    decisions: tuple[Decision, ...] = ()
    branches: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    writes: Mapping[str, Write] = field(default_factory=dict)
    values: Mapping[Expr, Value] = field(default_factory=dict)  # What each variable was in this run.
    entries: tuple[str, ...] = ()  # The app's methods that the framework called.
    effects: frozenset[str] = frozenset()  # The library methods behind a write to WORLD.
    ignored: frozenset[str] = frozenset()  # The irrelevant writes and calls that were left out.
    opaque: frozenset[str] = frozenset()  # Why some code ran unseen. Such a step may have read and written anything.
    concretised: frozenset[str] = frozenset()  # The library methods that took a symbolic value and have no model.
    crash: Crash | None = None
    activity: str = ""  # The one in front; "" once the app has been left.
    screen: Screen = BLANK
    timers: tuple[int, ...] = ()  # The milliseconds until each pending one.
    receivers: frozenset[str] | None = None  # The actions of the runtime receivers, if the target knows them.
    marks: frozenset[str] = frozenset()  # Those of the scope's marked instructions that ran.
    passed: frozenset[str] = frozenset()  # Of a launch: the activities that the user's set-up went through.
    picture: bytes = field(default=b"", repr=False)  # A screenshot, where one was asked for.

    @property
    def ends_run(self) -> bool:
        """Whether no event can follow."""
        return self.crash is not None or not self.activity


def label_of(location: str) -> str:
    """A location without its object, such as pkg.Class.field."""
    return location.partition("#")[0]


def location_of(variable: Expr) -> str:
    """The location that a variable of a Step stands for. Empty for one of the event's parameters."""
    name = str(variable.value)
    return name[1:] if name.startswith("@") else ""
