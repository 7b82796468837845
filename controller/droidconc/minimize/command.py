"""The `minimize` command."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from droidconc.dex.manifest import Manifest
from droidconc.dex.names import closest_name
from droidconc.errors import GoalMissedError, InputError, closest, did_you_mean
from droidconc.interchange.reading import Imported, fitted
from droidconc.minimize.prior import reliable_rate
from droidconc.minimize.session import Method, Minimisation
from droidconc.minimize.trials import AppOracle, ending, with_widgets
from droidconc.model.crash import Crash
from droidconc.model.goals import Goal
from droidconc.model.step import Step
from droidconc.pool.pool import Pool
from droidconc.results.faults import environment_cause
from droidconc.results.film import film, with_pictures
from droidconc.results.folder import RunFolder
from droidconc.results.result import Options
from droidconc.results.run import Summary
from droidconc.results.trace import Trace, save_trace
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget, BudgetSpentError
from droidconc.steering.passwords import without_passwords
from droidconc.text import counted

_SURE_ATTEMPTS = 3  # At finding the crash. In a sandbox with one seed, further runs would do the same.


@dataclass(frozen=True)
class Request:
    method: Method
    activity: str | None = None  # With neither this nor a branch, the goal is the crash.
    branch: str | None = None
    seed: int | None = None  # In place of the trace's own.
    varies_seed: bool = False


class MinimizeRun:
    def __init__(
        self, pool: Pool, imported: Imported, request: Request, budget: Budget, options: Options | None = None
    ) -> None:
        self._options = options or Options()
        self.budget = budget
        self._pool = pool
        self._request = request
        manifest, screen, goal, self._is_sandboxed = pool.run(_prepare, request)
        self._sha256, config = pool.run(_origin)
        self.imported = fitted(imported, manifest, screen)
        self.trace = self.imported.trace if request.seed is None else replace(self.imported.trace, seed=request.seed)
        self.trace = replace(self.trace, config=config, pictures=(), flaky=False)
        self._oracle = AppOracle(pool, goal, self.trace.seed, budget, request.varies_seed)
        self.minimisation = Minimisation(self.trace.events, self._oracle, request.method)

    def perform(self, folder: RunFolder) -> Summary:
        """Raises GoalMissedError if the input does not reach the goal."""
        minimisation, oracle, stopped, crash = self.minimisation, self._oracle, "done", None
        try:
            if oracle.goal.is_empty:
                crash = self._find_crash()
                oracle.goal = Goal(crash.identity)
            if not minimisation.perform():
                successes, trials = minimisation.input_check.successes, minimisation.input_check.runs
                raise GoalMissedError(
                    f"the trace reached {oracle.goal} in {successes} of {counted(trials, 'run')}, "
                    f"and --input-threshold asks for {minimisation.method.input_successes}"
                )
        except BudgetSpentError as reason:
            stopped = str(reason)
        except KeyboardInterrupt:
            stopped = "interrupted"
        trace = replace(
            self.trace,
            events=minimisation.trace,
            branches=tuple(oracle.goal.branches),
            activities=tuple(oracle.goal.activities),
            crash=crash,
            original_length=len(minimisation.original),
        )
        steps: Sequence[Step] | None = []
        try:
            if stopped == "done":
                trace = self._finished(trace)
                steps = self._pool.run(film, trace, oracle.goal)
            if not self.trace.was_found and any(event.kind == "text" for event in trace.events):
                trace = self._pool.run(_without_passwords, trace)
        except KeyboardInterrupt:
            stopped = "interrupted"
        # The result is saved first, so that a disk too full for the pictures does not lose it.
        self.trace, name = trace, folder.add(trace)
        folder.save_summary(summary := self._summary(name, stopped))
        self.trace = with_pictures(trace, steps, folder)
        save_trace(folder.path / name, self.trace)
        return summary

    def _find_crash(self) -> Crash:
        """The one that the trace records; if it records none, the first that it ends in."""
        recorded, trials = self.trace.crash, self._request.method.parameters.trials
        is_repeatable = self._is_sandboxed and not self._request.varies_seed
        for _ in range(min(trials, _SURE_ATTEMPTS) if is_repeatable else trials):
            self.budget.check()
            crash, fired = self._pool.run(ending, self.trace.events, self._oracle.next_seed())
            if crash and crash.is_failure and not environment_cause(crash) and crash.matches(recorded or crash):
                return crash
        ran = f"after {fired:,} of its {counted(len(self.trace.events), 'event')}"
        if crash is None or not crash.is_failure:
            left = f" (the app is left {ran})" if fired < len(self.trace.events) else ""
            raise GoalMissedError(
                f"the trace does not crash the app{left}; for another goal, give --activity or --branch"
            )
        if cause := environment_cause(crash):
            raise GoalMissedError(f"the run ends {ran}, and that is not the app's fault: {cause}")
        raise GoalMissedError(
            f"the trace records {recorded and recorded.exception}, but here it ends in {Goal(crash.identity)} {ran}"
        )

    def _finished(self, trace: Trace) -> Trace:
        """With its widgets' names, its own stack, and a seed with which it reaches the goal."""
        for _ in range(self._request.method.parameters.trials):
            seed = self._oracle.next_seed()
            if found := self._pool.run(with_widgets, self._oracle.goal, trace.events, seed):
                return replace(trace, events=found[0], seed=seed, crash=trace.crash and found[1])
        return trace

    def _summary(self, name: str, stopped: str) -> Summary:
        minimisation = self.minimisation
        check, parameters = minimisation.check, minimisation.method.parameters
        p1, p2 = minimisation.bounds if check.runs else (None, None)
        return {
            "package": self.trace.package,
            "apk_sha256": self._sha256,
            "strategy": "minimize",
            "options": vars(self._options),
            "scheduler": minimisation.method.scheduler,
            "goal": str(self._oracle.goal),
            "stopped": stopped,
            "seconds": round(self.budget.seconds, 2),
            "trace": name,
            "length": len(minimisation.trace),
            "original_length": len(minimisation.original),
            "runs": minimisation.runs,
            "rounds": minimisation.rounds,
            "input_successes": minimisation.input_check.successes,
            "crashed": self.trace.crash is not None,
            "successes": check.successes,
            "trials": check.runs,
            "passed": parameters.passed(check),
            "bounds": {"rate": round(reliable_rate(parameters), 4), "reliable": p1, "minimal": p2},
            "workers": {"started": self._pool.started, "lost": self._pool.losses},
            "skipped": [each._asdict() for each in self.imported.skipped],
            "notes": list(self.imported.notes),
        }


