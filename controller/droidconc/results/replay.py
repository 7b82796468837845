"""Replays traces without shadowing, and says whether each did what it did before."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.results.folder import traces_in
from droidconc.results.run import Run, Summary
from droidconc.results.trace import Trace, load_trace


def load_traces(paths: Sequence[Path]) -> dict[Path, Trace]:
    """Each path is a trace, or a run folder that stands for all its traces."""
    return {file: load_trace(file) for path in paths for file in (traces_in(path) if path.is_dir() else [path])}


def check_package(traces: dict[Path, Trace], package: str) -> None:
    for path, trace in traces.items():
        if trace.package != package:
            raise InputError(f"{path} is a trace of {trace.package}, not of {package}")


def replay(run: Run, traces: dict[Path, Trace]) -> Summary:
    results: list[dict[str, Any]] = []

    def work() -> None:
        for path, trace in traces.items():
            run.budget.check()
            run.app.seed = trace.seed
            steps = run.app.replay(trace.events)
            run.budget.restarts += 1
            run.budget.events += len(steps) - 1
            crash = run.findings.record(trace.events, steps)
            covered = {branch for step in steps for branch in step.branches}
            missed = [branch for branch in trace.branches if branch not in covered and branch in run.app.scope.branches]
            same_crash = trace.crash is None or (crash is not None and crash.identity == trace.crash.identity)
            results.append(
                {
                    "trace": str(path),
                    "length": len(trace.events),
                    "events_run": len(steps) - 1,
                    "exception": crash and crash.exception,
                    "missed_branches": missed,
                    "reproduced": same_crash and not missed and len(steps) > len(trace.events),
                }
            )

    run.details = lambda: {"replays": results}
    return run.perform(work)
