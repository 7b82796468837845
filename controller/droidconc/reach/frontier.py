"""Collider within `auto`: once exploring stalls, it builds sequences for the arms that the walk keeps missing.

Its summaries are those of the walk's own events. No state is assumed, so all that it runs is genuine.
"""

import gc
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.step import Step
from droidconc.reach.flow import Flow
from droidconc.reach.locations import branch_target
from droidconc.reach.model import Model
from droidconc.reach.pursuit import Pursuer, Pursuit
from droidconc.reach.recorder import Recorder
from droidconc.reach.solving import Solving
from droidconc.reach.summary import Arms
from droidconc.reach.terms import is_location
from droidconc.results.run import Run
from droidconc.runner.budget import RESTART_COST

_MAX_SUMMARIES = 2000  # The model is then learnt anew, which bounds its memory.
_STALL = 60  # Events without a new branch.
_SHARE = 0.04  # Of the budget spent so far, for sequences that gain nothing.
_ITERATIONS_PER_EVENT = 0.5  # It bounds the time spent searching, in a way that is the same on any machine.
_SECONDS_PER_EVENT = 0.002  # Of the controller's processor time, for when those iterations wait for the solver.
_SOLVER_MS = 250
_GRACE_SECONDS = 0.3  # By which a search that has begun may overdraw that.


class _OverdrawnError(Exception):
    pass


class Frontier:
    """A Planner, for one walk."""

    def __init__(self, walk: Walk, arms: Arms, check: Callable[[], None]) -> None:
        """`check` raises once the budget is spent."""
        self._walk = walk
        self._arms = arms
        self._check = check
        self._covered: set[str] = set()
        self._cost = self._progress = self._wasted = self._iterations = 0
        self._seconds = self._deadline = 0.0
        self.spent = self.gained = 0  # In events, and in branches.
        self._start_afresh()

    def hear(self) -> None:
        if not len(self._walk.path) and len(self._recorder.model.summaries) > _MAX_SUMMARIES:
            self._start_afresh()
            gc.collect()  # The old model hangs in cycles, which the collector seldom gets to by itself.
        self._recorder.hear(self._walk)

    def attempt(self) -> bool:
        if self._cost - self._progress < _STALL or self._wasted > _SHARE * self._cost:
            return False
        cost, covered = self._cost, len(self._covered)
        for pursuit in self._open():
            if self._cost > cost or self._iterations > _ITERATIONS_PER_EVENT * cost:
                break
            if self._seconds > _SECONDS_PER_EVENT * cost:
                break
            started = time.thread_time()
            self._deadline = started + _SECONDS_PER_EVENT * cost - self._seconds + _GRACE_SECONDS
            self._iterations -= pursuit.effort.iterations
            with suppress(_OverdrawnError):
                self._pursuer.pursue(pursuit)
            self._iterations += pursuit.effort.iterations + 1
            self._seconds += time.thread_time() - started
        self.spent += self._cost - cost
        self.gained += len(self._covered) - covered
        if len(self._covered) == covered:
            self._wasted += self._cost - cost
        if self._cost == cost:
            self._progress = cost - _STALL // 2
        return self._cost > cost

    def _check_time(self) -> None:
        self._check()
        if time.thread_time() > self._deadline:
            raise _OverdrawnError

    def _start_afresh(self) -> None:
        self._recorder = Recorder(Model(), self._observe)
        self._pursuer = Pursuer(self._recorder, self._walk, self._arms, self._check_time, solving=Solving(_SOLVER_MS))
        self._pursuits: dict[str, Pursuit] = {}
        self._read = 0  # How many summaries have given their targets.

    def _open(self) -> list[Pursuit]:
        """For the missed arms that depend on what earlier events left; the least tried first."""
        summaries = self._recorder.model.summaries
        for flip in (flip for summary in summaries[self._read :] for flip in summary.flips(self._arms)):
            site, _, arm = flip.branch.rpartition(":")
            if arm in self._arms.get(site, ()) and any(map(is_location, flip.condition.variables)):
                self._pursuits.setdefault(flip.branch, Pursuit(branch_target(flip.branch)))
        self._read = len(summaries)
        missed = (pursuit for branch, pursuit in self._pursuits.items() if branch not in self._covered)
        return sorted(missed, key=lambda each: each.searches)

    def _observe(self, events: Sequence[Event], step: Step) -> None:
        self._cost += 1 if events else RESTART_COST
        if not step.branches <= self._covered:
            self._covered |= step.branches
            self._progress = self._cost


def frontier_for(run: Run, walk: Walk) -> Frontier:
    """It also adds its figures to the run's summary."""
    frontier, details = Frontier(walk, Flow(run.app.scope).arms, run.budget.check), run.details
    run.details = lambda: {**details(), "frontier": {"cost": frontier.spent, "branches": frontier.gained}}
    return frontier
