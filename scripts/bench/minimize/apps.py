"""What the benchmarks on real apps share: random taps, and flakiness to inject."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from droidconc.minimize.oracle import Events, Observation, Outcome
from droidconc.minimize.trials import observe
from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.model.screen import Rect
from droidconc.model.step import SCREEN, Step, Write
from droidconc.runner.app import AppRunner
from droidconc.runner.protocol import Mode

TAPS = 500
_DIALOG = Rect(30, 220, 330, 420)


def random_taps(seed: int, count: int = TAPS) -> Events:
    chance = random.Random(seed)
    return tuple(Event.of("tap", x=chance.randrange(360), y=chance.randrange(640)) for _ in range(count))


class _Edge(NamedTuple):
    step: Step
    observation: Observation
    state: int  # The one that it leads to.


class RecordedApp:
    """One seed gives one run in the sandbox, so what has run before is answered from a record.

    With `skips_idle`, a tap that took none of the app's branches and changed nothing on the screen, in storage or among
    the timers counts as leaving the state as it was. Most random taps are such, so far fewer sequences are new.
    """

    def __init__(self, app: AppRunner, *, skips_idle: bool = False) -> None:
        self._app = app
        self._skips_idle = skips_idle
        self.record: dict[Mode | tuple[int, Event], _Edge] = {}  # The launches, and each event in each state.

    def run(self, events: Events, goal: Goal, *, shadowed: bool = False) -> Outcome:
        observations = []
        for edge in self.edges(events, "inputs" if shadowed else "off"):
            before, goal = goal, goal.after(edge.step)
            observations.append(edge.observation._replace(advances=goal != before))
            if goal.is_empty:
                return Outcome(len(observations) - 1, observations)
        return Outcome(None, observations)

    def edges(self, events: Events, mode: Mode = "off") -> Iterator[_Edge]:
        is_live = mode not in self.record
        if is_live:
            self.record[mode] = _edge(self._app.restart(mode), len(self.record))
        yield (edge := self.record[mode])
        behind: list[Event] = []  # What the real app must do to catch up.
        for event in events:
            if edge.step.ends_run:
                return
            state = edge.state
            if (state, event) in self.record:
                edge = self.record[state, event]
                behind += [event] * (edge.state != state)
            else:
                if not is_live:
                    self._app.restart(mode)
                step = [self._app.fire(each) for each in (*behind, event)][-1]
                is_live, behind = True, []
                is_idle = self._skips_idle and mode == "off" and not (step.branches or step.writes or step.ends_run)
                edge = self.record[state, event] = _edge(step, state if is_idle else len(self.record))
            yield edge


def _edge(step: Step, state: int) -> _Edge:
    return _Edge(Step(branches=step.branches, crash=step.crash, activity=step.activity), observe(step), state)


@dataclass
class FlakyOracle:
    """Stands between the minimiser and the app. It drops events, and puts a modal dialog in front of the app.

    The dialog takes every tap up to and including one outside it, which closes it.
    """

    app: RecordedApp
    goal: Goal
    chance: random.Random
    dropped: float = 0  # Each event's chance.
    dialog_at_launch: float = 0
    dialog_later: float = 0  # After each event.
    width: int = 1

    def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
        return [self._run(trace, shadowed) for trace in traces]

    def _run(self, trace: Events, shadowed: bool) -> Outcome:
        covered = [self.chance.random() < self.dialog_at_launch]
        delivered = []
        for event in trace:
            arrives = self.chance.random() >= self.dropped
            delivered.append(arrives and not covered[-1])
            stays = covered[-1] and (not arrives or _DIALOG.contains(event.number("x"), event.number("y")))
            covered.append(stays or self.chance.random() < self.dialog_later)
        events = tuple(event for event, arrives in zip(trace, delivered, strict=True) if arrives)
        real = self.app.run(events, self.goal, shadowed=shadowed)
        if real.reached is None:
            return Outcome(None)
        seen: list[Observation] = []
        behind = -1
        for position, arrives in enumerate([True, *delivered]):
            behind += arrives
            observation = real.observations[behind] if arrives else Observation(real.observations[behind].place)
            if covered[position]:
                observation = observation._replace(place=tuple(f"dialog {name}" for name in observation.place))
            if position and covered[position] != covered[position - 1]:
                observation = observation._replace(writes={**observation.writes, SCREEN: Write("", "dialog")})
            seen.append(observation)
            if behind == real.reached:
                break
        return Outcome(len(seen) - 1, seen)
