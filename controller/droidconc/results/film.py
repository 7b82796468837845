"""The screenshots of a trace's events, taken in one more replay that has to reach the trace's goal."""

from collections.abc import Sequence
from dataclasses import replace

from droidconc.minimize.goals import Goal
from droidconc.model.step import Step
from droidconc.results.folder import RunFolder
from droidconc.results.trace import Picture, Trace
from droidconc.runner.app import AppRunner
from droidconc.runner.pictures import Camera

_MOST = 24  # Of a longer trace, the last events are shown.


def film(app: AppRunner, trace: Trace, goal: Goal) -> Sequence[Step]:
    """The Steps before each event. None, if this time the goal is missed."""
    if not (trace.events and app.steering.screenshots):
        return []
    app.seed, count = trace.seed, len(trace.events)
    steps = app.filmed(trace.events, Camera(steps=range(count - _MOST, count)))
    return steps[:count] if goal.after(*steps).is_empty else []


def with_pictures(trace: Trace, steps: Sequence[Step], folder: RunFolder) -> Trace:
    pictures = (
        Picture(folder.add_picture(each.picture) if each.picture else "", *each.screen.bounds[2:]) for each in steps
    )
    return replace(trace, pictures=tuple(pictures))
