"""A run's summary in words."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from droidconc.results.folder import REPORT
from droidconc.results.result import Replay, Result
from droidconc.results.run import Summary
from droidconc.results.trace import load_trace
from droidconc.text import counted, printable
from droidconc.ui.targets import target_lines
from droidconc.ui.text import say

_STOPPED = {
    "done": "Finished",
    "time": "Stopped at the time limit",
    "events": "Stopped at the limit of events",
    "interrupted": "Interrupted",
}
_WRITES_SHOWN = 5
_LONGEST_MESSAGE = 300


def headline(summary: Summary) -> str:
    branches, activities = summary["branches"], summary["activities"]
    covered = f"{len(branches['covered']):,} of {counted(branches['total'], 'branch', 'branches')}"
    return ", ".join(
        [
            f"{summary['seconds']:.0f} s: {covered}",
            f"{len(activities['reached'])} of {counted(activities['total'], 'activity', 'activities')}",
            counted(len(summary["crashes"]), "crash", "crashes"),
            counted(summary["events"], "event"),
            counted(summary["restarts"], "restart"),
        ]
    )


def crash_line(crash: dict[str, Any]) -> str:
    line = f", line {crash['line']}" if crash.get("line") else ""
    return f"{crash['exception']} in {crash['frame'] or 'the app'}{line}, after {counted(crash['length'], 'event')}"


def levels_table(summary: Summary) -> Table:
    prunings = [name for name in summary["prune"] if name != "views"]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in ("length", "paths", *prunings, "ended", "kept", "solved"):
        table.add_column(heading, justify="right")
    for length, level in enumerate(summary["levels"], 1):
        pruned = (level["pruned"].get(name, 0) for name in prunings)
        numbers = (length, level["paths"], *pruned, level["ended"], level["kept"], level["solver_calls"])
        table.add_row(*(f"{number:,}" for number in numbers))
    return table


def print_outcome(result: Result) -> None:
    summary, folder = result.summary, result.folder
    say(f"{_STOPPED[summary['stopped']]} after {headline(summary)}", "bold")
    if summary.get("levels"):
        Console(highlight=False).print(levels_table(summary))
    for kind, title in (("ignored", "Ignored writes"), ("blocking", "Writes that blocked pruning")):
        if writes := list(summary.get("writes", {}).get(kind, {}).items()):
            more = f", and {len(writes) - _WRITES_SHOWN} more" if len(writes) > _WRITES_SHOWN else ""
            say(f"{title}: {', '.join(f'{name} ({paths})' for name, paths in writes[:_WRITES_SHOWN])}{more}", "dim")
    for replay in result.replays:
        say(f"{replay.trace}: {_verdict(replay)}", "" if replay.reproduced else "yellow")
    for line in target_lines(summary.get("targets", []), folder, result.options):
        say(*line)
    if result.scope:
        say(str(result.scope), "dim")
    if summary.get("shadowed") is False and summary["events"]:
        say("The app does not start with shadowing on, so it was explored without, and nothing was solved", "yellow")
    if summary["stopped"] == "time" and not summary["events"]:
        say("The time ran out before the first event, so only the launch was tested", "yellow")
    for fault in result.environment_faults:
        say(str(fault), "yellow")
    for surface in summary.get("opaque", []):
        say(f"Opaque, so tapped blindly: {surface['widget']} in {surface['activity']}", "yellow")
    for rule in result.unmatched:
        say(str(rule), "yellow")
    for crash in summary["crashes"]:
        say()
        say(f"Crash: {crash_line(crash)}", "bold red")
        trace = load_trace(folder / crash["trace"])
        if trace.crash and trace.crash.message:
            say(f"  {trace.crash.message[:_LONGEST_MESSAGE]}", "red")
        for number, event in enumerate(trace.events, 1):
            say(f"  {number}. {event}")
        say(f"  {result.options.replay_command(folder / crash['trace'])}", "cyan")
    say()
    say(f"{counted(len(summary['tests']), 'test')} and summary.json are in {folder}")
    say(f"Report: {folder / REPORT}")


def print_report(summary: Summary) -> None:
    branches = summary["branches"]
    covered = f"{len(branches['covered']):,} of {counted(branches['total'], 'branch', 'branches')}"
    lines = [
        f"{counted(len(summary['runs']), 'run')}: {covered}, {counted(len(summary['crashes']), 'crash', 'crashes')}"
    ]
    if comparison := summary.get("comparison"):
        lines += [f"New: {crash_line(each)}" for each in comparison["new_crashes"]]
        lines += [f"Not found again: {crash_line(each)}" for each in comparison["gone_crashes"]]
        if comparison["same_apk"]:
            lines.append(f"Branches: {len(comparison['gained']):,} gained, {len(comparison['lost']):,} lost")
    print(*map(printable, [*lines, f"Report: {summary['report']}"]), sep="\n")


def _verdict(replay: Replay) -> str:
    ending = f", ending in {replay.exception}" if replay.exception else ""
    return f"reproduced{ending}" if replay.reproduced else f"not reproduced: {replay.shortfall}{ending}"
