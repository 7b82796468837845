"""Learns from a walk, and steers it: each Step becomes a path summary in the model."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeVar

from droidconc.explore.actions import Action
from droidconc.explore.path import Path
from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, const, substitute, var
from droidconc.model.place import Place
from droidconc.model.step import SCREEN, WIDGETS, WORLD, Decision, Step, Write, location_of
from droidconc.reach.model import Model
from droidconc.reach.names import Names, owner_of, reference, stored
from droidconc.reach.screens import name_of, state_of
from droidconc.reach.summary import ENDED, Present, Stack, Summary, Turn, Witness
from droidconc.reach.terms import OBJECT, is_location, rewrite

Assume = Callable[[Mapping[Expr, Value]], None]
Observer = Callable[[tuple[Event, ...], Step], None]

_Held = TypeVar("_Held")
_DIGEST = re.compile(f"{SCREEN}|{WIDGETS}|{WORLD}|storage|activities|timer:.*|.*<state>.*")
_MAX_DECISIONS = 300
# A toolkit such as Compose writes to a thousand new objects in each event, and each summary keeps a store.
_MAX_WRITES, _MAX_STORED = 200, 1000
_LONGEST_PRESENT = 200  # In events. A test that starts with more is slow to confirm and to shorten.


class Recorder:
    def __init__(self, model: Model, observe: Observer, assume: Assume | None = None) -> None:
        """`observe` is shown the Steps of genuine lives: those in which nothing has been assumed."""
        self._observe = observe
        self._assume = assume
        self.model = model
        self.state = ENDED
        self.offered: dict[str, Action] = {}
        self.is_genuine = True
        self.last: Summary  # That of the latest event.
        self._walk: Walk
        self._so_far = Witness({})
        self._places: list[Place] = []  # Those of the walk's back stack.
        self._assumed: Mapping[Expr, Value] = {}
        self._names = Names()
        self._touched: set[str] = set()

    @property
    def can_assume(self) -> bool:
        return self._assume is not None

    @property
    def events(self) -> tuple[Event, ...]:
        return self._so_far.events

    @property
    def behind(self) -> Stack:
        return self._so_far.behind

    @property
    def present(self) -> Present | None:
        """Where a test could go on from, with no restart."""
        is_usable = self.is_genuine and self.state != ENDED and len(self.events) <= _LONGEST_PRESENT
        return Present(self.state, self._so_far) if is_usable else None

    def is_at(self, witness: Witness) -> bool:
        return self.present is not None and self.events == witness.events

    def hear(self, walk: Walk) -> None:
        """A walk's observer has to call this, after the launch and after each event."""
        self._walk, path = walk, walk.path
        if len(path):
            self.last = self._summarise(path, name_of(walk.taken[-1]))
        else:
            self.is_genuine, self._so_far, self._names, self._touched = True, Witness({}), Names(), set()
            self._take_in(path.step)
            self.model.start, self.model.launch = self.state, trail_of(path.step)
            self.model.launched = self._so_far.store
        self._places = [each.place for each in walk.stack]
        if self.is_genuine:
            self._observe(path.events, path.step)

    def lose(self) -> None:
        """Says that something else has used the app."""
        self.state, self.offered = ENDED, {}

    def repeat(self, witness: Witness) -> None:
        """Runs its events, for as long as they are on offer."""
        for action, event in zip(witness.actions, witness.events, strict=True):
            if action not in self.offered:
                return
            self._walk.take(self.offered[action], event)

    def perform(self, action: str, values: Mapping[Expr, Value]) -> Summary:
        """Runs an action that is on offer. `values` gives parameters, and the locations that are to be assumed."""
        parameters = {str(each.value): value for each, value in values.items() if not is_location(each)}
        assumed = {each: value for each, value in values.items() if is_location(each)}
        if assumed and self._assume:
            self.is_genuine, self._assumed = False, assumed
            self._assume(self._names.particular(assumed))
        chosen = self.offered[action]
        self._walk.take(chosen, self._walk.offered[chosen].event.with_parameters(parameters))
        return self.last

    def _summarise(self, path: Path, action: str) -> Summary:
        assert path.choice is not None
        source, witness, step = self.state, self._so_far, path.step
        choice = path.choice._replace(event=path.events[-1])
        turn = self._turn()
        behind = turn.forward(source, witness.behind)
        self._so_far = Witness(witness.store, path.events, (*witness.actions, action), behind)
        renamed, values, creates, writes = self._take_in(step)
        decisions = (each._replace(condition=substitute(each.condition, renamed)) for each in step.decisions)
        effects: dict[str, Expr] = {}
        for name, write in writes.items():
            term = write.term and substitute(write.term, renamed)
            effect = rewrite(term, {}) if term and not _tells_objects(term) else stored(write.new)
            if effect is not var(effect.sort, name):
                effects[name] = effect
        return self.model.add(
            Summary(
                source,
                action,
                self.state,
                choice,
                tuple(dict.fromkeys(filter(_is_kept, decisions)))[:_MAX_DECISIONS],
                effects,
                creates,
                trail_of(step),
                {**values, **choice.event.inputs},
                step.concretised | step.opaque,
                witness if self.is_genuine else None,
                turn,
            )
        )

    def _turn(self) -> Turn:
        """That of the latest event."""
        stack = self._walk.stack
        closes = len(self._places) - len(stack)
        if closes <= 0 or not self._walk.offered:
            return Turn(opens=closes < 0)
        left, now = self._places[len(stack) - 1], stack[-1].place
        has_returned = (left.activity, left.is_dialog) == (now.activity, now.is_dialog)
        return Turn(closes=closes, reveals=self._so_far.behind[closes - 1] if has_returned else "")

    def _take_in(self, step: Step) -> tuple[dict[Expr, Expr], dict[Expr, Value], frozenset[str], dict[str, Write]]:
        """Moves on to the state after `step`. Gives its variables' general forms and values, what it made and wrote."""
        made, creates = self._names.meet(step)
        store = {name: held for name, held in self._so_far.store.items() if owner_of(name) not in creates}
        renamed: dict[Expr, Expr] = {}
        values: dict[Expr, Value] = {}
        for variable, value in step.values.items():
            if not (location := location_of(variable)):
                continue
            name = f"@{self._names.general(location)}"
            content = store[name] = reference(value) if variable.sort == "R" else const(variable.sort, value)
            if location not in self._touched and (self.is_genuine or name not in self.model.initial):
                self.model.initial[name] = content
            self._touched.add(location)
            general = renamed[variable] = content if owner_of(location) in made else var(variable.sort, name)
            if general is not content:
                values[general] = self._assumed.get(general, content.value)
        self._touched.update(step.writes)
        named = ((f"@{self._names.general(place)}", write) for place, write in step.writes.items() if _is_read(place))
        writes = self._bounded(dict(named), _MAX_WRITES)
        store = self._bounded(store | {name: stored(write.new) for name, write in writes.items()}, _MAX_STORED)
        self._so_far, self._assumed = self._so_far._replace(store=store), {}
        self.offered = {name_of(action): action for action in self._walk.offered}
        self.state = state_of(step, self.offered) if self.offered else ENDED
        if self.offered:
            self.model.actions.setdefault(self.state, list(self.offered))
        return renamed, values, frozenset(creates), writes

    def _bounded(self, held: dict[str, _Held], most: int) -> dict[str, _Held]:
        """Keeps the locations on which some path depends, and then the latest."""
        if len(held) <= most:
            return held
        return {name: held[name] for name in sorted(held, key=self.model.read.__contains__)[-most:]}


def trail_of(step: Step) -> frozenset[str]:
    return frozenset([*step.branches, *step.marks, *step.entries, step.activity]) - {""}


def _is_read(location: str) -> bool:
    """No condition reads the digests of what library code keeps."""
    return not _DIGEST.fullmatch(location)


def _is_kept(decision: Decision) -> bool:
    """The check before each use of a reference would make every path depend on whatever set the screen up."""
    condition = decision.condition
    return bool(condition.variables) and not decision.site.endswith("!null") and not _tells_objects(condition)


@lru_cache(maxsize=20_000)
def _tells_objects(expr: Expr) -> bool:
    """Whether it depends on which object a reference leads to. That is left to the UI model, and to validation."""
    if expr.op in ("eq", "ne") and expr.args[0].sort == "R":
        return not any(arg.op == "const" and reference(arg.value) is not OBJECT for arg in expr.args)
    return expr.op == "isa" or any(map(_tells_objects, expr.args))
