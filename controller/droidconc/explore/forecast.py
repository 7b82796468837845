"""What an action would do if it were fired now, going by its earlier Steps and by what the app's locations hold.

A Step's decisions range over the locations that it read, so they can be evaluated again in another state. One that
comes out the other way foretells another path, at no cost in events or solver calls. In the same way a Step's writes
tell whether repeating it would bring a missed branch's condition closer, as with a counter.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from droidconc.explore.actions import Action
from droidconc.model.evaluate import evaluate
from droidconc.model.expr import Expr, Value, decode_value, negate
from droidconc.model.step import Decision, Step, Write, label_of
from droidconc.solver.distance import Distance

_SUMMARIES = 12  # For each action.
_DECISIONS = 120  # Of a summary.
_FALSE_ALARMS = 4  # For each site.
_DETOURS = 60  # The events that may be spent on nearing a site without getting nearer than ever.
_MOST_REPEATS = 250


class Omen(StrEnum):
    NEW_ARM = "an arm that nothing has taken"
    FAILED_CHECK = "a null, a zero divisor or a bad index"
    NEW_PATH = "a path that this action has not taken"
    NEARER = "a state that is nearer to a missed arm"


class Forecast(NamedTuple):
    omen: Omen
    site: str = ""
    repeats: float = 0  # How many more such events it takes after this one.


@dataclass
class _Summary:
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


class Experience:
    """The Steps seen so far. All the lanes of a search share it."""

    def __init__(self, is_open: Callable[[str], bool]) -> None:
        """`is_open` says whether a branch instruction still lacks an arm."""
        self._is_open = is_open
        self.summaries: dict[Action, dict[object, _Summary]] = defaultdict(dict)
        self.gaps: dict[str, _Gap] = {}
        self.steered: dict[str, dict[str, None]] = defaultdict(dict)  # The sites of the gaps that depend on each key.
        self.alarms: Counter[str] = Counter()
        self._failed: set[str] = set()
        self._plural: set[str] = set()

    def key(self, location: str) -> str:
        """A new activity or dialog stands for the last one, so a field goes by its label unless it comes in numbers."""
        label = label_of(location)
        return location if label in self._plural else label

    def is_wanted(self, site: str) -> bool:
        if self.alarms[site] >= _FALSE_ALARMS or site.endswith("!pin"):
            return False
        return site not in self._failed if "!" in site else self._is_open(site)

    def learn(self, action: Action | None, step: Step) -> None:
        located = [_location(variable) for variable in step.values if _location(variable)]
        self._plural.update(label for label, count in Counter(map(label_of, located)).items() if count > 1)
        distinct: dict[Expr, Decision] = {}
        for decision in step.decisions:
            if decision.arm == "fails":
                self._failed.add(decision.site)
            if any(map(_location, decision.condition.variables)):
                distinct.setdefault(decision.condition, decision)
        decisions = list(distinct.values())[:_DECISIONS]
        for site, _, condition in decisions:
            if "!" not in site and self.is_wanted(site):
                self._note_gap(site, condition, step)
        if action is not None:
            known = self.summaries[action]
            path = tuple(decision[:2] for decision in decisions)
            known.pop(path, None)
            known[path] = _Summary(decisions, step.writes, step.values)
            if len(known) > _SUMMARIES:
                del known[next(iter(known))]

    def _note_gap(self, site: str, condition: Expr, step: Step) -> None:
        with suppress(KeyError):  # `isa` has no concrete meaning.
            distance, values = _distance_from(condition), {each: step.values[each] for each in condition.variables}
            gap = self.gaps.setdefault(site, _Gap(distance, values))
            gap.distance, gap.values = distance, values
            for location in filter(None, map(_location, values)):
                self.steered[self.key(location)][site] = None


class Forecaster:
    """Follows one life of the app after another."""

    def __init__(self, experience: Experience) -> None:
        self._experience = experience
        self._held: dict[str, Value] = {}  # By key, as the agent spells a location's content.
        self._forecasts: dict[Action, Forecast | None] = {}
        self._readers: dict[str, set[Action]] = defaultdict(set)  # Those whose forecast went by each key.
        self._gaps = 0

    def observe(self, action: Action | None, step: Step) -> None:
        """Takes in an event, or with no action a launch."""
        experience = self._experience
        experience.learn(action, step)
        if action is None:
            self._held.clear()
        if action is None or self._gaps != len(experience.gaps):
            self._forecasts.clear()
            self._gaps = len(experience.gaps)
        else:
            self._forecasts.pop(action, None)
        read = {
            _location(each): f'"{value}' if each.sort == "S" else value
            for each, value in step.values.items()
            if _location(each)
        }
        for location, content in (read | {location: write.new for location, write in step.writes.items()}).items():
            if self._held.get(key := experience.key(location)) != content:
                self._held[key] = content
                for reader in self._readers.pop(key, ()):
                    self._forecasts.pop(reader, None)

    def __call__(self, action: Action) -> Forecast | None:
        """None if it should do again what it has done."""
        forecast = self._forecasts.get(action)
        if action not in self._forecasts or (forecast and forecast.site and not self._is_worth(forecast)):
            forecast = self._forecasts[action] = self._foretell(action)
        return forecast

    def _is_worth(self, forecast: Forecast) -> bool:
        gaps = self._experience.gaps
        is_spent = forecast.omen is Omen.NEARER and gaps[forecast.site].detours >= _DETOURS
        return not is_spent and self._experience.is_wanted(forecast.site)

    def settle(self, forecast: Forecast) -> bool:
        """Charges its site for a forecast that was acted on. True if it led nearer to a missed arm than ever."""
        if forecast.omen is not Omen.NEARER:
            self._experience.alarms[forecast.site] += 1  # If it was right, the site is no longer wanted anyway.
            return False
        gap = self._experience.gaps[forecast.site]
        distance = gap.distance(self._now(gap.values, None))
        is_record = distance < gap.record
        gap.record = min(gap.record, distance)
        gap.detours += _DETOURS // 3 if not distance else 0 if is_record else 1
        return is_record and distance > 0

    def _foretell(self, action: Action) -> Forecast | None:
        forecast = None
        for summary in reversed(self._experience.summaries[action].values()):
            values = self._now(summary.values, action)
            changed = {variable for variable, value in values.items() if value != summary.values[variable]}
            doubtful = (each for each in summary.decisions if not changed.isdisjoint(each.condition.variables))
            turn = next((each.site for each in doubtful if not _holds(each.condition, values)), None)
            if turn is None:
                return self._approach(action, summary, values)
            if self._experience.is_wanted(turn):
                return Forecast(Omen.FAILED_CHECK if "!" in turn else Omen.NEW_ARM, turn)
            forecast = Forecast(Omen.NEW_PATH)
        return forecast

    def _approach(self, action: Action, summary: _Summary, values: Mapping[Expr, Value]) -> Forecast | None:
        """The gap that the summary's writes would close in the fewest repeats."""
        experience = self._experience
        written = {key: write for each, write in summary.writes.items() if (key := experience.key(each))}
        sites = {site: None for key in written for site in experience.steered.get(key, ())}
        best = None
        for site in sites:
            if not self._is_worth(Forecast(Omen.NEARER, site)):
                continue
            gap = experience.gaps[site]
            before = self._now(gap.values, action)
            after = dict(before)
            for variable in before:
                if write := written.get(experience.key(_location(variable))):
                    after[variable] = _result(variable, write, values, before[variable])
            far, near = (math.expm1(min(gap.distance(each), 50)) for each in (before, after))
            if near < far and (repeats := near / (far - near)) <= (best.repeats if best else _MOST_REPEATS):
                best = Forecast(Omen.NEARER, site, repeats)
        return best

    def _now(self, values: Mapping[Expr, Value], reader: Action | None) -> dict[Expr, Value]:
        """What these variables would be now. One that this life has not touched is taken to be as it was."""
        now = dict(values)
        for variable, value in values.items():
            if location := _location(variable):
                key = self._experience.key(location)
                if reader is not None:
                    self._readers[key].add(reader)
                if key in self._held:
                    now[variable] = _value_of(variable.sort, self._held[key], value)
        return now


def _location(variable: Expr) -> str:
    """Empty for an event's parameter."""
    name = str(variable.value)
    return name[1:] if name.startswith("@") else ""


def _value_of(sort: str, content: Value, otherwise: Value) -> Value:
    """A string's content starts with a quote, and a box's with its sort."""
    if sort == "R":
        return str(content)
    if sort == "S":
        return content[1:] if isinstance(content, str) and content.startswith('"') else otherwise
    try:
        return int(decode_value(sort, str(content).rpartition(" ")[2]))
    except ValueError:
        return otherwise


def _result(variable: Expr, write: Write, values: Mapping[Expr, Value], otherwise: Value) -> Value:
    if write.term is not None and write.term.sort == variable.sort:
        with suppress(KeyError):
            return evaluate(write.term, values)
    return _value_of(variable.sort, write.new, otherwise)


_distance_from = lru_cache(maxsize=4096)(lambda condition: Distance([negate(condition)]))


def _holds(condition: Expr, values: Mapping[Expr, Value]) -> bool:
    try:
        return not _distance_from(condition).is_zero(values)
    except KeyError:
        return True
