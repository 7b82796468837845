"""A Runner that learns from all that goes through it: each Step becomes a path summary in the model."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from droidconc.explore.choices import Choice, Choices
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, const, substitute, var
from droidconc.model.step import SCREEN, WIDGETS, WORLD, Decision, Step
from droidconc.reach.model import Model
from droidconc.reach.names import Names, owner_of, reference, stored
from droidconc.reach.screens import read_state
from droidconc.reach.summary import ENDED, Present, Summary, Witness
from droidconc.reach.terms import OBJECT, is_location, rewrite
from droidconc.runner.protocol import Mode, Runner

Assume = Callable[[Mapping[Expr, Value]], None]
Observer = Callable[[tuple[Event, ...], Step], None]

_MAX_DECISIONS = 300
_LONGEST_PRESENT = 200  # In events. A test that starts with more is slow to confirm and to shorten.


class Recorder:
    def __init__(
        self, runner: Runner, choices: Choices, model: Model, observe: Observer, assume: Assume | None = None
    ) -> None:
        """`observe` is shown the Steps of genuine lives: those in which nothing has been assumed."""
        self._runner = runner
        self._choices = choices
        self._observe = observe
        self._assume = assume
        self.model = model
        self.state = ENDED
        self.step = Step()
        self.offered: dict[str, Choice] = {}
        self.events: tuple[Event, ...] = ()
        self.is_genuine = True
        self._names = Names()
        self._store: dict[str, Expr] = {}
        self._touched: set[str] = set()

    @property
    def can_assume(self) -> bool:
        return self._assume is not None

    @property
    def present(self) -> Present | None:
        """Where a test could go on from, with no restart."""
        is_usable = self.is_genuine and self.state != ENDED and len(self.events) <= _LONGEST_PRESENT
        return Present(self.state, Witness(self.events, self._store)) if is_usable else None

    def restart(self, mode: Mode = "state") -> Step:
        self.lose()
        step = self._runner.restart("state")
        self.events, self.is_genuine = (), True
        self._names, self._store, self._touched = Names(), {}, set()
        self._take_in(step, {})
        self.model.start, self.model.launch, self.model.launched = self.state, trail_of(step), self._store
        return step

    def fire(self, event: Event) -> Step:
        fitting = (each for each in self.offered.items() if _is_instance(event, each[1]))
        action, choice = next(fitting, (str(event), Choice(event)))
        self._run(action, choice._replace(event=event), {})
        return self.step

    def forget(self) -> None:
        """The event stays in the record, since it was run."""

    def lose(self) -> None:
        """Says that something else has used the app."""
        self.state, self.offered = ENDED, {}

    def perform(self, action: str, values: Mapping[Expr, Value]) -> Summary:
        """Runs an action that is on offer. `values` gives parameters, and the locations that are to be assumed."""
        choice = self.offered[action]
        parameters = {str(each.value): value for each, value in values.items() if not is_location(each)}
        assumed = {each: value for each, value in values.items() if is_location(each)}
        if assumed and self._assume:
            self.is_genuine = False
            self._assume(self._names.particular(assumed))
        return self._run(action, choice._replace(event=choice.event.with_parameters(parameters)), assumed)

    def _run(self, action: str, choice: Choice, assumed: Mapping[Expr, Value]) -> Summary:
        source, witness = self.state, Witness(self.events, self._store)
        step = self._runner.fire(choice.event)
        self.events += (choice.event,)
        renamed, values, creates = self._take_in(step, assumed)
        decisions = (each._replace(condition=substitute(each.condition, renamed)) for each in step.decisions)
        effects: dict[str, Expr] = {}
        for location, write in step.writes.items():
            name = f"@{self._names.general(location)}"
            term = write.term and substitute(write.term, renamed)
            effect = rewrite(term, {}) if term and not _tells_objects(term) else stored(write.new)
            if location not in (SCREEN, WIDGETS, WORLD) and effect is not var(effect.sort, name):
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
            )
        )

    def _take_in(
        self, step: Step, assumed: Mapping[Expr, Value]
    ) -> tuple[dict[Expr, Expr], dict[Expr, Value], frozenset[str]]:
        """Moves on to the state after `step`. Gives its variables' general forms, their values, and what it made."""
        made, creates = self._names.meet(step)
        store = {name: held for name, held in self._store.items() if owner_of(name) not in creates}
        renamed: dict[Expr, Expr] = {}
        values: dict[Expr, Value] = {}
        for variable, value in step.values.items():
            if not is_location(variable):
                continue
            location = str(variable.value)[1:]
            name = f"@{self._names.general(location)}"
            content = store[name] = reference(value) if variable.sort == "R" else const(variable.sort, value)
            if location not in self._touched and (self.is_genuine or name not in self.model.initial):
                self.model.initial[name] = content
            self._touched.add(location)
            general = renamed[variable] = content if owner_of(location) in made else var(variable.sort, name)
            if general is not content:
                values[general] = assumed.get(general, content.value)
        self._touched.update(step.writes)
        store |= {f"@{self._names.general(place)}": stored(write.new) for place, write in step.writes.items()}
        self._store, self.step = store, step
        self.state, self.offered = (ENDED, {}) if step.ends_run else read_state(step, self._choices)
        if self.offered:
            self.model.actions.setdefault(self.state, list(self.offered))
        if self.is_genuine:
            self._observe(self.events, step)
        return renamed, values, frozenset(creates)


def trail_of(step: Step) -> frozenset[str]:
    return frozenset([*step.branches, *step.marks, *step.entries, step.activity]) - {""}


def _is_instance(event: Event, choice: Choice) -> bool:
    if (event.kind, event.widget) != (choice.event.kind, choice.event.widget):
        return False
    free = choice.domain.variables
    same = all(each in free or event.inputs.get(each) == value for each, value in choice.event.inputs.items())
    return same and bool(evaluate(choice.domain, event.inputs))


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
