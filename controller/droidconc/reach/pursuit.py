"""The search for one target, with the concrete validation of what it proposes."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache

from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.formula import formula
from droidconc.reach.estimates import Estimates
from droidconc.reach.goals import goals_for
from droidconc.reach.locations import Target
from droidconc.reach.recorder import Recorder
from droidconc.reach.search import HEURISTICS, Effort, Search
from droidconc.reach.sequences import Candidate
from droidconc.reach.solving import Solving
from droidconc.reach.summary import Arms, Present, Witness

_FIRST_ITERATIONS = 60
_MAX_SEARCHES = 5  # Each may take twice as many iterations as the one before.
_VALIDATIONS = 2  # In one search. A failure teaches the model something, so searching again beats going on.
_MAX_FAILURES = 6
_FIRST_PREFIX = 10  # The most events that a first search may replay ahead of its own. It doubles with each search.


@dataclass(eq=False)
class Pursuit:
    """How things stand with one target."""

    target: Target
    events: tuple[Event, ...] | None = None  # The shortest genuine run that got there.
    anchors: int | None = None  # How many that has, if the search built it.
    is_direct: bool = False  # Whether the search built all of it, with no events taken over from exploring.
    is_confirmed: bool = False
    effort: Effort = field(default_factory=Effort)
    searches: int = 0
    model_size: int = 0  # At the last search.
    is_exhausted: bool = False
    needs: str = ""  # The last condition on the way to it.
    gave_up: bool = False  # The solver did.
    failed: set[tuple[object, ...]] = field(default_factory=set)  # Starts of sequences that went wrong when run.
    unmodelled: set[str] = field(default_factory=set)  # What the paths in those depend on.

    @property
    def has_hope(self) -> bool:
        """Whether more iterations could help, with nothing new learnt."""
        return 0 < self.searches < _MAX_SEARCHES and not self.is_exhausted and len(self.failed) < _MAX_FAILURES


@dataclass
class Pursuer:
    recorder: Recorder
    walk: Walk  # One that the recorder hears.
    arms: Arms
    check: Callable[[], None]  # Raises once the budget is spent.
    heuristics: Collection[str] = HEURISTICS
    solving: Solving = field(default_factory=Solving)

    def __post_init__(self) -> None:
        self._estimates = lru_cache(maxsize=1)(lambda _size: Estimates(self.recorder.model))

    def pursue(self, pursuit: Pursuit) -> None:
        """Looks for a sequence that is shorter than any so far."""
        model, target = self.recorder.model, pursuit.target
        is_stale = pursuit.model_size == len(model.summaries) and not pursuit.has_hope
        if is_stale or len(pursuit.failed) >= _MAX_FAILURES + pursuit.searches:
            return
        marked = any(each in model.passing for each in target.evidence)
        goals = goals_for(target.evidence | (frozenset() if marked else target.approaches), model, self.arms)
        if not goals:
            return
        pursuit.model_size = len(model.summaries)
        pursuit.needs = " and ".join(map(formula, goals[0].conditions[-2:]))[:300]
        iterations = _FIRST_ITERATIONS << min(pursuit.searches + 3 * (pursuit.events is not None), _MAX_SEARCHES - 1)
        longest = _FIRST_PREFIX << pursuit.searches if pursuit.searches < _MAX_SEARCHES - 1 else math.inf
        is_put_off = False
        pursuit.searches += 1
        present = self.recorder.present if pursuit.events is None else None
        search = self.search(pursuit.effort, present)
        search.reuses_witnesses = pursuit.events is None
        known, validations, gave_up = pursuit.events, 0, self.solving.gave_up
        for candidate in search.candidates(goals, iterations, self.check):
            if known is not None and candidate.length > len(known):
                continue
            if len(candidate.prefix.events) > longest and not self.recorder.is_at(candidate.prefix):
                is_put_off = True
                continue
            spelt = _spelt(candidate)
            if any(spelt[: len(start)] == start for start in pursuit.failed):
                continue
            if self._validate(candidate, pursuit):
                pursuit.events, pursuit.is_confirmed = self.recorder.events, False
                pursuit.is_direct = not candidate.prefix.events
                pursuit.anchors = sum(move.role == "anchor" for move in candidate.moves)
                return
            if (validations := validations + 1) >= min(pursuit.searches, _VALIDATIONS):
                break
        pursuit.is_exhausted, pursuit.gave_up = search.is_exhausted and not is_put_off, self.solving.gave_up > gave_up

    def search(self, effort: Effort, present: Present | None) -> Search:
        estimates = self._estimates(len(self.recorder.model.summaries))
        return Search(estimates, self.solving, self.heuristics, effort, present)

    def go_to(self, prefix: Witness) -> None:
        if not self.recorder.is_at(prefix):
            self.walk.restart()
            self.recorder.repeat(prefix)

    def _validate(self, candidate: Candidate, pursuit: Pursuit) -> bool:
        recorder, evidence = self.recorder, pursuit.target.evidence
        self.go_to(candidate.prefix)
        ran = 0
        astray = None
        for summary, _, parameters in candidate.moves:
            if summary.action not in recorder.offered:
                break
            expected = summary.leads_to(recorder.behind)
            taken = recorder.perform(summary.action, parameters)
            ran += 1
            if not evidence.isdisjoint(taken.trail):
                return True
            # The screen may differ in a way that does not matter, so the run goes on while it can.
            if astray is None and taken.destination != expected and ran < len(candidate.moves):
                astray = ran
                summary.failures += 1
        is_cut_short = ran < len(candidate.moves)
        pursuit.failed.add(_spelt(candidate)[: 1 + ((astray or ran) if is_cut_short else ran)])
        pursuit.unmodelled.update(*(move.summary.unmodelled for move in candidate.moves if move.role != "connector"))
        return False


def _spelt(candidate: Candidate) -> tuple[object, ...]:
    moves = ((move.summary.action, frozenset(move.parameters.items())) for move in candidate.moves)
    return candidate.prefix.events, *moves
