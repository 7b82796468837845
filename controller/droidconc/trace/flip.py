"""Solves for the inputs that take the other side of a branch."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from droidconc.explore.choices import choices_among
from droidconc.explore.path import indexed, position_of
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.expr import TRUE, Expr, Value, apply, const, negate, substitute
from droidconc.model.step import Step
from droidconc.solver.solver import Solver
from droidconc.trace.journal import Entry


class RefusedError(Exception):
    """What the person asked for cannot be done. The message says why, and the trace goes on."""


class Flip(NamedTuple):
    life: Sequence[Entry]  # Up to the entry with the branch.
    changed: Mapping[int, Event]  # By the number of the entry that each takes the place of.


def solve_flip(life: Sequence[Entry], index: int, solver: Solver) -> Flip:
    """`index` is that of a decision of the last entry. All the decisions before it stay as they were."""
    entry = life[-1]
    goal = entry.conditions()[index]
    if not goal.variables:
        raise RefusedError("No input decides this branch.")
    first = min(map(position_of, goal.variables))
    involved = [each for each in life if each.number >= first]
    values = {variable: value for each in involved for variable, value in each.inputs.items()}
    free = {variable for each in involved for variable in _parameters(each).values()}
    # Domains come first, which is where the solver looks for a small range.
    holding = [_domain(each) for each in involved if each.event]
    holding += [apply("eq", "Z", each, const(each.sort, value)) for each, value in values.items() if each not in free]
    holding += [condition for each in involved[:-1] for condition in each.conditions()]
    holding += entry.conditions()[:index]
    timeouts = solver.timeouts
    model = solver.solve([each for each in holding if each.variables], [negate(goal)], values)
    if model is None and solver.timeouts > timeouts:
        raise RefusedError("The solver ran out of time.")
    if model is None:
        raise RefusedError("No input takes the other side, given the branches before it.")
    solved = {each: _solved(each, each.event, model) for each in involved if each.event}
    return Flip(life, {each.number: event for each, event in solved.items() if event != each.event})


def other_arm(entry: Entry, index: int, step: Step) -> str | None:
    """The arm that `step` took where `entry` made its decision, if it came there and went another way."""
    site, arm, _ = entry.step.decisions[index]
    visit = sum(each.site == site for each in entry.step.decisions[:index])
    arms = [each.arm for each in step.decisions if each.site == site]
    return arms[visit] if visit < len(arms) and arms[visit] != arm else None


def _parameters(entry: Entry) -> dict[Expr, Expr]:
    return {variable: indexed(variable, entry.number) for variable in (entry.event.inputs if entry.event else ())}


def _solved(entry: Entry, event: Event, model: Mapping[Expr, Value]) -> Event:
    names = {renamed: str(variable.value) for variable, renamed in _parameters(entry).items()}
    return event.with_parameters({name: model[renamed] for renamed, name in names.items() if renamed in model})


def _domain(entry: Entry) -> Expr:
    """The values for which the event goes to the same handlers, as the search has them."""
    event = entry.event
    assert event is not None
    choices = choices_among([event.kind], by_handlers=True)(Step(screen=entry.before))
    fitting = [each for each in choices if evaluate(each.domain, each.event.inputs | event.inputs)]
    choice = next((each for each in fitting if each.event.widget == event.widget), next(iter(fitting), None))
    return substitute(choice.domain, _parameters(entry)) if choice else TRUE
