"""A path: a sequence of events, with its Steps composed by substitution. It is the paper's trace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from droidconc.explore.choices import Choice
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, const, substitute, var
from droidconc.model.step import Decision, Step, Write


class Slot(NamedTuple):
    """A location that no longer holds what it did after the launch."""

    initial: Value
    value: Value
    term: Expr | None  # Over the parameters of all the events so far.


def indexed(variable: Expr, position: int) -> Expr:
    """A parameter of the event at `position`, which counts from 1."""
    return var(variable.sort, f"{variable.value}#{position}")


@dataclass(frozen=True, eq=False)
class Path:
    step: Step  # That of the last event, or of the launch.
    parent: "Path | None" = None
    choice: Choice | None = None
    events: tuple[Event, ...] = ()
    inputs: Mapping[Expr, Value] = field(default_factory=dict)
    store: Mapping[str, Slot] = field(default_factory=dict)
    premises: tuple[Expr, ...] = ()  # The parent's condition, and the domain of the last event.
    decisions: tuple[Decision, ...] = ()  # Those of the last event that depend on some input.
    changed: tuple[str, ...] = ()  # The locations that the last event gave another value, symbolically.

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.events)

    @cached_property
    def condition(self) -> tuple[Expr, ...]:
        return (*self.premises, *(decision.condition for decision in self.decisions))

    @property
    def is_read_only(self) -> bool:
        return not (self.changed or self.step.opaque or self.step.ends_run)

    def prefixes(self) -> Iterator["Path"]:
        """From the first event's to itself."""
        if self.parent is not None:
            yield from self.parent.prefixes()
            yield self

    def extend(self, choice: Choice, event: Event, step: Step) -> "Path":
        renamed = {variable: indexed(variable, len(self) + 1) for variable in event.inputs}
        inputs = {**self.inputs, **{renamed[variable]: value for variable, value in event.inputs.items()}}
        replacements = {variable: self._recall(variable, value) for variable, value in step.values.items()} | renamed
        domain = substitute(choice.domain, replacements)
        premises = (*self.condition, domain) if domain.variables else self.condition
        decisions: dict[Expr, Decision] = {}
        for decision in step.decisions:
            if (condition := substitute(decision.condition, replacements)).variables:
                decisions.setdefault(condition, decision._replace(condition=condition))
        store = dict(self.store)
        changed = [location for location, write in step.writes.items() if _assign(store, location, write, replacements)]
        events = (*self.events, event)
        if step.opaque:  # Nothing is known of what it wrote, so only this very sequence is known to end here.
            store["opaque"] = Slot("", repr(events), None)
        return Path(step, self, choice, events, inputs, store, premises, (*decisions.values(),), (*changed,))

    def _recall(self, variable: Expr, value: Value) -> Expr:
        """What a location held. Its term counts only if it gives the value that was really read."""
        slot = self.store.get(str(variable.value)[1:])
        if slot and slot.term and slot.term.sort == variable.sort and evaluate(slot.term, self.inputs) == value:
            return slot.term
        return const(variable.sort, value)


def _assign(store: dict[str, Slot], location: str, write: Write, replacements: dict[Expr, Expr]) -> bool:
    """Whether the write changes the store. `g = input` does even where the values match (Contest, section 4.4)."""
    term = write.term and substitute(write.term, replacements)
    if term is not None and not term.variables:
        term = None
    before = store.get(location, Slot(write.old, write.old, None))
    if before.value != write.old:  # Library code wrote it in between, so the initial value proves nothing any more.
        before = Slot(f"lost {before}", write.old, None)
    store[location] = Slot(before.initial, write.new, term)
    if term is None and write.new == before.initial:
        del store[location]
    return (write.new, term) != (before.value, before.term)
