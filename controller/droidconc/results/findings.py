"""What a run has found. Nothing counts until a replay without shadowing has confirmed it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from droidconc.minimize.goals import Goal
from droidconc.model.crash import Crash
from droidconc.model.event import Event
from droidconc.model.step import Step
from droidconc.results.faults import environment_cause
from droidconc.results.folder import RunFolder
from droidconc.results.shortening import Finding, Shortening
from droidconc.results.trace import Trace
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
        self._saved: list[Finding] = []
        self._shortening = Shortening(app, folder, budget, self.add)
        self._screen: tuple[int, int] | None = None
        self.covered: set[str] = set()
        self.activities: set[str] = set()
        self.tests: list[dict[str, Any]] = []
        self.crashes: dict[tuple[str, str], dict[str, Any]] = {}
        self.faults: Counter[str] = Counter()
        self.opaque: set[tuple[str, str]] = set()  # Activities and the classes of their unreadable surfaces.
        self.unconfirmed = 0

    def propose(self, events: Sequence[Event], step: Step) -> None:
        """Queues the sequence for a replay if its last Step did anything new."""
        claims: set[Hashable] = set(filter(None, [*step.branches, step.activity]))
        self.opaque.update((step.activity, kind) for kind in step.screen.opaque)
        if step.crash and (cause := environment_cause(step.crash)):
            self.faults[cause] += 1
        elif step.crash and step.crash.is_failure:
            claims.add((*step.crash.identity, step.crash.site))
        if claims := claims - self._settled:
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
            crash = self.record(events, self._app.replay(events))
            for claim in claims - self.covered - self.activities:
                if not (crash and isinstance(claim, tuple) and claim[0] == crash.exception):
                    self.unconfirmed += 1
                    self._failures[claim] += 1
                    if self._failures[claim] < _ATTEMPTS:
                        self._settled.discard(claim)

    def record(self, events: Sequence[Event], steps: Sequence[Step]) -> Crash | None:
        """Takes in a run without shadowing, saving a trace if it did anything new. Gives the crash that it ended in."""
        events = tuple(events[: len(steps) - 1])
        branches = tuple(sorted({branch for step in steps for branch in step.branches} - self.covered))
        activities = {step.activity for step in steps} - self.activities - {""}
        self.covered.update(branches)
        self.activities |= activities
        self._settled.update(branches, activities)
        if steps[0].screen.bounds.area:
            self._screen = steps[0].screen.bounds[2:]
        crash = steps[-1].crash
        is_new = crash and crash.is_failure and not environment_cause(crash) and crash.identity not in self.crashes
        if is_new or branches or activities:
            trace = replace(self.trace_of(events, branches), crash=crash if is_new else None)
            self.add(
                trace, Goal(trace.crash.identity if trace.crash else None, frozenset(activities), frozenset(branches))
            )
        return crash

    def trace_of(self, events: Sequence[Event], branches: Sequence[str]) -> Trace:
        manifest = self._app.apk.manifest
        icon = manifest.launcher.name if manifest.launcher else ""
        return Trace(manifest.package, tuple(events), self._app.seed, tuple(branches), None, icon, self._screen)

    def add(self, trace: Trace, goal: Goal) -> Finding:
        """Saves a confirmed trace. `goal` is what it must still do if it is shortened."""
        entry = {"trace": self._folder.add(trace), "length": len(trace.events)}
        if crash := trace.crash:
            entry = self.crashes[crash.identity] = {"exception": crash.exception, "frame": crash.frame, **entry}
        else:
            self.tests.append(entry)
        self._saved.append(Finding(entry, trace, goal, is_urgent=crash is not None))
        return self._saved[-1]

    def shorten(self, *, has_ended: bool) -> None:
        (self._shortening.after if has_ended else self._shortening.during)(self._saved)

    def summary(self) -> dict[str, Any]:
        declared = self._app.apk.manifest.activities
        covered = sorted(self.covered)
        moments = sorted(self._first_seen.get(branch, (self._budget.cost, self._budget.seconds)) for branch in covered)
        growth = {cost: [cost, round(seconds, 2), count] for count, (cost, seconds) in enumerate(moments, 1)}
        return {
            "branches": {"total": len(self._app.scope.branches), "covered": covered},
            "activities": {"total": len(declared), "reached": sorted(self.activities.intersection(declared))},
            "crashes": list(self.crashes.values()),
            "environment_faults": [{"cause": cause, "count": count} for cause, count in self.faults.most_common()],
            "opaque": [{"activity": activity, "widget": kind} for activity, kind in sorted(self.opaque)],
            "tests": self.tests,
            "growth": list(growth.values()),
            "unconfirmed": self.unconfirmed,
        }
