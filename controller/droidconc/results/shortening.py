"""Minimises a run's traces. This counts in the run's --time, but not in its --events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.model.step import Step
from droidconc.results.folder import RunFolder
from droidconc.results.trace import Trace, save_trace
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import RESTART_COST, Budget, BudgetSpentError

_Events = tuple[Event, ...]
# Gives a simpler sequence that reaches the goal, with its Steps. It stops when the budget is spent or the check raises.
Shortener = Callable[[AppRunner, _Events, Goal, Budget, Callable[[], None]], tuple[_Events, list[Step]] | None]

SHORT_TEST = 8  # A test of so few events is left as it is.
# In the units of --events.
_CRASH_COST = 20_000
_TEST_RUNS = 12  # Of the test's own length.
_LEAST_FOR_TESTS = 1500
_SHARE_FOR_TESTS = 0.25  # Of what the search spent.
# Of --time: what crashes may take from the search, and what may follow it.
_SHARE_OF_TIME, _OVERTIME = 0.25, 0.04
_LEAST_OVERTIME = 5  # In seconds.


@dataclass
class Finding:
    entry: dict[str, Any]  # As the summary lists it.
    trace: Trace
    goal: Goal  # All that the run relies on this trace for.
    is_urgent: bool = False  # A crash, or a target that the user named.
    is_taken: bool = False  # It is being minimised, or has been.


class Shortening:
    def __init__(
        self,
        app: AppRunner,
        folder: RunFolder,
        search: Budget,
        add_test: Callable[[Trace, Goal], object],
        shortener: Shortener,
    ) -> None:
        self._shortener = shortener
        self._app = app
        self._folder = folder
        self._search = search
        self._add_test = add_test
        self._seconds = 0.0  # Taken from the search.
        self._left = 0.0  # What tests may still cost.

    def during(self, findings: Sequence[Finding]) -> None:
        """Takes each crash as it is found, for as long as that leaves most of the time to the search."""
        search = self._search
        for finding in [each for each in findings if each.trace.crash and not each.is_taken]:
            started, share = search.seconds, _SHARE_OF_TIME * search.max_seconds - self._seconds
            self._urgent(finding, min(search.max_seconds, started + share))
            self._seconds += search.seconds - started

    def after(self, findings: Sequence[Finding]) -> None:
        """`findings` grows when a crash's trace loses branches that no test covers."""
        limit = self._search.max_seconds
        deadline = max(limit, self._search.seconds) + max(_LEAST_OVERTIME, _OVERTIME * limit)
        self._app.each(partial(self._urgent, deadline=deadline), [each for each in findings if each.is_urgent])
        self._left = max(_LEAST_FOR_TESTS, _SHARE_FOR_TESTS * self._search.cost)
        long = [each for each in findings if not each.is_urgent and len(each.trace.events) > SHORT_TEST]
        # Those that are there for least shrink most.
        self._app.each(partial(self._test, deadline=deadline), sorted(long, key=lambda each: len(each.goal.branches)))

    def _urgent(self, finding: Finding, deadline: float) -> None:
        if not finding.is_taken and finding.trace.events:
            finding.is_taken, whole = True, finding.goal
            self._shorten(finding, Goal(whole.crash) if whole.crash else whole, Budget(max_cost=_CRASH_COST), deadline)
            finding.is_taken = self._search.seconds < deadline  # One that was cut short gets another turn.

    def _test(self, finding: Finding, deadline: float) -> None:
        allowance = Budget(max_cost=min(self._left, _TEST_RUNS * (RESTART_COST + len(finding.trace.events))))
        self._shorten(finding, finding.goal, allowance, deadline)
        self._left -= allowance.cost

    def _shorten(self, finding: Finding, goal: Goal, allowance: Budget, deadline: float) -> None:
        def check() -> None:
            if self._search.interrupted or self._search.seconds >= deadline:
                raise BudgetSpentError("time")

        original = finding.trace
        if (result := self._shortener(self._app, original.events, goal, allowance, check)) is None:
            return
        events, steps = result
        lost = finding.goal.after(*steps)
        if not lost.is_empty:  # This comes first, so that a run that is killed here loses nothing.
            finding.goal = finding.goal.without(lost)
            self._add_test(replace(original, branches=tuple(sorted(lost.branches)), crash=None, pictures=()), lost)
        finding.trace = replace(
            original,
            events=events,
            branches=tuple(branch for branch in original.branches if branch not in lost.branches),
            activities=tuple(sorted(finding.goal.activities)),
            crash=original.crash and steps[-1].crash,
            original_length=original.original_length or len(original.events),
            pictures=(),
        )
        save_trace(self._folder.path / finding.entry["trace"], finding.trace)
        finding.entry |= {"length": len(events), "original_length": finding.trace.original_length}
