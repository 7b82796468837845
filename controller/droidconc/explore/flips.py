"""Branches on inputs whose other side has not been seen, and how to get back to each with solved inputs."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

from droidconc.explore.actions import Action
from droidconc.explore.path import Path, with_inputs
from droidconc.explore.slices import carriers, is_ticked_as, with_setters
from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Model, apply, negate, substitute
from droidconc.model.step import OTHER_ARM
from droidconc.solver.solver import Solver

_ATTEMPTS = 3  # At one arm, each from another run.
_UNSOLVED = 12  # At one site, that the solver turns down. They cost time, but no events.
_TIMEOUT_WEIGHT = 3  # How many more of those one counts as if the solver gave up.
# The seconds that the solver may spend on finding nothing, so that it never holds the walk up for long.
_WASTE_AT_FIRST, _WASTE_PER_EVENT = 3, 0.002
_REPEATS = 3  # How often the events that feed an unsolvable branch are doubled.
_PREMISES_TRIED = 12
_ITERATIONS = 24  # Of a loop, whose branches count apart: a code is checked a character at a time.
_VALUES = 24  # Of an index or a switch.
_LONGEST_ROUTE = 8
_LIFETIME = 800  # In events. A flip holds on to its whole path, so an old one is dropped until it is met again.


class Tactic(IntEnum):
    """The best first."""

    SOLVE = 0  # For an arm that nothing has taken.
    RELAX = 1  # It had no solution, so the decisions of earlier events that stand in its way are let go.
    REPEAT = 2  # Or more of the events that fed it may help, as with a sum over a list.
    AFRESH = 3  # The solution failed, perhaps because of what earlier events left behind.
    VARY = 4  # Only for a new way round a loop, or a new index.


_WORTHS = (0.25, 0.08, 0.04, 0.03, 0.02)  # For each tactic, the chance of a new branch for each event spent.
_USUAL_EFFORT = 6  # The events for which those hold.
_FROM_AFAR = 0.5  # What is left of them if the walk has gone on to another activity.
_CROSSING = 3  # The events that it takes to get to another activity.


@dataclass
class Flip:
    tactic: Tactic
    age: tuple[int, int]  # The latest comes first, as the walk is still near it.
    path: Path
    actions: Sequence[Action]
    depth: int  # Among the decisions of the path's last event.
    key: tuple[str, int]  # The site, and which visit to it in that event.
    effort: int = 0  # A guess at the events that it takes, once it has been looked at.

    def __lt__(self, other: Flip) -> bool:
        return (-self.promise, self.age) < (-other.promise, other.age)

    @property
    def promise(self) -> float:
        return _WORTHS[self.tactic] * _USUAL_EFFORT / max(self.effort, _USUAL_EFFORT)

    @property
    def shape(self) -> tuple[object, ...]:
        """The same problem comes back with its inputs under other names."""
        condition = self.path.decisions[self.depth].condition
        return self.key, self.depth, len(condition.variables), condition.depth, self.actions[-1]


class Flips:
    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._queue: list[Flip] = []
        self._events = 0
        self._seen: dict[tuple[str, int], dict[str, Expr]] = {}  # The arms of each visit to each site.
        self._arms: set[tuple[str, str]] = set()
        self._queued: set[tuple[str, int]] = set()
        self._attempts: Counter[tuple[str, int]] = Counter()
        self._unsolved: Counter[str] = Counter()
        self._hopeless: set[object] = set()  # The shapes that had no solution.
        self._tries: Counter[Tactic] = Counter()
        self._hits: Counter[Tactic] = Counter()
        self._uses: Counter[tuple[str, Tactic]] = Counter()

    def observe(self, path: Path, actions: Sequence[Action]) -> None:
        self._events += 1
        if self._events % _LIFETIME == 0:
            self._queue = sorted(flip for flip in self._queue if -flip.age[0] > self._events - _LIFETIME)
            self._queued = {flip.key for flip in self._queue}
        self._arms.update(decision[:2] for decision in path.step.decisions)
        self._arms.update((site, arm) for site, _, arm in (branch.rpartition(":") for branch in path.step.branches))
        visits: Counter[str] = Counter()
        for depth, (site, arm, condition) in enumerate(path.decisions):
            visits[site] += 1
            key = site, visits[site]
            self._seen.setdefault(key, {})[arm] = condition
            if key not in self._queued and visits[site] <= _ITERATIONS and self._is_open(key, arm):
                is_new = (site, OTHER_ARM.get(arm, "")) not in self._arms and not site.endswith("!pin")
                flip = Flip(
                    Tactic.SOLVE if is_new else Tactic.VARY, (-self._events, -depth), path, (*actions,), depth, key
                )
                if flip.shape not in self._hopeless:
                    self._queued.add(key)
                    heapq.heappush(self._queue, flip)

    def attempt(self, walk: Walk, floor: float) -> bool:
        """Works on the best flip, if it is worth more than `floor`."""
        if not self._queue or self._worth(self._queue[0], walk) < floor:
            return False
        if self._solver.wasted > _WASTE_AT_FIRST + _WASTE_PER_EVENT * self._events:
            return False
        flip = heapq.heappop(self._queue)
        path, key = flip.path, flip.key
        self._queued.discard(key)
        if not self._is_open(key, path.decisions[flip.depth].arm):
            return True
        own = [decision.condition for decision in path.decisions[: flip.depth + 1]]
        chosen = carriers(path, frozenset().union(*(each.variables for each in own)))
        waypoints = with_setters(path, chosen)
        if not self._attempts[key] and flip.tactic is not Tactic.AFRESH:  # What other activities set may still hold.
            near = {each.step.activity for each in chosen} | {flip.actions[-1].family.activity}
            waypoints = [each for each in waypoints if each.step.activity in near]
        if not flip.effort and (effort := _effort(waypoints)) > _USUAL_EFFORT:
            self._queued.add(key)
            heapq.heappush(self._queue, replace(flip, effort=effort))
            return True
        self._tries[flip.tactic] += 1
        timeouts, arms = self._solver.timeouts, len(self._arms)
        if flip.tactic is Tactic.REPEAT:
            self._go_through(walk, flip, [*chosen[:-1], *chosen], {})
        elif (model := self._solve(flip, chosen)) is not None:
            known = set(self._seen[key])
            # Events that were repeated have piled something up, which would add to the solution.
            is_piled = len({flip.actions[len(each) - 1] for each in chosen}) < len(chosen)
            is_retry = flip.tactic is Tactic.RELAX and self._uses[key[0], Tactic.RELAX] == _REPEATS
            is_retry |= flip.tactic is Tactic.SOLVE and is_piled and self._attempts[key] > 0
            if flip.tactic is Tactic.AFRESH or is_retry:
                walk.restart()
            self._go_through(walk, flip, waypoints, model)
            if flip.tactic is Tactic.SOLVE and self._seen[key].keys() == known:
                self._mend(walk, flip)
            is_missed = self._seen[key].keys() == known
            self._hits[flip.tactic] += len(self._arms) > arms
            self._attempts[key] += is_missed and flip.tactic is not Tactic.RELAX
            if is_missed and flip.tactic is Tactic.SOLVE and len(chosen) > 2 and self._attempts[key] > 1:
                self._retry(flip, Tactic.AFRESH, 1)
            if is_missed and flip.tactic is Tactic.RELAX and "!" in key[0]:  # A crash is worth another try.
                self._retry(flip, Tactic.RELAX, _REPEATS)
        elif flip.tactic is not Tactic.RELAX:
            self._unsolved[key[0]] += 1 + _TIMEOUT_WEIGHT * (self._solver.timeouts > timeouts)
            self._hopeless.add(flip.shape)
            if flip.tactic is Tactic.SOLVE and len(chosen) > 1:
                self._retry(flip, Tactic.RELAX, _REPEATS)
            if flip.tactic is Tactic.SOLVE and len(chosen) > 2 and "!" not in key[0]:
                self._retry(flip, Tactic.REPEAT, _REPEATS)
        return True

    def _worth(self, flip: Flip, walk: Walk) -> float:
        luck = min(1, (2 * self._hits[flip.tactic] + 10) / (self._tries[flip.tactic] + 10))
        is_near = walk.path.step.activity in (flip.actions[-1].family.activity, flip.path.step.activity)
        return flip.promise * luck * (1 if is_near else _FROM_AFAR)

    def _solve(self, flip: Flip, chosen: Sequence[Path], extra: Sequence[Expr] = ()) -> Model | None:
        path = flip.path
        *own, last = (decision.condition for decision in path.decisions[: flip.depth + 1])
        goals = [negate(last), *self._other_arms(flip), *extra]
        holding = [*(each.domain for each in chosen), *own]
        premises = [decision.condition for each in chosen[:-1] for decision in each.decisions]
        if flip.tactic is not Tactic.RELAX:
            model = self._solver.solve([*holding, *premises], goals, path.inputs)
            rounds = Counter(decision.site for decision in path.decisions[: flip.depth])
            looped = {each.condition for each in path.decisions[: flip.depth] if rounds[each.site] > 1}
            if model is None and looped and flip.tactic is Tactic.SOLVE and "!" not in flip.key[0]:
                # A loop pins the length of a text, and another input need not go round it in the same way.
                kept = [each for each in (*holding, *premises) if each not in looped]
                model = self._solver.solve(kept, goals, path.inputs)
            return model
        timeouts = self._solver.timeouts
        model = self._solver.solve(holding, goals, path.inputs)
        # The earlier a decision, the likelier that it is a check which any input has to pass.
        for premise in [each for each in dict.fromkeys(premises) if each.variables & last.variables][:_PREMISES_TRIED]:
            if model is None or self._solver.timeouts > timeouts:
                break
            if (stricter := self._solver.solve([*holding, premise], goals, path.inputs)) is not None:
                holding, model = [*holding, premise], stricter
        return model

    def _mend(self, walk: Walk, flip: Flip) -> None:
        """Where the last event ended at an earlier test, such as a check sum, solves that to pass as it did."""
        path, depth = walk.path, len(walk.path.decisions) - 1
        passed = {site: arm for site, arm, _ in flip.path.decisions[: flip.depth]}
        if depth < 0 or passed.get(path.decisions[depth].site, "") != OTHER_ARM.get(path.decisions[depth].arm):
            return
        astray = replace(flip, path=path, actions=(*walk.taken,), depth=depth)
        chosen = carriers(path, frozenset().union(*(each.condition.variables for each in path.decisions)))
        # The inputs have new names, and those of the flip's goal are matched to them by their order.
        goal = negate(flip.path.decisions[flip.depth].condition)
        names = [sorted(each.variables, key=repr) for each in (goal, path.decisions[depth].condition)]
        is_alike = [each.sort for each in names[0]] == [each.sort for each in names[1]]
        extra = [substitute(goal, dict(zip(*names, strict=True)))] if is_alike else []
        if (model := self._solve(astray, chosen, extra)) is not None:
            self._go_through(walk, astray, with_setters(path, chosen), model)

    def _go_through(self, walk: Walk, flip: Flip, waypoints: Sequence[Path], model: Model) -> None:
        """Fires these events of the flip's path again, from wherever the walk is."""
        actions = [flip.actions[len(each) - 1] for each in waypoints]
        inputs = {**flip.path.inputs, **model}
        for waypoint, action in zip(waypoints, actions, strict=True):
            if waypoint is not waypoints[-1] and is_ticked_as(walk.path, waypoint):
                continue
            if not walk.is_over and walk.go_to(action, _LONGEST_ROUTE, actions) and walk.prepare(action, actions):
                event = with_inputs(waypoint.events[-1], len(waypoint), inputs)
                # What is repeated has to be typed anew, to be an input of its own.
                is_needed = waypoint is waypoints[-1] or waypoint.decisions or actions.count(action) > 1
                if is_needed or not _is_typed_already(event, walk):
                    walk.take(action, event.adapted(walk.path.step.screen))
            elif waypoint.decisions or waypoint.events[-1].kind == "text":
                break

    def _retry(self, flip: Flip, tactic: Tactic, limit: int) -> None:
        self._uses[flip.key[0], tactic] += 1
        if self._uses[flip.key[0], tactic] <= limit:
            heapq.heappush(self._queue, replace(flip, tactic=tactic))

    def _is_open(self, key: tuple[str, int], arm: str) -> bool:
        if self._attempts[key] >= _ATTEMPTS or self._unsolved[key[0]] >= _UNSOLVED:
            return False
        return OTHER_ARM[arm] not in self._seen[key] if arm in OTHER_ARM else len(self._seen[key]) < _VALUES

    def _other_arms(self, flip: Flip) -> list[Expr]:
        """Rules out the values that a switch or an index has already had."""
        _, arm, condition = flip.path.decisions[flip.depth]
        if arm in OTHER_ARM:
            return []
        subject = condition.args[0] if condition.op == "eq" else condition.args[0].args[0]
        values = (each.args[1] for each in self._seen[flip.key].values() if each.op == "eq")
        return [apply("ne", "Z", subject, value) for value in values]


def _effort(waypoints: Sequence[Path]) -> int:
    return len(waypoints) + _CROSSING * sum(a.step.activity != b.step.activity for a, b in pairwise(waypoints))


def _is_typed_already(event: Event, walk: Walk) -> bool:
    """Whether the field holds the event's text, as an input that can still be solved for."""
    field = event.widget.find(walk.path.step.screen) if event.kind == "text" and event.widget else None
    return bool(field and field.text == dict(event.parameters)["text"] and f"widget.{field.id}.text" in walk.path.store)
