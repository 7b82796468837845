"""Branches on inputs whose other side has not been seen, and how to get back to each with solved inputs."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
_UNSOLVED = 10  # The same for those that the solver turns down, which cost no events.
_ITERATIONS = 24  # Of a loop, whose branches count apart: a code is checked a character at a time.
_VALUES = 24  # Of an index or a switch.
_LONGEST_ROUTE = 8
# A flip is for an arm that nothing has taken, for one that needs a restart, or for a new way round a loop or index.
_NEW_ARM, _AFRESH, _NEW_WAY = range(3)
_WORTHS = (0.25, 0.04, 0.03)  # The chance of a new branch, for each event spent.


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
        self._unsolved: Counter[tuple[str, int]] = Counter()
        self._hopeless: set[tuple[str, int, int, int]] = set()  # The shapes of the problems that had no solution.
        self._restarted: set[tuple[str, int]] = set()

    def observe(self, path: Path, actions: Sequence[Action]) -> None:
        self._arms.update(decision[:2] for decision in path.step.decisions)
        self._arms.update((site, arm) for site, _, arm in (branch.rpartition(":") for branch in path.step.branches))
        visits: Counter[str] = Counter()
        for depth, (site, arm, condition) in enumerate(path.decisions):
            visits[site] += 1
            key = site, visits[site]
            self._seen.setdefault(key, {})[arm] = condition
            if key not in self._queued and visits[site] <= _ITERATIONS and self._is_open(*key, arm):
                flip = self._flip(path, actions, depth, visits[site])
                if _shape(flip) not in self._hopeless:
                    self._queued.add(key)
                    heapq.heappush(self._queue, flip)

    def attempt(self, walk: Walk, floor: float) -> bool:
        """Solves the best flip and goes through its waypoints, if it is worth more than `floor`."""
        while self._queue and not self._is_open(self._queue[0].site, self._queue[0].visit, self._queue[0].arm):
            self._pop()
        if not self._queue or _WORTHS[self._queue[0].rank[0]] < floor:
            return False
        flip = self._pop()
        key = flip.site, flip.visit
        known = set(self._seen[key])
        model = self._solver.solve(flip.holding, [negate(flip.condition), *self._other_arms(flip)], flip.inputs)
        if model is None:
            self._unsolved[key] += 1
            self._hopeless.add(_shape(flip))
            return True
        if flip.rank[0] == _AFRESH:
            walk.restart()
        inputs = flip.inputs | model
        for action, event, position in flip.waypoints:
            if walk.is_over or not walk.go_to(action, _LONGEST_ROUTE):
                break
            walk.take(action, with_inputs(event, position, inputs).adapted(walk.path.step.screen))
        if self._seen[key].keys() == known:
            self._attempts[key] += 1
            # What the first run left behind, such as the items of a list, may have been in the way.
            if flip.rank[0] == _NEW_ARM and len(flip.waypoints) > 2 and key not in self._restarted:
                self._restarted.add(key)
                self._attempts[key] -= 1
                heapq.heappush(self._queue, replace(flip, rank=(_AFRESH, flip.rank[1])))
        return True

    def _pop(self) -> Flip:
        flip = heapq.heappop(self._queue)
        self._queued.discard((flip.site, flip.visit))
        return flip

    def _is_open(self, site: str, visit: int, arm: str) -> bool:
        arms = self._seen[site, visit]
        if self._attempts[site, visit] >= _ATTEMPTS or self._unsolved[site, visit] >= _UNSOLVED:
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
        rank = (
            _NEW_ARM if is_new else _NEW_WAY,
            -next(self._serial),
        )  # The latest first, as the walk is still near it.
        return Flip(rank, site, visit, arm, condition, holding, inputs, waypoints)


def _shape(flip: Flip) -> tuple[str, int, int, int]:
    """The same problem comes back with its inputs under other names."""
    return flip.site, len(flip.condition.variables), flip.condition.depth, len(flip.holding)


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
