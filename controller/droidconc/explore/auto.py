"""The default strategy: it maps the UI, flips branches as it goes, and spends events where they promise most."""

from collections import Counter
from collections.abc import Callable, Collection
from copy import copy
from random import Random

from droidconc.explore.actions import Action, Family
from droidconc.explore.choices import Choices
from droidconc.explore.flips import Flips
from droidconc.explore.path import Path
from droidconc.explore.prospects import NEW, Prospects
from droidconc.explore.uimodel import Route, State
from droidconc.explore.values import vary
from droidconc.explore.walk import Walk
from droidconc.runner.budget import RESTART_COST
from droidconc.runner.protocol import Runner
from droidconc.solver.solver import Solver

_LONGEST_ROUTE = 12
_FLIP_CHANCES = (0.25, 0.04)  # Per event, for each rank of flip.
_PATIENCE = 4000  # It stops after this many events without a new branch, or as many as it took to get the last.


class Auto:
    def __init__(
        self,
        runner: Runner,
        choices: Choices,
        branches: Collection[str],
        chance: Random,
        observe: Callable[[Path], None],
    ) -> None:
        self._observe = observe
        self._chance = chance
        self._total = len(branches)
        self.solver = Solver(timeout_ms=500)
        self.walk = Walk(runner, choices, "state", self._learn)
        self.prospects = Prospects(branches)
        self.flips = Flips(self.solver)
        self._known: set[Action | Family] = set()
        self._misses: Counter[Action] = Counter()  # How often a route to each has failed.
        self._events = self._progress = 0

    def twin(self, chance: Random) -> "Auto":
        """A further lane of the same search: it has a walk of its own, and shares all that is learnt."""
        twin = copy(self)
        twin._chance, twin.walk = chance, self.walk.twin(twin._learn)
        return twin

    def search(self) -> None:
        walk = self.walk
        while True:
            walk.restart()
            if walk.is_over:
                return
            while not walk.is_over and self._advance():
                if self._events - self._progress > max(_PATIENCE, self._progress):
                    return

    def _advance(self) -> bool:
        """Does the most promising thing. False if that is to restart."""
        walk = self.walk
        worth, action, route = self._best(walk.state, 0, 0)
        rank = self.flips.next_rank()
        if rank is not None and _FLIP_CHANCES[rank] >= worth:
            self.flips.attempt(walk)
        elif len(walk.path) and self._best(walk.home, RESTART_COST, worth)[0] > worth:
            return False
        elif action is not None and (not route or walk.go_to(action, _LONGEST_ROUTE)):
            is_new = self.prospects.reason(action, None) == NEW
            walk.take(action, None if is_new else vary(walk.offered[action], self._chance))
        elif action is not None:
            self._misses[action] += 1
        return action is not None

    def _best(self, start: State, cost: int, floor: float) -> tuple[float, Action | None, Route]:
        """The action with the best chance for each event spent, where getting to `start` costs `cost`."""
        walk = self.walk
        best: tuple[float, Action | None, Route] = (floor, None, ())
        rated: set[Action] = set()
        for state, route in walk.model.routes(start):
            # The walk stays for more once it has come, so a route's cost is shared.
            discount = 1 / (1 + (cost + len(route)) / 3)
            if discount <= best[0] or len(route) > _LONGEST_ROUTE:
                break
            here = not route and not cost
            for action in state.actions:
                if action in rated:
                    continue
                rated.add(action)
                worth = discount * self.prospects.chance(action, walk.path.step.screen.content if here else None)
                worth *= (1 + self._chance.random() / 5) / (1 if here else 4 ** self._misses[action])
                worth *= self._bias(action, state)
                if worth > best[0]:
                    best = worth, action, route
        return best

    def _bias(self, action: Action, state: State) -> float:
        if self.walk.model.ends_run(action):
            return 1 / RESTART_COST
        if action.family.kind == "back":  # It is the way out, so it comes last; from the first screen it ends the run.
            return 0.02 if (action.family.activity, action.window) == _place(self.walk.home) else 0.3
        return 1

    def _learn(self, path: Path) -> None:
        walk = self.walk
        self._observe(path)
        covered = self.prospects.cover(path)
        new = [action for action in walk.offered if action not in self._known]
        found = 0.7 if any(action.family not in self._known for action in new) else 0.15 if new else 0
        self._known.update(new, (action.family for action in new))
        if not len(path):
            return
        self._events += 1
        if covered:
            self._progress = self._events
        self.prospects.learn(walk.taken[-1], path, 1 if covered else found)
        self.flips.observe(path, walk.taken)


def _place(state: State) -> tuple[str, str]:
    return state.actions[0].family.activity, state.actions[0].window
