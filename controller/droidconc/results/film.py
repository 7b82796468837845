"""The screenshots of a trace's events, taken in one more replay that has to reach the trace's goal."""

from collections.abc import Sequence
from dataclasses import replace

from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.model.screen import Screen
from droidconc.model.step import Step
from droidconc.results.folder import RunFolder
from droidconc.results.trace import Picture, Trace
from droidconc.runner.app import AppRunner
from droidconc.runner.pictures import Camera

_ATTEMPTS = 2
_MOST = 24  # Of a longer trace, the last events are shown.


def film(app: AppRunner, trace: Trace, goal: Goal) -> Sequence[Step] | None:
    """The Steps before each event, or None if the goal is missed each time."""
    if not (trace.events and app.steering.screenshots):
        return []
    app.seed, count = trace.seed, len(trace.events)
    for _ in range(_ATTEMPTS):
        steps = app.filmed(trace.events, Camera(steps=range(count - _MOST, count)))
        if goal.after(*steps).is_empty:
            return steps[:count]
    return None


def with_pictures(trace: Trace, steps: Sequence[Step] | None, folder: RunFolder) -> Trace:
    """Each event moves to where its picture has its widget, as it did in the replay."""
    if steps is None:
        return replace(trace, flaky=True)
    names = [folder.add_picture(each.picture) if each.picture else "" for each in steps]
    pictures = tuple(Picture(name, *step.screen.bounds[2:]) for name, step in zip(names, steps, strict=True))
    moved = tuple(map(_moved, trace.events, (step.screen for step in steps), strict=False))
    return replace(trace, events=moved + trace.events[len(moved) :], pictures=pictures)


def _moved(event: Event, screen: Screen) -> Event:
    event = event.adapted(screen)
    if event.widget is None or (widget := event.widget.find(screen)) is None:
        return event
    return replace(event, widget=event.widget._replace(bounds=widget.bounds))
