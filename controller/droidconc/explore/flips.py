"""Branches on inputs whose other side has not been seen, and how to get back to each with solved inputs."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from droidconc.explore.actions import Action
from droidconc.explore.path import Path, indexed, with_inputs
from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, apply, negate
from droidconc.solver.solver import Solver

_OPPOSITE = {"taken": "not", "not": "taken", "ok": "fails", "fails": "ok"}
_ATTEMPTS = 3  # At one arm, each from another run.
_ITERATIONS = 24  # Of a loop, whose branches count apart: a code is checked a character at a time.
_VALUES = 24  # Of an index or a switch.
_LONGEST_ROUTE = 8


class Waypoint(NamedTuple):
    action: Action
    event: Event
    position: int  # In the run that met the branch, which is how its inputs are named.


@dataclass(order=True)
class Flip:
    rank: tuple[int, ...]
    site: str = field(compare=False)
    visit: int = field(compare=False)
    arm: str = field(compare=False)  # The one that was taken.
    condition: Expr = field(compare=False)
    holding: Sequence[Expr] = field(compare=False)
    inputs: dict[Expr, Value] = field(compare=False)
    waypoints: Sequence[Waypoint] = field(compare=False)


class Flips:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._queue: list[Flip] = []
        self._serial = count()
        self._seen: dict[tuple[str, int], dict[str, Expr]] = {}  # The arms of each visit to each site.
        self._arms: set[tuple[str, str]] = set()
        self._queued: set[tuple[str, int]] = set()
        self._attempts: Counter[tuple[str, int]] = Counter()

    def observe(self, path: Path, actions: Sequence[Action]) -> None:
        self._arms.update(decision[:2] for decision in path.step.decisions)
        self._arms.update((site, arm) for site, _, arm in (branch.rpartition(":") for branch in path.step.branches))
        visits: Counter[str] = Counter()
        for depth, (site, arm, condition) in enumerate(path.decisions):
            visits[site] += 1
            key = site, visits[site]
            self._seen.setdefault(key, {})[arm] = condition
            if key not in self._queued and visits[site] <= _ITERATIONS and self._is_open(*key, arm):
                self._queued.add(key)
                heapq.heappush(self._queue, self._flip(path, actions, depth, visits[site]))

    def next_rank(self) -> int | None:
        """0 if the best flip is for an arm that nothing has taken, 1 if only for a new way round a loop or index."""
        while self._queue and not self._is_open(self._queue[0].site, self._queue[0].visit, self._queue[0].arm):
            self._pop()
        return self._queue[0].rank[0] if self._queue else None

    def attempt(self, walk: Walk) -> None:
        """Solves the best flip, and goes through its waypoints from wherever the walk is."""
        flip = self._pop()
        key = flip.site, flip.visit
        known = dict(self._seen[key])
        goals = [negate(flip.condition), *self._other_arms(flip)]
        model = self._solver.solve(flip.holding, goals, flip.inputs)
        if model is not None:
            inputs = flip.inputs | model
            for action, event, position in flip.waypoints:
                if walk.is_over or not walk.go_to(action, _LONGEST_ROUTE):
                    break
                walk.take(action, with_inputs(event, position, inputs).adapted(walk.path.step.screen))
        if self._seen[key].keys() == known.keys():
            self._attempts[key] += 1

    def _pop(self) -> Flip:
        flip = heapq.heappop(self._queue)
        self._queued.discard((flip.site, flip.visit))
        return flip

    def _is_open(self, site: str, visit: int, arm: str) -> bool:
        arms = self._seen[site, visit]
        if self._attempts[site, visit] >= _ATTEMPTS:
            return False
        return _OPPOSITE[arm] not in arms if arm in _OPPOSITE else len(arms) < _VALUES

    def _other_arms(self, flip: Flip) -> list[Expr]:
        """Rules out the values that a switch or an index has already had."""
        if flip.arm in _OPPOSITE:
            return []
        subject = flip.condition.args[0] if flip.condition.op == "eq" else flip.condition.args[0].args[0]
        values = (each.args[1] for each in self._seen[flip.site, flip.visit].values() if each.op == "eq")
        return [apply("ne", "Z", subject, value) for value in values]

    def _flip(self, path: Path, actions: Sequence[Action], depth: int, visit: int) -> Flip:
        site, arm, condition = path.decisions[depth]
        earlier = [decision.condition for decision in path.decisions[:depth]]
        variables = condition.variables.union(*(each.variables for each in earlier))
        carriers = _carriers(path, variables)
        waypoints = [Waypoint(actions[len(each) - 1], each.events[-1], len(each)) for each in carriers]
        holding = [*(premise for each in carriers[:-1] for premise in each.constraints), path.domain, *earlier]
        inputs = {variable: path.inputs[variable] for each in (*holding, condition) for variable in each.variables}
        is_new = (site, _OPPOSITE.get(arm, "")) not in self._arms and not site.endswith("!pin")
        rank = (int(not is_new), -next(self._serial))  # The latest first, as the walk is still near it.
        return Flip(rank, site, visit, arm, condition, holding, inputs, waypoints)


def _carriers(path: Path, variables: frozenset[Expr]) -> list[Path]:
    """The events that supplied `variables` or passed them on, and the last one."""
    first = min(int(str(variable.value).rpartition("#")[2]) for variable in variables)
    found = [path]
    each = path.parent
    while each is not None and len(each) >= first:
        supplied = {indexed(variable, len(each)) for variable in each.events[-1].inputs}
        terms = (slot.term for location in each.changed if (slot := each.store.get(location)) and slot.term)
        if supplied & variables or any(term.variables & variables for term in terms):
            found.append(each)
        each = each.parent
    return found[::-1]
