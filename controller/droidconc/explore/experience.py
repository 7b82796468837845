"""What earlier Steps say about each action, and about each branch that still lacks an arm."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from droidconc.explore.actions import Action
from droidconc.explore.path import Path
from droidconc.model.expr import Expr, Value, apply, const, negate
from droidconc.model.step import Decision, Step, Write, label_of, location_of
from droidconc.solver.distance import Distance

_SUMMARIES = 12  # For each action.
_DECISIONS, _WRITES = 120, 100  # Of a summary.
_FALSE_ALARMS = 4  # For each site.


@dataclass
class Summary:
    decisions: list[Decision]
    writes: Mapping[str, Write]
    values: Mapping[Expr, Value]


@dataclass
class _Gap:
    """A site that lacks an arm, as it was last met."""

    distance: Distance  # To another arm.
    values: dict[Expr, Value]
    record: float = math.inf  # The least distance so far.
    detours: int = 0

    @property
    def is_on_text(self) -> bool:
        return any(each.sort == "S" for each in self.values)


class Experience:
    """The Steps seen so far. All the lanes of a search share it."""

    def __init__(self, is_open: Callable[[str], bool]) -> None:
        """`is_open` says whether a branch instruction still lacks an arm."""
        self._is_open = is_open
        self.summaries: dict[Action, dict[object, Summary]] = defaultdict(dict)
        self.gaps: dict[str, _Gap] = {}
        self.steered: dict[str, dict[str, None]] = defaultdict(dict)  # The sites of the gaps that depend on each key.
        self.alarms: Counter[str] = Counter()
        self.solvable: set[str] = set()  # The sites whose conditions have depended on an input.
        self._failed: set[str] = set()
        self._plural: set[str] = set()
        self._numerals: set[str] = set()  # The labels of the numbers that are typed a digit at a time.

    def key(self, location: str) -> str:
        """A new activity or dialog stands for the last one, so a field goes by its label unless it comes in numbers."""
        label = label_of(location)
        return location if label in self._plural else label

    def is_wanted(self, site: str) -> bool:
        if self.alarms[site] >= _FALSE_ALARMS or site.endswith("!pin"):
            return False
        return site not in self._failed if "!" in site else self._is_open(site)

    def is_awaited(self, location: str) -> bool:
        """Whether a missed arm depends on it."""
        return any(map(self.is_wanted, self.steered.get(location, ())))

    def learn(self, action: Action | None, path: Path) -> None:
        step = path.step
        self.solvable.update(decision.site for decision in path.decisions)
        for located in (filter(None, map(location_of, step.values)), step.writes):
            self._plural.update(label for label, count in Counter(map(label_of, located)).items() if count > 1)
        self._numerals.update(label_of(location) for location, write in step.writes.items() if _adds_digit(write))
        distinct: dict[Expr, Decision] = {}
        for decision in step.decisions:
            if decision.arm == "fails":
                self._failed.add(decision.site)
            if any(map(location_of, decision.condition.variables)):
                distinct.setdefault(decision.condition, decision)
        decisions = list(distinct.values())[:_DECISIONS]
        for site, _, condition in decisions:
            if "!" not in site and self.is_wanted(site):
                self._note_gap(site, condition, step)
        if action is not None:
            known = self.summaries[action]
            arms = tuple(decision[:2] for decision in decisions)
            known.pop(arms, None)
            known[arms] = self._summary(decisions, step)
            if len(known) > _SUMMARIES:
                del known[next(iter(known))]

    def _summary(self, decisions: list[Decision], step: Step) -> Summary:
        """Of many writes it keeps those that a gap depends on, and of the values those that it needs."""
        writes = step.writes
        if len(writes) > _WRITES:
            kept = sorted(writes, key=lambda location: self.key(location) not in self.steered)[:_WRITES]
            writes = {location: writes[location] for location in kept}
        terms = [*(each.condition for each in decisions), *(each.term for each in writes.values() if each.term)]
        needed = frozenset().union(*(each.variables for each in terms))
        return Summary(decisions, writes, {each: value for each, value in step.values.items() if each in needed})

    def _note_gap(self, site: str, condition: Expr, step: Step) -> None:
        with suppress(KeyError):  # `isa` has no concrete meaning.
            values = {each: step.values[each] for each in condition.variables}
            if condition.op == "ne" and any(label_of(location_of(each)) in self._numerals for each in values):
                condition = _by_digits(condition)
            distance = distance_from(condition)
            gap = self.gaps.setdefault(site, _Gap(distance, values))
            gap.distance, gap.values = distance, values
            for location in filter(None, map(location_of, values)):
                self.steered[self.key(location)][site] = None


def _adds_digit(write: Write) -> bool:
    """As in `code = code * 10 + key`."""
    parts = write.term.args if write.term and write.term.op == "add" else ()
    return any(part.op == "mul" and const(part.sort, 10) in part.args for part in parts)


def _by_digits(condition: Expr) -> Expr:
    """On a keypad, 48 is nearer to 48213 than 99 is."""
    sides = condition.args[0].args if condition.args[0].op == "cmp" else condition.args
    if sides[0].sort not in "IJ":
        return condition
    return apply("ne", "Z", *(apply("spell", "S", side) for side in sides))


@lru_cache(maxsize=4096)
def distance_from(condition: Expr) -> Distance:
    """To the values for which it no longer holds."""
    return Distance([negate(condition)])
