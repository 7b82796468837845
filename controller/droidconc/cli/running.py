"""What every command that runs the app does before and after."""

import json
import math
import signal
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NoReturn

import typer

from droidconc.cli import devices
from droidconc.cli.options import seconds_in
from droidconc.config import load_config
from droidconc.errors import InputError
from droidconc.results.files import FORMAT
from droidconc.results.run import Run, Summary
from droidconc.runner.app import AppRunner, open_app
from droidconc.runner.budget import Budget
from droidconc.ui.outcome import print_outcome
from droidconc.ui.progress import show_progress

_DEFAULT_SECONDS = 570  # It leaves time to confirm the last findings within ten minutes.
INTERRUPTED = 130


def make_budget(time: str | None, events: int | None) -> Budget:
    seconds = seconds_in(time) if time is not None else math.inf if events else _DEFAULT_SECONDS
    return Budget(seconds, events or math.inf)


def open_target(
    target: str, scope: Sequence[str] | None, config: Path | None, seed: int, *, passive: bool = False
) -> AbstractContextManager[AppRunner]:
    """`passive` leaves an app on a device as a person is using it."""
    summaries = load_config(config).summaries
    if not devices.chosen:
        return open_app(Path(target), scope=scope or (), summaries=summaries, seed=seed)
    if len(devices.chosen) > 1:
        raise InputError("this command uses one device; give --device once")
    from droidconc.runner.device import open_device

    return open_device(target, devices.chosen[0], scope=scope or (), summaries=summaries, seed=seed, passive=passive)


def watch(run: Run, work: Callable[[], Summary]) -> Summary:
    """Shows the run's progress."""
    catch_interrupts(run.budget)
    with show_progress(run):
        return work()


def catch_interrupts(budget: Budget) -> None:
    """One Ctrl-C lets the work finish in good order; a second stops it at once."""

    def interrupt(*_: object) -> None:
        if budget.interrupted:
            raise KeyboardInterrupt
        budget.interrupted = True

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)


def conclude(run: Run, summary: Summary, target: str, *, as_json: bool, goal_missed: bool = False) -> NoReturn:
    if as_json:
        print(json.dumps({"format": FORMAT, **summary, "folder": str(run.folder.path)}))
    else:
        print_outcome(summary, run.folder.path, target)
    interrupted = summary["stopped"] == "interrupted"
    raise typer.Exit(1 if summary["crashes"] or goal_missed else INTERRUPTED if interrupted else 0)
