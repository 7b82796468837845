"""Minimises a run's traces once its search has ended. None of this counts in the run's budget."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from droidconc.minimize.goals import Goal
from droidconc.minimize.quick import shorten
from droidconc.results.folder import RunFolder
from droidconc.results.trace import Trace, save_trace
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import RESTART_COST, Budget, BudgetSpentError

SHORT_TEST = 8  # A test of so few events is left as it is.
# In the units of --events.
_CRASH_COST = 20_000
_TEST_RUNS = 12  # Of the test's own length.
_LEAST_FOR_TESTS = 1500
_SHARE_FOR_TESTS = 0.25  # Of what the search spent.
_LEAST_SECONDS, _MOST_SECONDS = 10, 25


@dataclass
class Finding:
    entry: dict[str, Any]  # As the summary lists it.
    trace: Trace
    goal: Goal  # All that the run relies on this trace for.
    is_urgent: bool = False  # A crash, or a target that the user named.


class Shortening:
    def __init__(self, app: AppRunner, folder: RunFolder, search: Budget, add_test: Callable[[Trace, Goal], object]):
        self._app = app
        self._folder = folder
        self._search = search
        self._add_test = add_test
        # A run with a time limit should end soon after it.
        seconds = min(max(search.max_seconds / 5, _LEAST_SECONDS), _MOST_SECONDS)
        self._clock = Budget(seconds if search.max_seconds < math.inf else math.inf, restarts=1)
        self._left = max(_LEAST_FOR_TESTS, _SHARE_FOR_TESTS * search.cost)

    def perform(self, findings: Sequence[Finding]) -> None:
        """`findings` grows when a crash's trace loses branches that no test covers."""
        self._app.each(self._urgent, [each for each in findings if each.is_urgent and each.trace.events])
        if not self._search.interrupted:
            long = [each for each in findings if not each.is_urgent and len(each.trace.events) > SHORT_TEST]
            # Those that are there for least shrink most.
            self._app.each(self._test, sorted(long, key=lambda each: len(each.goal.branches)))

    def _urgent(self, finding: Finding) -> None:
        whole = finding.goal
        self._shorten(finding, Goal(whole.crash) if whole.crash else whole, Budget(max_cost=_CRASH_COST))

    def _test(self, finding: Finding) -> None:
        allowance = Budget(max_cost=min(self._left, _TEST_RUNS * (RESTART_COST + len(finding.trace.events))))
        self._shorten(finding, finding.goal, allowance, self._check_interrupt)
        self._left -= allowance.cost

    def _check_interrupt(self) -> None:
        if self._search.interrupted:
            raise BudgetSpentError("interrupted")

    def _shorten(
        self, finding: Finding, goal: Goal, allowance: Budget, stop: Callable[[], None] = lambda: None
    ) -> None:
        def check() -> None:
            self._clock.check()
            stop()

        original = finding.trace
        if (result := shorten(self._app, original.events, goal, allowance, check)) is None:
            return
        events, steps = result
        lost = finding.goal.after(*steps)
        kept = tuple(branch for branch in original.branches if branch not in lost.branches)
        finding.trace = replace(original, events=events, branches=kept, crash=original.crash and steps[-1].crash)
        save_trace(self._folder.path / finding.entry["trace"], finding.trace)
        finding.entry |= {"length": len(events), "original_length": len(original.events)}
        if not lost.is_empty:
            self._add_test(replace(original, branches=tuple(sorted(lost.branches)), crash=None), lost)
