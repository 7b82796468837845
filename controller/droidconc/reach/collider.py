"""Collider as a whole. The paper's two phases take turns here, so that an easy target need not wait for the rest."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random
from time import monotonic
from typing import Protocol

from droidconc.explore.auto import Auto
from droidconc.explore.choices import Choices
from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.step import Step
from droidconc.reach.locations import Target, branch_target
from droidconc.reach.model import Model
from droidconc.reach.pursuit import Pursuer, Pursuit
from droidconc.reach.recorder import Assume, Recorder, trail_of
from droidconc.reach.search import HEURISTICS
from droidconc.reach.summariser import Summariser
from droidconc.reach.summary import Arms
from droidconc.reach.variations import Variations
from droidconc.runner.budget import RESTART_COST
from droidconc.runner.protocol import Runner

_FIRST_ALLOWANCE, _LAST_ALLOWANCE = 100, 800  # The events that each phase of a round may spend. It doubles.
_IDLE_ROUNDS = 3  # It stops after this many in a row that learn nothing.
_FEW_TARGETS = 20
_SEARCHING_SHARE, _LEAST_SEARCH_SECONDS = 0.5, 2  # With more targets: of the other phases' time, and for each turn.
_STONES = 20  # In a round.
_MAX_REFUTATIONS = 3
_SHORTENINGS = 3


class Setting(Protocol):
    """What Collider needs besides a Runner."""

    @property
    def arms(self) -> Arms: ...

    def leads(self, targets: Iterable[Target]) -> Iterable[str]:
        """The arms that may lead to the targets, the nearest first."""

    def observe(self, events: Sequence[Event], step: Step) -> None:
        """Is shown each Step of a genuine life."""

    def replay(self, events: Sequence[Event]) -> Sequence[Step]:
        """Runs them without shadowing."""

    def check(self) -> None:
        """Raises once the budget is spent."""


class _AllowanceSpentError(Exception):
    pass


class Collider:
    def __init__(
        self,
        runner: Runner,
        choices: Choices,
        setting: Setting,
        model: Model,
        assume: Assume | None,
        heuristics: Collection[str] = HEURISTICS,
        seed: int = 0,
    ) -> None:
        self._setting = setting
        self.model = model
        self._recorder = Recorder(model, self._observe, assume)
        branches = [f"{site}:{arm}" for site, arms in setting.arms.items() for arm in arms]
        self._auto = Auto(runner, choices, branches, Random(seed), lambda _: None)
        self._auto.planner = self
        self._pursuer = Pursuer(self._recorder, self._auto.walk, setting.arms, setting.check, heuristics)
        self._variations = Variations(self._pursuer, Random(seed))
        apart: Walk = Walk(runner, choices, "state", lambda _: self._recorder.hear(apart))
        self._summariser = Summariser(self._recorder, apart, setting.arms, self._pursuer.solving)
        self._allowance = 0
        self._is_helper = False
        self._watching: dict[str, list[Pursuit]] = defaultdict(list)
        self._refuted: dict[Pursuit, set[tuple[Event, ...]]] = defaultdict(set)
        self._stones: dict[str, Pursuit] = {}
        self.covered: set[str] = set()  # In genuine lives.
        self.pursuits: list[Pursuit] = []
        self.shortens: Collection[
            str
        ] = ()  # The locations that get a direct sequence, even if exploring runs into them.
        self.seconds = dict.fromkeys(["exploring", "summarising", "searching"], 0.0)
        self.on_reached: Callable[[Pursuit], None] = lambda _: None

    def helping(self, leader: Collider) -> Collider:
        """Makes it a further lane of the leader's search. It explores and pursues, and leaves summarising to that."""
        self._watching, self._refuted, self._stones = leader._watching, leader._refuted, leader._stones
        self.covered, self.pursuits, self.on_reached = leader.covered, leader.pursuits, leader.on_reached
        self.shortens, self._is_helper = leader.shortens, True
        return self

    def aim(self, targets: Iterable[Target]) -> None:
        for pursuit in map(Pursuit, targets):
            self.pursuits.append(pursuit)
            for evidence in pursuit.target.evidence:
                self._watching[evidence].append(pursuit)

    def pursuit_of(self, branch: str) -> Pursuit | None:
        """What was tried for an arm, as a target or on the way to one."""
        return next(iter(self._watching.get(branch, ())), None) or self._stones.get(branch)

    def explore(self, events: int) -> None:
        self._allowance = events + RESTART_COST
        with self._timed("exploring"), suppress(_AllowanceSpentError):
            self._auto.search()

    def hear(self) -> None:
        self._recorder.hear(self._auto.walk)
        self._allowance -= 1 if len(self._auto.walk.path) else RESTART_COST

    def attempt(self) -> bool:
        """As auto's Planner, it only ends the exploring."""
        if self._allowance < 0 or (self.pursuits and all(each.events is not None for each in self.pursuits)):
            raise _AllowanceSpentError
        return False

    def search(self) -> None:
        # Many targets lie all over the app, so it pays to map more of it before searching for each.
        allowance, idle = min(_FIRST_ALLOWANCE + 10 * (len(self.pursuits) - 1), _LAST_ALLOWANCE), 0
        if self.model.summaries:
            self._pursue_targets()
        while self._open and (idle < _IDLE_ROUNDS or any(each.has_hope for each in self._open)):
            before = len(self.model.passing), len(self.model.actions), len(self.covered)
            self.explore(allowance)
            self._summariser.is_thorough = len(self.covered) == before[-1]
            self._pursue_targets()
            if not self._open:
                break
            # With many targets, exploring gets most of them, so it keeps most of the events for as long as it pays.
            aside = allowance if self._summariser.is_thorough or len(self._open) <= _FEW_TARGETS else allowance // 6
            leads = list(self._setting.leads(each.target for each in self._open))
            with self._timed("exploring"):
                missed = [*(each.target.location for each in self._open), *leads]
                self._variations.work((each for each in missed if each not in self.covered), aside // 2)
            self._summariser.wanted = {*leads, *(place for each in self._open for place in each.target.evidence)}
            with self._timed("summarising"):
                is_summarised = self._is_helper or self._summariser.work(aside)
            self._pursue_targets()
            self._pursue_stones([lead for lead in leads if not lead.endswith(":fails")])
            self._pursue_targets()
            is_idle = before == (len(self.model.passing), len(self.model.actions), len(self.covered))
            idle = idle + 1 if is_idle and (is_summarised or allowance == _LAST_ALLOWANCE) else 0
            allowance = min(2 * allowance, _LAST_ALLOWANCE)

    def confirm(self) -> None:
        """Replays without shadowing the runs that got to targets. One replay serves all the targets on its way."""
        while waiting := [each.events for each in self.pursuits if each.events is not None and not each.is_confirmed]:
            events = max(waiting, key=len)
            self._recorder.lose()
            self._judge(events, self._setting.replay(events), self.pursuits)

    def overhear(self, events: Sequence[Event], steps: Sequence[Step]) -> None:
        """Takes in a replay that was made for another purpose, which saves one. Some targets wait to be shortened."""
        self._judge(events, steps, (each for each in self.pursuits if each.target.location not in self.shortens))

    def _judge(self, events: Sequence[Event], steps: Sequence[Step], pursuits: Iterable[Pursuit]) -> None:
        for pursuit in pursuits:
            claimed = pursuit.events
            if claimed is None or pursuit.is_confirmed or claimed != tuple(events[: len(claimed)]):
                continue
            trails = map(trail_of, steps[: len(claimed) + 1])
            length = next((n for n, trail in enumerate(trails) if trail & pursuit.target.evidence), None)
            if length is None:
                self._refuted[pursuit].add(claimed)
                pursuit.events = pursuit.anchors = None
                pursuit.unmodelled.add("something that differs between runs")
            else:
                pursuit.events, pursuit.is_confirmed = claimed[:length], True
                self.on_reached(pursuit)

    @property
    def _open(self) -> list[Pursuit]:
        return [each for each in self.pursuits if each.events is None and len(self._refuted[each]) < _MAX_REFUTATIONS]

    def _deadline(self) -> float:
        """Searching for each of hundreds of targets could leave no time to run the app."""
        if len(self._open) <= _FEW_TARGETS:
            return math.inf
        earned = _SEARCHING_SHARE * (self.seconds["exploring"] + self.seconds["summarising"])
        return monotonic() + max(_LEAST_SEARCH_SECONDS, earned - self.seconds["searching"])

    def _pursue_targets(self) -> None:
        with self._timed("searching"):
            # Sequences that go astray must leave the other phases their turn.
            self._allowance, deadline = _LAST_ALLOWANCE // 4, self._deadline()
            for pursuit in sorted(self._open, key=lambda each: each.searches):
                if pursuit.events is None and self._allowance > 0 and monotonic() < deadline:
                    self._pursuer.pursue(pursuit)
            # A sequence that goes astray teaches the model what the next one has to allow for.
            for pursuit in self.pursuits * _SHORTENINGS:
                is_stumbled_on = pursuit.events and not pursuit.is_direct and not pursuit.is_confirmed
                if is_stumbled_on and pursuit.target.location in self.shortens:
                    pursuit.model_size = 0
                    self._pursuer.pursue(pursuit)
        self.confirm()

    def _pursue_stones(self, leads: Sequence[str]) -> None:
        """Goes for arms on the way. What lies behind one cannot always be summarised from an assumed state."""
        left, deadline = _STONES, self._deadline()
        with self._timed("searching"):
            for lead in leads:
                is_wanted = lead not in self.covered and lead not in self._watching
                if left and is_wanted and self._open and monotonic() < deadline:
                    stone = self._stones.setdefault(lead, Pursuit(branch_target(lead)))
                    searches = stone.searches
                    self._pursuer.pursue(stone)
                    left -= stone.searches - searches

    def _observe(self, events: tuple[Event, ...], step: Step) -> None:
        self._setting.observe(events, step)
        trail = trail_of(step)
        self.covered |= trail
        for pursuit in (each for place in trail for each in self._watching.get(place, ())):
            is_shorter = pursuit.events is None or len(events) < len(pursuit.events)
            if is_shorter and not pursuit.is_confirmed and events not in self._refuted[pursuit]:
                pursuit.events, pursuit.anchors, pursuit.is_direct = events, None, False

    @contextmanager
    def _timed(self, phase: str) -> Iterator[None]:
        started = monotonic()
        try:
            yield
        finally:
            self.seconds[phase] += monotonic() - started
