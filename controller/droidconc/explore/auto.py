"""The default strategy: it maps the UI, flips branches as it goes, and spends events where they promise most."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from copy import copy
from random import Random
from typing import NamedTuple, Protocol

from droidconc.explore.actions import Action, kin_of
from droidconc.explore.choices import Choices
from droidconc.explore.experience import Experience
from droidconc.explore.flips import Flips
from droidconc.explore.forecast import Forecast, Forecaster
from droidconc.explore.forms import Forms
from droidconc.explore.path import Path
from droidconc.explore.prospects import Motive, Prospects, Reason
from droidconc.explore.territories import Territories
from droidconc.explore.uimodel import State
from droidconc.explore.values import vary
from droidconc.explore.walk import Walk
from droidconc.model.event import ANYWHERE, Event
from droidconc.model.place import Place
from droidconc.runner.budget import RESTART_COST
from droidconc.runner.protocol import Runner
from droidconc.solver.solver import Solver

_LONGEST_ROUTE = 14
# These make and unmake whole activities, so that nearly every forecast promises something of them.
_UPHEAVALS = ("rotate", "home", "back", "start", "link")
_SIDEWAYS = Event.of("rotate", degrees=90)
_UPRIGHT = 0.2  # What turning the device back is worth: most routes were learnt upright.
_RESTART_CHECKS = 0.1  # How often it weighs a restart, which means rating every action again.
_PATIENCE = 4000  # It stops after this many events without a new branch, or as many as it took to get the last.


class Planner(Protocol):
    """Follows the walk, and now and then takes it over."""

    def hear(self) -> None:
        """Is called after the launch and after each event."""

    def attempt(self) -> bool:
        """True if it moved the walk."""


class _Aim(NamedTuple):
    action: Action
    reason: Reason
    forecast: Forecast | None
    worth: float  # The chance of a new branch, for each event spent.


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
        self.solver = Solver(timeout_ms=500)
        self.prospects = Prospects(branches)
        self.flips = Flips(self.solver)
        self.walk = Walk(runner, choices, "state", self._learn, self._prepare)
        self.planner: Planner | None = None
        self._forms = Forms(self.prospects.role)
        self._territories = Territories(branches)
        self._experience = Experience(self.prospects.is_open)
        self._forecast = Forecaster(self._experience)
        self._misses: Counter[Hashable] = Counter()  # The routes to each action, and to its kin, that have failed.
        self._futile: Counter[Action] = Counter()  # How often each was chosen since it last got anywhere.
        self._aim: _Aim | None = None  # That of the event under way, unless it only leads to another.
        self._is_half_filled = False  # Whether the last event got further than before, but found a field blank.
        self._place: Place | None = None  # That of the last Step.
        self._events = self._progress = 0

    def twin(self, chance: Random) -> Auto:
        """A further lane of the same search: it has a walk of its own, and shares all that is learnt."""
        twin = copy(self)
        twin._chance, twin.walk = chance, self.walk.twin(twin._learn, twin._prepare)
        twin._forecast, twin.planner = Forecaster(self._experience), None
        return twin

    def search(self) -> None:
        walk = self.walk
        while True:
            walk.restart()
            if walk.is_over and walk.mode != "off":  # It may be the shadowing that keeps the app from starting.
                walk.mode = "off"
                continue
            if walk.is_over:
                return
            while not walk.is_over and self._advance():
                if self._events - self._progress > max(_PATIENCE, self._progress):
                    return

    def _advance(self) -> bool:
        """Does the most promising thing. False if that is to restart."""
        walk = self.walk
        if self._is_half_filled:
            self._is_half_filled, button = False, walk.taken[-1]
            if walk.prepare(button, ()) and walk.taken[-1] != button:
                walk.take(button)
            return True
        if self.planner and self.planner.attempt():
            return True
        aim = self._best(walk.stack, 0, 0)
        if self.flips.attempt(walk, aim.worth if aim else 0):
            return True
        if aim is None:
            return False
        may_restart = len(walk.path) and self._chance.random() < _RESTART_CHECKS
        if may_restart and self._best([walk.home], RESTART_COST, aim.worth):
            return False
        action = aim.action
        if walk.go_to(action, _LONGEST_ROUTE):
            self._forms.fill(walk, action, self._chance, ())
        if action in walk.offered:
            self._aim = aim
            walk.take(action, None if aim.reason is Motive.NEW else vary(walk.offered[action], self._chance))
        else:
            self._misses.update([action, kin_of(action)])
        return True

    def _prepare(self, action: Action, spared: Collection[Action]) -> None:
        self._forms.fill(self.walk, action, None, spared)

    def _best(self, stack: list[State], cost: int, floor: float) -> _Aim | None:
        """Getting to the top of `stack` costs `cost`, and nothing worth less than `floor` is of interest."""
        walk = self.walk
        best = None
        rated: set[Action] = set()
        for state, route in walk.model.routes(stack):
            # The walk stays for more once it has come, so a route's cost is shared.
            discount = 1 / (1 + (cost + len(route)) / 2)
            if discount <= floor or len(route) > _LONGEST_ROUTE:
                break
            content = walk.path.step.screen.content if not route and not cost else None
            wealth = self._territories.wealth(state.place)
            for action in state.actions:
                if action not in rated:
                    rated.add(action)
                    forecast = None if cost else self._forecast(action)
                    reason = self.prospects.reason(action, content, forecast)
                    ticks = self.prospects.ticks.get(action, ()) if reason is Motive.NEW else ()
                    if ticks and any(map(self._experience.is_awaited, ticks)):
                        reason = Motive.AWAITED
                    worth = discount * self._worth(action, reason, forecast, wealth, is_here=content is not None)
                    if worth > floor:
                        floor, best = worth, _Aim(action, reason, forecast, worth)
        return best

    def _worth(
        self, action: Action, reason: Reason, forecast: Forecast | None, wealth: float, *, is_here: bool
    ) -> float:
        walk = self.walk
        if forecast and self.prospects.role(action) == "field":  # The field's own event does the same, symbolically.
            forecast, reason = None, Motive.AGAIN
        worth = self.prospects.chance(action, reason, forecast, 1 if action.family.kind in ANYWHERE else wealth) * (
            1 + self._chance.random() / 5
        )
        if action.family.kind in _UPHEAVALS and reason is not Motive.NEW:
            worth = min(worth, 0.7 / (1 + self._futile.get(action, 0)) ** 2)
        elif not (forecast and forecast.site) and reason is not Motive.UNFOLDING:  # Those have budgets of their own.
            worth = min(worth, 2 / (1 + self._futile.get(action, 0)) ** 2)
        if not is_here:
            worth /= 3 ** (self._misses.get(action, 0) + self._misses.get(kin_of(action), 0) / 2)
        elif action.family.kind == "rotate" and walk.taken and walk.path.events[-1] == _SIDEWAYS:
            worth = max(worth, _UPRIGHT) if walk.offered[action].event != _SIDEWAYS else worth
        leaves = is_here and action.family.kind == "back" and len(walk.stack) == 1
        return worth / RESTART_COST if leaves or walk.model.ends_run(action) else worth

    def _learn(self, path: Path) -> None:
        walk, step = self.walk, path.step
        self._observe(path)
        if self.planner:
            self.planner.hear()
        aim, self._aim = self._aim, None
        action = walk.taken[-1] if len(path) else None
        covered = self.prospects.cover(action, path)
        self._territories.cover(covered)
        self._territories.observe(self._place if action else None, walk.state.place, step)
        self._place = walk.state.place
        found = self.prospects.meet(walk.offered, action, step)
        self._forecast.observe(action, path)
        self._is_half_filled = bool(action and covered and self._forms.wants_more(walk))
        if action is None or path.parent is None:
            return
        self._events += 1
        is_nearer = bool(aim and aim.forecast and self._forecast.settle(aim.forecast, step))
        if is_nearer and aim and aim.forecast and not aim.forecast.repeats:
            self.prospects.encourage()
        if covered:
            self._progress = self._events
        if covered or is_nearer:
            self._futile.pop(action, None)
        elif aim:
            self._futile[action] += 1
        self._misses.pop(action, None)
        self._misses[kin_of(action)] //= 2
        # What was expected from afar is what has to answer for the result.
        reason = aim.reason if aim else self.prospects.reason(action, path.parent.step.screen.content, None)
        self.prospects.learn(action, path, reason, max(_gain(len(covered)), is_nearer / 2, found))
        self._forms.observe(path, walk.taken, led_on=action not in walk.offered and not step.ends_run)
        self.flips.observe(path, walk.taken)


def _gain(branches: int) -> float:
    """Where there were many, there are more."""
    return min(0.6 + math.log2(branches) / 3, 2) if branches else 0
