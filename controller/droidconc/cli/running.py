"""What every command that runs the app does around its call of the API."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NoReturn

import typer

from droidconc.errors import TargetError
from droidconc.results.faults import LAUNCH
from droidconc.results.files import FORMAT
from droidconc.results.result import Result
from droidconc.runner.budget import Budget
from droidconc.ui.outcome import print_outcome
from droidconc.ui.progress import show_progress

INTERRUPTED = 130


@contextmanager
def watch(run: Any, show: Callable[[Any], AbstractContextManager[None]] = show_progress) -> Iterator[None]:
    catch_interrupts(run.budget)
    with show(run):
        yield


def catch_interrupts(budget: Budget) -> None:
    """One Ctrl-C lets the work finish in good order; a second stops it at once."""

    def interrupt(*_: object) -> None:
        if budget.interrupted:
            raise KeyboardInterrupt
        budget.interrupted = True

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)


def conclude(
    result: Result, *, as_json: bool, goal_missed: bool = False, show: Callable[[Result], None] = print_outcome
) -> NoReturn:
    if as_json:
        print(json.dumps({**result.summary, "format": FORMAT, "folder": str(result.folder)}))
    else:
        show(result)
    if result.stopped != "interrupted" and not result.activities.reached:
        for fault in result.environment_faults:
            if LAUNCH in fault.blocked:
                raise TargetError(f"the app cannot start here: {fault.cause}; its stack trace is in summary.json")
    raise typer.Exit(1 if result.crashes or goal_missed else INTERRUPTED if result.stopped == "interrupted" else 0)
