"""What a run has found. Nothing counts until a replay without shadowing has confirmed it."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from droidconc.model.crash import Crash, Identity
from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.model.step import Step
from droidconc.results.atlas import MAP, Atlas
from droidconc.results.faults import Faults, environment_cause
from droidconc.results.files import read_optional
from droidconc.results.film import film, with_pictures
from droidconc.results.folder import RunFolder, traces_in
from droidconc.results.result import Result
from droidconc.results.shortening import Finding
from droidconc.results.trace import Trace, load_trace, save_trace
from droidconc.results.unmatched import Unmatched
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget

_ATTEMPTS = 3  # At confirming one thing, each with another sequence.


class Findings:
    def __init__(self, app: AppRunner, folder: RunFolder, budget: Budget) -> None:
        self._budget = budget
        self._first_seen: dict[Hashable, tuple[int, float]] = {}  # The cost and the seconds spent by then.
        self._app = app
        self._folder = folder
        self._pending: list[tuple[Sequence[Event], set[Hashable]]] = []
        self._settled: set[Hashable] = set()  # Confirmed, about to be replayed, or given up on.
        self._failures: Counter[Hashable] = Counter()
        self.saved: list[Finding] = []
        self._screen: tuple[int, int] | None = None
        self.covered: set[str] = set()
        self.activities: set[str] = set()
        self.tests: list[dict[str, Any]] = []
        self.crashes: dict[Identity, dict[str, Any]] = {}
        self.faults = Faults()
        self.opaque: set[tuple[str, str]] = set()  # Activities and the classes of their unreadable surfaces.
        self.unconfirmed = 0
        self.on_replay: Callable[[Sequence[Event], Sequence[Step]], None] = lambda *_: None
        self.atlas = Atlas()
        self.unmatched = Unmatched(app.steering)

    def restore(self, earlier: Result) -> None:
        """Takes over what a folder holds. Its traces are the record, since its summary may lag behind them."""
        self.atlas = read_optional(earlier.folder / MAP, Atlas)
        self.faults.restore(earlier.environment_faults)
        self.opaque.update((each.activity, each.widget) for each in earlier.opaque)
        self.unconfirmed = earlier.unconfirmed
        self.unmatched.restore(earlier)
        reaching = {each.trace for each in earlier.targets}
        for path in traces_in(earlier.folder):
            trace, name = load_trace(path), str(path.relative_to(earlier.folder))
            crash = trace.crash.identity if trace.crash else None
            goal = Goal(crash, frozenset(trace.activities), frozenset(trace.branches))
            self._enter(name, trace, goal)
            self.saved[-1].is_taken = bool(trace.pictures)  # They are taken last of all.
            if not trace.crash and (trace.original_length or name in reaching):
                self.saved.pop()  # It is to stay as it is.
            self.covered |= goal.branches
            self.activities |= goal.activities
        self._settled.update(self.covered, self.activities)
        counts = [0, *(count for *_, count in earlier.growth)]
        moments = (
            each[:2] for each, before in zip(earlier.growth, counts, strict=False) for _ in range(before, each[2])
        )
        last = repeat((self._budget.cost, earlier.seconds))
        self._first_seen.update(zip(self.covered, chain(moments, last), strict=False))

    @property
    def pending(self) -> int:
        """How many new branches, activities and crashes are waiting for their replay."""
        return sum(len(claims) for _, claims in self._pending.copy())

    def propose(self, events: Sequence[Event], step: Step) -> None:
        """Queues the sequence for a replay if its last Step did anything new."""
        claims: set[Hashable] = set(filter(None, [*step.branches, step.activity]))
        self.opaque.update((step.activity, kind) for kind in step.screen.opaque)
        self.unmatched.observe(step.screen)
        self.atlas.note(step, self.covered)
        if not self.faults.note(step.crash, at_launch=not events) and step.crash and step.crash.is_failure:
            claims.add((*step.crash.identity, step.crash.site))
        if (claims := claims - self._settled) and self._app.steering.restarts:
            self._settled |= claims
            moment = (self._budget.cost, round(self._budget.seconds, 2))
            self._first_seen.update((claim, moment) for claim in claims if claim not in self._first_seen)
            # One replay serves a sequence and its prefixes. Each lane may have one waiting.
            for index in reversed(range(len(self._pending))[-self._app.lanes :]):
                if (earlier := self._pending[index][0]) == events[: len(earlier)]:
                    claims |= self._pending.pop(index)[1]
            self._pending.append((events, claims))

    def confirm(self) -> None:
        """Replays what is queued, which loses the app's state."""
        while self._pending:
            events, claims = self._pending.pop(0)
            if not claims - self.covered - self.activities:
                continue
            crash = self.record(events, self.replay(events))
            for claim in claims - self.covered - self.activities:
                if not (crash and isinstance(claim, tuple) and claim[0] == crash.exception):
                    self.unconfirmed += 1
                    self._failures[claim] += 1
                    if self._failures[claim] < _ATTEMPTS:
                        self._settled.discard(claim)

    def replay(self, events: Sequence[Event]) -> list[Step]:
        """A run without shadowing, with a screenshot of each place that is new."""
        return self._app.filmed(events, self.atlas.camera())

    def record(self, events: Sequence[Event], steps: Sequence[Step]) -> Crash | None:
        """Takes in a run without shadowing, saving a trace if it did anything new. Gives the crash that it ended in."""
        events = events[: len(steps) - 1]
        self.extend(None, events, steps)
        self.on_replay(events, steps)
        return steps[-1].crash

    def extend(self, test: Finding | None, events: Sequence[Event], steps: Sequence[Step]) -> Finding | None:
        """The same for a run whose beginning `test` may hold. `steps` are its last. Gives the test as it now is."""
        self.atlas.travel(events[len(events) + 1 - len(steps) :], steps, self._folder.add_picture)
        if len(steps) > len(events) and steps[0].screen.bounds.area:
            self._screen = steps[0].screen.bounds[2:]
        self.faults.note(steps[-1].crash, at_launch=not events, again=True)
        goal = self._news(steps)
        if goal.is_empty:
            return test
        crash = steps[-1].crash if goal.crash else None
        trace = replace(self.trace_of(events, sorted(goal.branches)), crash=crash)
        if test is None or crash:
            test = self.add(trace, goal)
        else:
            branches, activities = (
                sorted({*test.trace.branches, *goal.branches}),
                {*test.trace.activities, *goal.activities},
            )
            test.trace = replace(trace, branches=tuple(branches), activities=tuple(sorted(activities)))
            save_trace(self._folder.path / test.entry["trace"], test.trace)
            test.entry["length"] = len(events)
        if crash and len(steps) > 1:
            self.atlas.mark(steps[-2], crash.exception)
        # Only now, so that the summary never claims what a full disk has kept from being saved.
        for branch in goal.branches:
            self._first_seen.setdefault(branch, (self._budget.cost, round(self._budget.seconds, 2)))
        self.covered |= goal.branches
        self.activities |= goal.activities
        self._settled.update(goal.branches, goal.activities)
        return test

    def _news(self, steps: Sequence[Step]) -> Goal:
        branches = {branch for step in steps for branch in step.branches} - self.covered
        activities = {name for step in steps for name in (step.activity, *step.passed)} - self.activities - {""}
        crash = steps[-1].crash
        is_new = crash and crash.is_failure and not environment_cause(crash) and crash.identity not in self.crashes
        return Goal(crash.identity if crash and is_new else None, frozenset(activities), frozenset(branches))

    def trace_of(self, events: Sequence[Event], branches: Sequence[str]) -> Trace:
        manifest = self._app.apk.manifest
        icon = manifest.launcher.name if manifest.launcher else ""
        return Trace(
            manifest.package,
            tuple(events),
            self._app.seed,
            tuple(branches),
            None,
            icon,
            self._screen,
            config=self._app.steering.needed,
        )

    def add(self, trace: Trace, goal: Goal) -> Finding:
        """Saves a confirmed trace. `goal` is what it must still do if it is shortened."""
        trace = replace(trace, activities=tuple(sorted(goal.activities)))
        return self._enter(self._folder.add(trace), trace, goal)

    def _enter(self, name: str, trace: Trace, goal: Goal) -> Finding:
        entry = {"trace": name, "length": len(trace.events)}
        if trace.original_length:
            entry["original_length"] = trace.original_length
        if crash := trace.crash:
            cause = {"exception": crash.exception, "frame": crash.frame, "line": crash.line}
            entry = self.crashes[crash.identity] = cause | entry
        else:
            self.tests.append(entry)
        self.saved.append(Finding(entry, trace, goal, is_urgent=crash is not None))
        return self.saved[-1]

    def illustrate(self) -> None:
        """Gives each crash and each named target its screenshots."""

        def work(finding: Finding) -> None:
            goal = Goal(finding.goal.crash) if finding.goal.crash else finding.goal
            if (steps := film(self._app, finding.trace, goal)) != []:
                finding.trace = with_pictures(finding.trace, steps, self._folder)
                save_trace(self._folder.path / finding.entry["trace"], finding.trace)

        self._app.each(work, [each for each in self.saved if each.is_urgent and not each.trace.pictures])

    def summary(self) -> dict[str, Any]:
        declared = self._app.apk.manifest.activities
        covered = sorted(self.covered)
        moments = sorted(self._first_seen[branch] for branch in covered)
        growth = {cost: [cost, round(seconds, 2), count] for count, (cost, seconds) in enumerate(moments, 1)}
        return {
            "branches": {"total": len(self._app.scope.branches), "covered": covered},
            "activities": {"total": len(declared), "reached": sorted(self.activities.intersection(declared))},
            "crashes": list(self.crashes.values()),
            "environment_faults": self.faults.summary(),
            "opaque": [{"activity": activity, "widget": kind} for activity, kind in sorted(self.opaque)],
            "tests": self.tests,
            "growth": list(growth.values()),
            "rules": self.unmatched.given,
            "unmatched": self.unmatched.summary(),
            "unconfirmed": self.unconfirmed,
        }
