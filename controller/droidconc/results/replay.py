"""Replays traces without shadowing, and says whether each did what it did before."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.interchange.droidbot import event_files
from droidconc.interchange.reading import Imported, check_app, fitted, read_trace
from droidconc.model.goals import Goal
from droidconc.results.folder import traces_in
from droidconc.results.run import Run, Summary
from droidconc.results.trace import Trace
from droidconc.runner.app import AppRunner
from droidconc.steering.passwords import variables_in, without_passwords
from droidconc.steering.rules import Steering


def load_traces(paths: Sequence[Path], screen: tuple[int, int] | None = None) -> dict[Path, Imported]:
    """Each path is a trace in any format, or a run folder that stands for all its traces."""
    groups = (traces_in(path) if path.is_dir() and not event_files(path) else [path] for path in paths)
    if not (files := [file for group in groups for file in group]):
        raise InputError(f"there is no trace to replay in {', '.join(map(str, paths))}")
    return {file: read_trace(file, screen) for file in files}


def check_config(traces: dict[Path, Imported], steering: Steering) -> None:
    """Without its rules, a trace would lack its login, and could touch what they keep it from."""
    for path, each in traces.items():
        if each.trace.config and not steering.file:
            raise InputError(f"{path} was made under the rules of {each.trace.config}; give that file to --config")
        for name in variables_in(each.trace.events):
            if name not in steering.secrets:
                raise InputError(f"{path} types a password; put it in the environment variable {name}")


def fit_traces(traces: dict[Path, Imported], app: AppRunner) -> dict[Path, Imported]:
    for path, each in traces.items():
        check_app(each.trace, app.apk.manifest, path)
    screen = app.restart("off").screen.bounds[2:]
    return {path: fitted(each, app.apk.manifest, screen) for path, each in traces.items()}


def replay(run: Run, traces: dict[Path, Trace]) -> Summary:
    results: list[dict[str, Any]] = []

    def work() -> None:
        for path, trace in traces.items():
            run.budget.check()
            run.app.seed = trace.seed
            steps = run.findings.replay(trace.events)
            run.budget.restarts += 1
            run.budget.events += len(steps) - 1
            events = trace.events if trace.was_found else without_passwords(trace.events, steps, run.app.secrets)
            if events != trace.events:  # Now that the password is known, it is hidden in the Steps too.
                steps = run.findings.replay(events)
            crash = run.findings.record(events, steps)
            covered = {branch for step in steps for branch in step.branches}
            missed = [branch for branch in trace.branches if branch not in covered and branch in run.app.scope.branches]
            # As with branches, one that this build does not have is not asked for.
            activities = frozenset(trace.activities).intersection(run.app.apk.manifest.activities)
            opened_all = Goal(activities=activities).after(*steps).is_empty
            same_crash = trace.crash is None or (crash is not None and crash.matches(trace.crash))
            results.append(
                {
                    "trace": str(path),
                    "length": len(trace.events),
                    "events_run": len(steps) - 1,
                    "exception": crash and crash.exception,
                    "missed_branches": missed,
                    "reproduced": same_crash and opened_all and not missed and len(steps) > len(trace.events),
                }
            )

    run.details = lambda: {"replays": results}
    return run.perform(work)
