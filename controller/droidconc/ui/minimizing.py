"""What `minimize` shows while it works, and afterwards."""

import math
import shlex
from contextlib import AbstractContextManager

from droidconc.minimize.command import MinimizeRun
from droidconc.results.folder import REPORT
from droidconc.results.result import Result
from droidconc.results.trace import load_trace
from droidconc.text import counted
from droidconc.ui.live import show_live
from droidconc.ui.text import plain, say

_EVENTS_SHOWN = 40
_STOPPED = {"time": "at the time limit", "events": "at the limit of events", "interrupted": "when interrupted"}


def show_minimizing(run: MinimizeRun) -> AbstractContextManager[None]:
    return show_live(lambda: plain(_status(run)), lambda: _status(run))


def _status(run: MinimizeRun) -> str:
    minimisation, start = run.minimisation, f"{run.budget.seconds:.0f} s: "
    if not minimisation.input_check.runs:
        return f"{start}checking the input, {counted(run.budget.restarts, 'run')} so far"
    lengths = f"{len(minimisation.trace):,} of {counted(len(minimisation.original), 'event')}"
    return f"{start}{lengths} left after {counted(minimisation.runs, 'run')}"


def print_minimized(result: Result) -> None:
    summary, path = result.summary, result.folder / result.trace
    lengths = f"{counted(summary['original_length'], 'event')} to {summary['length']:,}"
    say(f"Minimised {lengths} in {counted(summary['runs'], 'run')} and {summary['seconds']:.0f} s", "bold")
    say(f"Goal: {summary['goal'] or 'not yet known'}")
    for number, event in enumerate(load_trace(path).events[:_EVENTS_SHOWN], 1):
        say(f"  {number}. {event}")
    if summary["length"] > _EVENTS_SHOWN:
        say(f"  and {summary['length'] - _EVENTS_SHOWN:,} more")
    if summary["stopped"] != "done":
        say(f"This was the shortest trace {_STOPPED[summary['stopped']]}. It has had no final check.", "yellow")
    else:
        # Rounded down, as they are lower bounds.
        rate, reliable, minimal = (f"{math.floor(100 * each + 1e-9)}%" for each in summary["bounds"].values())
        say(
            f"It reached the goal in {summary['successes']} of {counted(summary['trials'], 'further run')}.",
            "" if summary["passed"] else "yellow",
        )
        say(f"The chance that its rate is at least {rate} is {reliable}; that no one event can go, {minimal}.", "dim")
    say(f"  {result.options.replay_command(path)}", "cyan")
    say(f"  {shlex.join(['droidconc', 'export', str(path), '--format', 'steps'])}", "cyan")
    say(f"Report: {result.folder / REPORT}")
