"""A path: a sequence of events, with its Steps composed by substitution. It is the paper's trace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from droidconc.explore.choices import Choice
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.expr import TRUE, Expr, Value, const, substitute, var
from droidconc.model.step import Decision, Step, Write, location_of
from droidconc.runner.screens import digest

_DEEPEST = 200  # A term that events keep building on is then replaced by its value, which bounds every recursion.


class Slot(NamedTuple):
    """A location that no longer holds what it did after the launch."""

    initial: Value
    value: Value
    term: Expr | None  # Over the parameters of all the events so far.


def indexed(variable: Expr, position: int) -> Expr:
    """A parameter of the event at `position`, which counts from 1."""
    return var(variable.sort, f"{variable.value}#{position}")


def position_of(variable: Expr) -> int:
    """The position that `indexed` gave it."""
    return int(str(variable.value).rpartition("#")[2])


def with_inputs(event: Event, position: int, inputs: Mapping[Expr, Value]) -> Event:
    """The event at `position`, with the values that `inputs` has for its parameters."""
    return event.with_parameters(
        {
            str(variable.value): inputs.get(indexed(variable, position), value)
            for variable, value in event.inputs.items()
        }
    )


@dataclass(frozen=True, eq=False)
class Path:
    step: Step  # That of the last event, or of the launch.
    parent: Path | None = None
    choice: Choice | None = None
    events: tuple[Event, ...] = ()
    inputs: Mapping[Expr, Value] = field(default_factory=dict)
    store: Mapping[str, Slot] = field(default_factory=dict)
    domain: Expr = TRUE  # That of the last event.
    decisions: tuple[Decision, ...] = ()  # Those of the last event that depend on some input.
    changed: tuple[str, ...] = ()  # The locations that the last event gave another value, symbolically.

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.events)

    @property
    def constraints(self) -> list[Expr]:
        """Those that the last event added."""
        return [self.domain, *(decision.condition for decision in self.decisions)]

    @cached_property
    def condition(self) -> list[Expr]:
        return [constraint for prefix in self.prefixes() for constraint in prefix.constraints]

    @property
    def is_read_only(self) -> bool:
        return not (self.changed or self.step.opaque or self.step.ends_run)

    def prefixes(self) -> Iterator[Path]:
        """From the first event's to itself."""
        chain = [self]
        while chain[-1].parent is not None:
            chain.append(chain[-1].parent)
        return reversed(chain[:-1])

    def extend(self, choice: Choice, event: Event, step: Step) -> Path:
        renamed = {variable: indexed(variable, len(self) + 1) for variable in event.inputs}
        inputs = {**self.inputs, **{renamed[variable]: value for variable, value in event.inputs.items()}}
        replacements = {variable: self._recall(variable, value) for variable, value in step.values.items()} | renamed
        domain = substitute(choice.domain, replacements)
        decisions: dict[Expr, Decision] = {}
        for decision in step.decisions:
            if (condition := substitute(decision.condition, replacements)).variables:
                decisions.setdefault(condition, decision._replace(condition=condition))
        store = dict(self.store)
        changed = [location for location, write in step.writes.items() if _assign(store, location, write, replacements)]
        events = (*self.events, event)
        if step.opaque:  # Nothing is known of what it wrote, so only this very sequence is known to end here.
            store["opaque"] = Slot("", digest((store.get("opaque"), event) if self.step.opaque else events), None)
        return Path(step, self, choice, events, inputs, store, domain, (*decisions.values(),), (*changed,))

    def _recall(self, variable: Expr, value: Value) -> Expr:
        """What a location held. Its term counts only if it gives the value that was really read."""
        slot = self.store.get(location_of(variable))
        if slot and slot.term and slot.term.sort == variable.sort and evaluate(slot.term, self.inputs) == value:
            return slot.term
        return const(variable.sort, value)


def _assign(store: dict[str, Slot], location: str, write: Write, replacements: dict[Expr, Expr]) -> bool:
    """Whether the write changes the store. `g = input` does even where the values match (Contest, section 4.4)."""
    term = write.term and substitute(write.term, replacements)
    if term is not None and (not term.variables or term.depth > _DEEPEST):
        term = None
    before = store.get(location, Slot(write.old, write.old, None))
    if before.value != write.old:  # Library code wrote it in between, so the initial value proves nothing any more.
        before = Slot(f"lost {digest((before.initial, before.value))}", write.old, None)
    store[location] = Slot(before.initial, write.new, term)
    if term is None and write.new == before.initial:
        del store[location]
    return (write.new, term) != (before.value, before.term)
