"""All that the algorithms know of an app: whether a run of some events reaches the goal, and what it showed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from droidconc.model.event import Event
from droidconc.model.step import Write

Events = tuple[Event, ...]


class Observation(NamedTuple):
    """The app after its launch or an event. Without shadowing, only writes to what lies outside its heap are seen."""

    place: tuple[str, ...]  # Names of the screen, from the coarsest to the finest.
    reads: frozenset[str] = frozenset()
    writes: Mapping[str, Write] = {}
    opaque: bool = False
    advances: bool = False  # Whether a further part of the goal was met here.


class Outcome(NamedTuple):
    reached: int | None  # After how many events the goal had been reached, if at all.
    observations: Sequence[Observation] = ()  # Up to there, if the oracle can see the app. Then `reached` is exact.


class Oracle(Protocol):
    @property
    def width(self) -> int:
        """How many runs it can make at once."""

    def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
        """One round: runs each trace once, from a fresh start."""


class CountingOracle:
    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        self.runs = 0
        self.rounds = 0

    @property
    def width(self) -> int:
        return self._oracle.width

    def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
        outcomes = self._oracle.run(traces, shadowed=shadowed)
        self.runs += len(traces)
        self.rounds += 1
        return outcomes