def _without_passwords(app: AppRunner, trace: Trace) -> Trace:
    app.seed = trace.seed
    return replace(trace, events=without_passwords(trace.events, app.replay(trace.events), app.secrets))


def _origin(app: AppRunner) -> tuple[str, str]:
    return app.apk.sha256, app.steering.needed


def _prepare(app: AppRunner, request: Request) -> tuple[Manifest, tuple[int, int], Goal, bool]:
    manifest, goal = app.apk.manifest, Goal()
    if request.branch is not None:
        goal = Goal(branches=frozenset([_branch(request.branch.strip(), app.scope.branches)]))
    if request.activity is not None:
        if (activity := manifest.activity_named(request.activity)) is None:
            hint = did_you_mean(closest_name(request.activity, manifest.activities))
            raise InputError(f"{request.activity} is no activity of {manifest.package}{hint}")
        goal = Goal(activities=frozenset([activity]))
    return manifest, app.restart("off").screen.bounds[2:], goal, app.is_sandboxed


def _branch(name: str, known: Collection[str]) -> str:
    if name not in known:
        like = [each for each in known if each.partition("->")[0] == name.partition("->")[0]] or list(known)
        raise InputError(f"{name} is no branch in the scope{did_you_mean(closest(name, like[:2000], 0.3))}")
    return name
