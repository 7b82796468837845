"""The recent events of a traced app, with their Steps composed by substitution.

Unlike a Path it forgets, so that a trace can go on for ever in the same memory.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from droidconc.explore.path import indexed
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, const, substitute
from droidconc.model.screen import BLANK, Screen
from droidconc.model.step import Step, Write, location_of

MAX_ENTRIES = 2000
MAX_DETAILS = 100_000  # Decisions, reads and writes in all: a Step that draws a screen can have thousands.
MAX_SYMBOLIC = 4096
_MAX_PARTS = 200  # A running total depends on ever more events. Past this size, it is taken as concrete.

LAUNCH, ATTACH, BACKGROUND = "launch", "attach", "background"


class Observation(NamedTuple):
    cause: Event | str  # LAUNCH, ATTACH or BACKGROUND where it is no event.
    step: Step


class Symbolic(NamedTuple):
    """A value that depends on the parameters of events, each of which is indexed by its entry's number."""

    term: Expr
    inputs: Mapping[Expr, Value]


@dataclass(frozen=True, eq=False)
class Entry:
    number: int
    cause: Event | str
    step: Step
    before: Screen
    recalled: Mapping[Expr, Symbolic]  # Those of the Step's variables that depend on an event.
    is_read_only: bool
    new_branches: frozenset[str]
    covered: int  # The branches so far.

    @property
    def event(self) -> Event | None:
        return self.cause if isinstance(self.cause, Event) else None

    @property
    def inputs(self) -> dict[Expr, Value]:
        return _inputs_of(self.recalled.values())

    def depends_on_input(self, expr: Expr) -> bool:
        return not expr.variables.isdisjoint(self.recalled)

    def conditions(self) -> list[Expr]:
        """Those of the Step's decisions, over the parameters of events alone."""
        replacements = _replacements(self.step, self.recalled)
        return [substitute(decision.condition, replacements) for decision in self.step.decisions]


class Journal:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque()
        self.covered: set[str] = set()
        self.count = 0
        self._details = 0
        self._store: OrderedDict[str, Symbolic] = OrderedDict()

    def add(self, observation: Observation) -> Entry:
        cause, step = observation
        self.count += 1
        if cause == LAUNCH:
            self._store.clear()
        recalled = {each: held for each, value in step.values.items() if (held := self._recall(each, value))}
        for variable, value in cause.inputs.items() if isinstance(cause, Event) else ():
            renamed = indexed(variable, self.count)
            recalled[variable] = Symbolic(renamed, {renamed: value})
        replacements: dict[Expr, Expr] = {}
        changes = [self._assign(*each, step, recalled, replacements) for each in step.writes.items()]
        is_read_only = not (any(changes) or step.opaque or step.ends_run)
        new_branches = step.branches - self.covered
        self.covered |= new_branches
        before = self.entries[-1].step.screen if self.entries else BLANK
        entry = Entry(self.count, cause, step, before, recalled, is_read_only, new_branches, len(self.covered))
        self.entries.append(entry)
        self._details += _details(step)
        while len(self.entries) > MAX_ENTRIES or (self._details > MAX_DETAILS and len(self.entries) > 1):
            self._details -= _details(self.entries.popleft().step)
        return entry

    def life_until(self, entry: Entry) -> list[Entry]:
        """The entries from the last launch, or from the oldest that is kept, up to and including `entry`."""
        life = [*(each for each in self.entries if each.number < entry.number), entry]
        return life[max((index for index, each in enumerate(life) if each.cause == LAUNCH), default=0) :]

    def _recall(self, variable: Expr, value: Value) -> Symbolic | None:
        """A location's term counts only if it gives the value that was really read."""
        held = self._store.get(location_of(variable))
        return held if held and held.term.sort == variable.sort and evaluate(*held) == value else None

    def _assign(
        self,
        location: str,
        write: Write,
        step: Step,
        recalled: Mapping[Expr, Symbolic],
        replacements: dict[Expr, Expr],
    ) -> bool:
        """Whether the write changes anything. Storing an input does, even where the values match."""
        before = self._store.pop(location, None)
        term = None
        if write.term is not None and (sources := write.term.variables & recalled.keys()):
            if not replacements:
                replacements |= _replacements(step, recalled)
            term = substitute(write.term, replacements)
            if _is_small(term):
                self._store[location] = Symbolic(term, _inputs_of(recalled[each] for each in sources))
                if len(self._store) > MAX_SYMBOLIC:
                    self._store.popitem(last=False)
        return write.old != write.new or term is not (before.term if before else None)


def _replacements(step: Step, recalled: Mapping[Expr, Symbolic]) -> dict[Expr, Expr]:
    concrete = {variable: const(variable.sort, value) for variable, value in step.values.items()}
    return concrete | {variable: held.term for variable, held in recalled.items()}


def _inputs_of(values: Iterable[Symbolic]) -> dict[Expr, Value]:
    return {variable: value for each in values for variable, value in each.inputs.items()}


def _details(step: Step) -> int:
    return len(step.decisions) + len(step.reads) + len(step.writes)


def _is_small(term: Expr) -> bool:
    seen, pending = {term}, [term]
    while pending and len(seen) <= _MAX_PARTS:
        fresh = set(pending.pop().args) - seen
        seen |= fresh
        pending += fresh
    return len(seen) <= _MAX_PARTS
