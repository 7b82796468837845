"""What an action would do if it were fired now, going by its earlier Steps and by what the app's locations hold.

A Step's decisions range over the locations that it read, so they can be evaluated again in another state. One that
comes out the other way foretells another path, at no cost in events or solver calls. In the same way a Step's writes
tell whether repeating it would bring a missed branch's condition closer, as with a counter.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from droidconc.explore.actions import Action
from droidconc.explore.experience import Experience, Summary, distance_from
from droidconc.explore.path import Path
from droidconc.model.evaluate import evaluate
from droidconc.model.expr import Expr, Value, decode_value
from droidconc.model.step import Step, Write, location_of

_DETOURS = 90  # The events that may be spent on nearing a site without getting nearer than ever.
_MOST_REPEATS = 250
# The variables and writes that forecasts may go through for each event, and may save up. Near screens come first.
_WORK_PER_EVENT, _MOST_WORK = 1000, 20_000
_GAP_WORK = 10  # What measuring a distance counts as.


class Omen(StrEnum):
    NEW_ARM = "an arm that nothing has taken"
    NEW_INPUT = "an input that comes to a missed arm for the first time, where it can be solved for"
    FAILED_CHECK = "a null, a zero divisor or a bad index"
    NEW_PATH = "a path that this action has not taken"
    NEARER = "a state that is nearer to a missed arm"


class Forecast(NamedTuple):
    omen: Omen
    site: str = ""
    repeats: float = 0  # How many more such events it takes after this one.


class Forecaster:
    """Follows one life of the app after another."""

    def __init__(self, experience: Experience) -> None:
        self._experience = experience
        self._held: dict[str, Value] = {}  # By key, as the agent spells a location's content.
        self._typed: set[str] = set()  # The keys whose content depends on an input.
        self._owners: dict[str, dict[str, str]] = defaultdict(dict)  # By class, the object that each key was last in.
        self._objects: set[str] = set()
        self._forecasts: dict[Action, Forecast | None] = {}
        self._readers: dict[str, set[Action]] = defaultdict(set)  # Those whose forecast went by each key.
        self._gaps = 0
        self._work = _MOST_WORK

    def observe(self, action: Action | None, path: Path) -> None:
        """Takes in the path's last event, or with no action its launch."""
        experience, step = self._experience, path.step
        experience.learn(action, path)
        self._work = min(self._work + _WORK_PER_EVENT, _MOST_WORK)
        if action is None:
            for known in (self._held, self._typed, self._owners, self._objects):
                known.clear()
        if action is None or self._gaps != len(experience.gaps):
            self._forecasts.clear()
            self._gaps = len(experience.gaps)
        else:
            self._forecasts.pop(action, None)
        contents = {
            location: f'"{value}' if variable.sort == "S" else value
            for variable, value in step.values.items()
            if (location := location_of(variable))
        }
        contents.update((location, write.new) for location, write in step.writes.items())
        for owner in dict.fromkeys(location.partition("#")[2] for location in contents):
            self._meet(owner)
        for location, content in contents.items():
            key, owner, slot = experience.key(location), location.partition("#")[2], path.store.get(location)
            self._hold(key, content, is_typed=bool(slot and slot.term))
            if ":" in owner and key != location:
                self._owners[owner.rpartition(":")[0]][key] = owner

    def _meet(self, owner: str) -> None:
        """The fields of a new object are zero until it writes them."""
        if owner not in self._objects:
            self._objects.add(owner)
            for key in self._owners.pop(owner.rpartition(":")[0], ()):
                self._hold(key, 0, is_typed=False)

    def _hold(self, key: str, content: Value, *, is_typed: bool) -> None:
        if self._held.get(key) != content or is_typed != (key in self._typed):
            self._held[key] = content
            (self._typed.add if is_typed else self._typed.discard)(key)
            for reader in self._readers.pop(key, ()):
                self._forecasts.pop(reader, None)

    def __call__(self, action: Action) -> Forecast | None:
        """None if it should do again what it has done."""
        forecast = self._forecasts.get(action)
        if action not in self._forecasts or (forecast and forecast.site and not self._is_worth(forecast)):
            if self._work <= 0:
                return None
            forecast = self._forecasts[action] = self._foretell(action)
        return forecast

    def _is_worth(self, forecast: Forecast) -> bool:
        gaps = self._experience.gaps
        is_spent = forecast.omen is Omen.NEARER and gaps[forecast.site].detours >= _DETOURS
        is_spent |= forecast.omen is Omen.NEW_INPUT and forecast.site in self._experience.solvable
        return not is_spent and self._experience.is_wanted(forecast.site)

    def settle(self, forecast: Forecast, step: Step) -> bool:
        """Charges its site for a forecast that was acted on. True if it led nearer to a missed arm than ever."""
        if forecast.omen is not Omen.NEARER:
            self._experience.alarms[forecast.site] += 1  # If it was right, the site is no longer wanted anyway.
            return False
        gap = self._experience.gaps[forecast.site]
        is_met = any(decision.site == forecast.site for decision in step.decisions)
        distance = gap.distance(gap.values if is_met and gap.is_on_text else self._now(gap.values, None))
        is_record = distance < gap.record
        gap.record = min(gap.record, distance)
        # The state is now right for another action to take the arm. If that does not follow, it seldom will next time.
        is_handed_on = not distance and not is_met
        gap.detours = gap.detours + _DETOURS // 3 if is_handed_on else 0 if is_record else gap.detours + 1
        return is_record and not is_handed_on

    def _foretell(self, action: Action) -> Forecast | None:
        forecast = None
        for summary in reversed(self._experience.summaries[action].values()):
            self._work -= len(summary.values) + len(summary.writes) + len(summary.decisions)
            values = self._now(summary.values, action)
            changed = {variable for variable, value in values.items() if value != summary.values[variable]}
            doubtful = (each for each in summary.decisions if not changed.isdisjoint(each.condition.variables))
            turn = next((each.site for each in doubtful if not _holds(each.condition, values)), None)
            if turn is None:
                return self._new_input(summary) or self._approach(action, summary, values)
            if self._experience.is_wanted(turn):
                return Forecast(Omen.FAILED_CHECK if "!" in turn else Omen.NEW_ARM, turn)
            forecast = forecast or self._venture(action, summary)
        return forecast

    def _new_input(self, summary: Summary) -> Forecast | None:
        for site, _, condition in summary.decisions if self._typed else ():
            keys = (self._experience.key(location_of(variable)) for variable in condition.variables)
            if not self._typed.isdisjoint(keys) and "!" not in site and self._is_worth(Forecast(Omen.NEW_INPUT, site)):
                return Forecast(Omen.NEW_INPUT, site)
        return None

    def _venture(self, action: Action, summary: Summary) -> Forecast:
        """An unknown path is the way on if the state is as near to a gap as it has been, as in a sequence of keys."""
        for site in self._gaps_moved_by(summary):
            gap = self._experience.gaps[site]
            self._work -= _GAP_WORK
            if gap.distance(self._now(gap.values, action)) <= gap.record < math.inf:
                return Forecast(Omen.NEARER, site)
        return Forecast(Omen.NEW_PATH)

    def _gaps_moved_by(self, summary: Summary) -> list[str]:
        experience = self._experience
        sites = {site: None for each in summary.writes for site in experience.steered.get(experience.key(each), ())}
        return [site for site in sites if self._is_worth(Forecast(Omen.NEARER, site))]

    def _approach(self, action: Action, summary: Summary, values: Mapping[Expr, Value]) -> Forecast | None:
        """The gap that the summary's writes would close in the fewest repeats."""
        if not (sites := self._gaps_moved_by(summary)):
            return None
        experience = self._experience
        written = {experience.key(location): write for location, write in summary.writes.items()}
        own = {site: condition for site, _, condition in summary.decisions}
        best = None
        for site in sites:
            gap = experience.gaps[site]
            self._work -= _GAP_WORK
            if site in own and gap.is_on_text:  # Each key adds itself to the text, and then tests that.
                distances = gap.distance(gap.values), distance_from(own[site])(values)
            else:
                before = self._now(gap.values, action)
                after = dict(before)
                for variable in before:
                    if write := written.get(experience.key(location_of(variable))):
                        after[variable] = _result(variable, write, values, before[variable])
                distances = gap.distance(before), gap.distance(after)
            far, near = (math.expm1(min(each, 50)) for each in distances)
            if near < far and (repeats := near / (far - near)) <= (best.repeats if best else _MOST_REPEATS):
                best = Forecast(Omen.NEARER, site, repeats)
        return best

    def _now(self, values: Mapping[Expr, Value], reader: Action | None) -> dict[Expr, Value]:
        """What these variables would be now. One that this life has not touched is taken to be as it was."""
        now = dict(values)
        for variable, value in values.items():
            if location := location_of(variable):
                key = self._experience.key(location)
                if reader is not None:
                    self._readers[key].add(reader)
                if key in self._held:
                    now[variable] = _value_of(variable.sort, self._held[key], value)
        return now


def _value_of(sort: str, content: Value, otherwise: Value) -> Value:
    """A string's content starts with a quote, and a box's with its sort."""
    if sort == "R":
        return str(content or "null")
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


def _holds(condition: Expr, values: Mapping[Expr, Value]) -> bool:
    try:
        return not distance_from(condition).is_zero(values)
    except KeyError:
        return True
