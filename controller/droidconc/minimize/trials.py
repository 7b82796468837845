"""The oracle of a real app. The functions that take an app run where the app is, so little has to travel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from droidconc.minimize.oracle import Events, Observation, Outcome
from droidconc.model.crash import Crash
from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.model.regions import widget_at
from droidconc.model.screen import Screen
from droidconc.model.step import Step
from droidconc.pool.pool import Pool
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget
from droidconc.runner.protocol import Mode


@dataclass
class AppOracle:
    pool: Pool
    goal: Goal
    seed: int
    budget: Budget
    varies_seed: bool = False  # Whether each run gets the next seed, so that the app's own randomness shows.
    _runs: Iterator[int] = field(default_factory=count)

    @property
    def width(self) -> int:
        return self.pool.size

    def next_seed(self) -> int:
        return (self.seed + next(self._runs) * self.varies_seed) % (1 << 31)

    def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
        mode: Mode = "inputs" if shadowed else "off"

        def one(request: tuple[Events, int]) -> Outcome:
            self.budget.check()
            outcome, fired = self.pool.run(trial, self.goal, *request, mode)
            self.budget.restarts += 1
            self.budget.events += fired
            return outcome

        return self.pool.each(one, [(trace, self.next_seed()) for trace in traces])


def trial(app: AppRunner, goal: Goal, events: Events, seed: int, mode: Mode) -> tuple[Outcome, int]:
    """Runs the events until the goal is reached. Also gives how many were run."""
    app.seed, app.needs_branches = seed, bool(goal.branches or goal.places)
    try:
        return _trial(app, goal, events, mode)
    finally:
        app.needs_branches = True


def _trial(app: AppRunner, goal: Goal, events: Events, mode: Mode) -> tuple[Outcome, int]:
    for _ in range(2):  # A sandbox that was killed from outside says nothing about the trace.
        left, observations = goal, []
        for step in app.steps(events, mode):
            before, left = left, left.after(step)
            observations.append(observe(step, advances=left != before))
            if left.is_empty:
                return Outcome(len(observations) - 1, observations), len(observations) - 1
        if step.crash is None or step.crash.kind != "killed":
            break
    return Outcome(None), len(observations) - 1


def observe(step: Step, *, advances: bool = False) -> Observation:
    screen = step.screen
    windows = step.activity + "".join(str(tuple(window.root.bounds)) for window in screen.windows)
    place = (windows, step.activity + screen.layout, step.activity + screen.layout + screen.content)
    writes = {location: write._replace(term=None) for location, write in step.writes.items() if write.old != write.new}
    return Observation(place, step.reads, writes, bool(step.opaque), advances)


def ending(app: AppRunner, events: Events, seed: int) -> tuple[Crash | None, int]:
    """The crash that the events end in, and how many of them ran."""
    app.seed = seed
    for fired, step in enumerate(app.steps(events)):  # noqa: B007
        pass
    return step.crash, fired


def with_widgets(app: AppRunner, goal: Goal, events: Events, seed: int) -> tuple[Events, Crash | None] | None:
    """If a run reaches the goal: the events with the widget under each touch, and the crash that it ended in."""
    app.seed = seed
    steps = app.replay(events)
    if not goal.after(*steps).is_empty:
        return None
    named = tuple(map(_with_widget, events, (step.screen for step in steps), strict=False))
    return named + events[len(named) :], steps[-1].crash


def _with_widget(event: Event, screen: Screen) -> Event:
    if event.widget or event.kind not in ("tap", "long"):
        return event
    return replace(event, widget=widget_at(screen, event.number("x"), event.number("y")))
