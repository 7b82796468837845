"""Partial sequences: paths that end at the target, with the condition on the state from which they get there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from droidconc.explore.path import indexed
from droidconc.model.expr import FALSE, TRUE, Expr, Value, apply, compare, conjuncts, var
from droidconc.reach.model import Model
from droidconc.reach.solving import Solving
from droidconc.reach.summary import Stack, Summary, Witness, fits
from droidconc.reach.terms import as_sort, is_location, isolated, rewrite, stride

MAX_REPEATS = 255


class Link(NamedTuple):
    """One event of a sequence."""

    summary: Summary
    role: str  # anchor, connector or target.
    tag: int = 0  # What its parameters are indexed with.


class Loop(NamedTuple):
    body: tuple[Link, ...]  # An anchor, and the connectors that lead back to it.
    rounds: Expr


class Move(NamedTuple):
    summary: Summary
    role: str
    parameters: Mapping[Expr, Value]


class Candidate(NamedTuple):
    """A complete sequence: events that were run before, perhaps none, and then the solved ones."""

    prefix: Witness
    moves: tuple[Move, ...]

    @property
    def length(self) -> int:
        return len(self.prefix.events) + len(self.moves)


@dataclass(frozen=True, eq=False)
class Partial:
    state: str
    parts: tuple[Link | Loop, ...] = ()
    constraints: tuple[Expr, ...] = ()
    hints: dict[Expr, Value] = field(default_factory=dict)  # The values that the summaries were seen with.
    tags: int = 0
    visited: frozenset[str] = frozenset()  # The states since the last anchor, which connectors do not return to.
    behind: Stack = ()  # What has to lie behind its first screen, for it to return to the right ones.

    @cached_property
    def dependencies(self) -> tuple[Expr, ...]:
        """The paper's dependency set."""
        variables = frozenset[Expr]().union(*(each.variables for each in self.constraints))
        return tuple(sorted(filter(is_location, variables), key=lambda each: (each.value, each.sort)))

    @property
    def links(self) -> list[Link]:
        return [link for part in self.parts for link in (part.body if isinstance(part, Loop) else [part])]

    def after(self, summary: Summary, role: str, conditions: Iterable[Expr], model: Model) -> Partial | None:
        """This sequence with a path in front. None if the two plainly contradict each other."""
        effects = effects_on(self.dependencies, summary, model)
        # It does not matter where the target's own event leads.
        behind = summary.turn.backward(summary.source, self.behind) if self.parts else ()
        if effects is None or behind is None:
            return None
        conditions = list(conditions)
        exprs = (*conditions, *effects.values())
        has_parameters = any(not summary.parameters.isdisjoint(each.variables) for each in exprs)
        tag = self.tags + 1 if has_parameters else 0
        renamed = {each: indexed(each, tag) for each in summary.choice.event.inputs} if tag else {}
        hints = {renamed.get(each, each): value for each, value in summary.values.items()}
        own = [rewrite(each, renamed) for each in (*conditions, *[summary.choice.domain] * has_parameters)]
        effects = {variable: rewrite(effect, renamed) for variable, effect in effects.items()}
        constraints = _conjoined([*own, *(rewrite(each, effects) for each in self.constraints)])
        if constraints is None:
            return None
        visited = (self.visited if role == "connector" else frozenset()) | {summary.source}
        parts = (Link(summary, role, tag), *self.parts)
        return Partial(
            summary.source, parts, constraints, self.hints | hints, self.tags + has_parameters, visited, behind
        )

    def accelerated(self, conditions: Iterable[Expr], model: Model) -> Partial | None:
        """Repeats the first anchor a symbolic number of times, if all that it does is to count.

        `conditions` are its own. They are required of the first and the last round, and validation checks the rest.
        """
        body = self._cycle()
        effects = effects_on(self.dependencies, body[0].summary, model) if body else None
        if not effects or any(link.tag for link in body):
            return None
        count = var("I", f"repeats#{self.tags + 1}")
        repeated: dict[Expr, Expr] = {}
        for variable, effect in effects.items():
            sort = variable.sort
            if amount := stride(str(variable.value), effect):
                times = count if sort == "I" else apply("cast", sort, count)
                repeated[variable] = apply("add", sort, variable, apply("mul", sort, times, amount))
            elif effect.variables:
                return None
        if not repeated:
            return None
        repeated = effects | repeated
        bounds = compare("ge", count, 1), compare("lt", count, MAX_REPEATS + 1)
        constraints = _conjoined([*bounds, *conditions, *(rewrite(each, repeated) for each in self.constraints)])
        if constraints is None:
            return None
        parts, hints = (Loop(body, count), *self.parts), {**self.hints, count: 1}
        return replace(self, parts=parts, constraints=constraints, hints=hints, tags=self.tags + 1)

    def _cycle(self) -> tuple[Link, ...]:
        """The first anchor, with the connectors that lead from it round to the same action."""
        first, *rest = self.links
        if first.summary.destination == self.state:
            return (first,)
        length = next(index for index, link in enumerate(rest) if link.role != "connector")
        again = rest[length].summary
        return (first, *rest[:length]) if (again.source, again.action) == (self.state, first.summary.action) else ()

    def completed(self, prefix: Witness, model: Model, solving: Solving) -> Candidate | None:
        """The whole sequence, if this one can follow `prefix`."""
        if not fits(self.behind, prefix.behind):
            return None
        contents: dict[Expr, Expr] = {}
        for variable in self.dependencies:
            if (content := model.content(variable, prefix.store)) is None:
                return None
            contents[variable] = content
        constraints = _conjoined(rewrite(each, contents) for each in self.constraints)
        values = constraints is not None and solving.solve(constraints, self.hints)
        if constraints is None or isinstance(values, bool):
            return None
        for loop in self.parts:
            if isinstance(loop, Loop):
                constraints, values = _least(loop.rounds, constraints, values, solving)
        moves = []
        for part in self.parts:
            for summary, role, tag in part.body * int(values[part.rounds]) if isinstance(part, Loop) else [part]:
                solved = {each: values[key] for each in summary.values if (key := indexed(each, tag)) in values}
                moves.append(Move(summary, role, {each: summary.values[each] for each in summary.parameters} | solved))
        return Candidate(prefix, tuple(moves))


def effects_on(dependencies: Iterable[Expr], summary: Summary, model: Model) -> dict[Expr, Expr] | None:
    """What a path leaves in those of the locations that it writes. None if it leaves one with the wrong sort."""
    effects: dict[Expr, Expr] = {}
    for variable in dependencies:
        if (written := model.effect(summary, str(variable.value))) is not None:
            if (effect := as_sort(written, variable.sort)) is None:
                return None
            effects[variable] = effect
    return effects


def _conjoined(constraints: Iterable[Expr]) -> tuple[Expr, ...] | None:
    parts = dict.fromkeys(isolated(part) for each in constraints for part in conjuncts(each) if part is not TRUE)
    return None if FALSE in parts else tuple(parts)


def _least(
    count: Expr, constraints: tuple[Expr, ...], values: dict[Expr, Value], solving: Solving
) -> tuple[tuple[Expr, ...], dict[Expr, Value]]:
    """Fixes `count` at its smallest value."""
    low = 1
    while low < int(values[count]):
        middle = (low + int(values[count])) // 2
        smaller = solving.solve([*constraints, compare("le", count, middle)], values)
        if isinstance(smaller, bool):
            low = middle + 1
        else:
            values = smaller
    return (*constraints, compare("le", count, low)), values
