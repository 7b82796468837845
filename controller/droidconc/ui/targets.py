"""What became of the targets of `reach`, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from droidconc.model.event import Event
from droidconc.results.result import Options
from droidconc.results.trace import load_trace
from droidconc.text import counted

_TOLD_IN_FULL = 10


def target_lines(targets: Sequence[dict[str, Any]], folder: Path, options: Options) -> Iterator[tuple[str, str]]:
    """Each line with its style."""
    if len(targets) > _TOLD_IN_FULL:
        reasons = Counter(each.get("reason", "interrupted") for each in targets if not each["reached"])
        yield "", ""
        yield f"Reached {len(targets) - reasons.total():,} of {counted(len(targets), 'target')}", "bold"
        for reason, number in reasons.most_common():
            yield f"  {number:,} not reached: {reason}", "yellow"
        yield "summary.json gives each one's trace, or the reason in full.", "dim"
        return
    for each in targets:
        yield "", ""
        if not each["reached"]:
            yield f"Not reached: {each['location']}", "bold yellow"
            if "reason" in each:
                yield f"  {each['reason']}: {each['detail']}", ""
            continue
        anchors = f", with {counted(each['anchors'], 'anchor')}" if each["anchors"] else ""
        yield f"Reached {each['location']} in {counted(each['length'], 'event')}{anchors}", "bold green"
        yield from ((line, "") for line in _event_lines(load_trace(folder / each["trace"]).events))
        yield f"  {options.replay_command(folder / each['trace'])}", "cyan"


def _event_lines(events: Sequence[Event]) -> Iterator[str]:
    """An event, or a short cycle of them, that comes many times over is shown once."""
    at = 0
    while at < len(events):
        period, times = next(((n, times) for n in range(1, 5) if (times := _repeats(events[at:], n)) > 2), (1, 1))
        cycle = ", then ".join(map(str, events[at : at + period]))
        yield f"  {at + 1}-{at + period * times}. {times} times: {cycle}" if times > 1 else f"  {at + 1}. {cycle}"
        at += period * times


def _repeats(events: Sequence[Event], period: int) -> int:
    return next((n for n, event in enumerate(events) if event != events[n % period]), len(events)) // period
