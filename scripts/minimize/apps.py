"""What the benchmarks on real apps share: random taps, and flakiness to inject."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from droidconc.minimize.goals import Goal
from droidconc.minimize.oracle import Events, Observation, Outcome
from droidconc.minimize.trials import observe
from droidconc.model.event import Event
from droidconc.model.screen import Rect
from droidconc.model.step import SCREEN, Step, Write
from droidconc.runner.app import AppRunner

TAPS = 500
_DIALOG = Rect(30, 220, 330, 420)


def random_taps(seed: int, count: int = TAPS) -> Events:
    chance = random.Random(seed)
    return tuple(Event.of("tap", x=chance.randrange(360), y=chance.randrange(640)) for _ in range(count))


@dataclass
class _Node:
    step: Step
    observation: Observation
    children: dict[Event, "_Node"] = field(default_factory=dict)


class RecordedApp:
    """One seed gives one run in the sandbox, so a sequence that has run before is answered from a record."""

    def __init__(self, app: AppRunner) -> None:
        self._app = app
        self._roots: dict[bool, _Node] = {}

    def run(self, events: Events, goal: Goal, *, shadowed: bool = False) -> Outcome:
        observations = []
        for node in self.nodes(events, shadowed=shadowed):
            before, goal = goal, goal.after(node.step)
            observations.append(node.observation._replace(advances=goal != before))
            if goal.is_empty:
                return Outcome(len(observations) - 1, observations)
        return Outcome(None, observations)

    def nodes(self, events: Events, *, shadowed: bool = False) -> Iterator[_Node]:
        live = enumerate(self._app.steps(events, "inputs" if shadowed else "off"))

        def really(position: int) -> _Node:
            step = next((step for index, step in live if index == position), Step())
            return _Node(Step(branches=step.branches, crash=step.crash, activity=step.activity), observe(step))

        node = self._roots[shadowed] = self._roots.get(shadowed) or really(0)
        yield node
        for position, event in enumerate(events, 1):
            if node.step.ends_run:
                return
            if event not in node.children:
                node.children[event] = really(position)
            yield (node := node.children[event])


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
