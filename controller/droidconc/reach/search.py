"""The paper's sequence generation (Figure 4): a best-first search from the target back to the launch.

The paper adds an anchor and a whole run of connectors at once. Here a sequence grows by one event at a time, so that
the many runs of connectors that are never needed are never built.
"""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, product
from typing import NamedTuple

from droidconc.model.evaluate import evaluate
from droidconc.model.event import SYSTEM_KINDS
from droidconc.model.expr import Expr
from droidconc.reach.estimates import Estimates
from droidconc.reach.heuristics import ALTERNATIVES, merged, undoes
from droidconc.reach.sequences import Candidate, Loop, Partial, effects_on
from droidconc.reach.solving import Solving
from droidconc.reach.summary import Present, Summary, Turn, Witness
from droidconc.reach.terms import distance, is_location, rewrite

HEURISTICS = ("equivalent-anchors", "connectors", "increment-decrement")

# Priorities are counted in events.
_DEMOTION = 12
_HOPELESS = 40  # For a condition that no known path changes. Only events that were run before may meet it.
_UNMET = 2  # For a condition that the launch does not meet.
_BLOCKED = 5  # The same, where it takes the solver to see that.
_FAMILIAR = 0.5  # For each sequence before it that had the same state and dependencies.
_REUSE = 3  # For starting from events that were run before. They tend to hold some that are not needed.
_WITNESSES = 6  # How many of those are tried in each state.
_LONGEST_DETOUR = 10  # From the present screen to a sequence's start.
_MAX_COMBINATIONS = 256
_MAX_TIMEOUTS = 2  # Of the solver, in one search. Longer sequences would only ask it harder questions.
_PLAIN_KINDS = ("tap", "back", "menu", "text")  # Where another kind does the same, these make the clearer test.


class Goal(NamedTuple):
    """A path to the target within one handler."""

    summary: Summary
    conditions: tuple[Expr, ...]


@dataclass
class Effort:
    iterations: int = 0
    anchors_tried: int = 0
    anchors_pruned: int = 0  # The anchors that contradict the sequence.


class Search:
    def __init__(
        self,
        estimates: Estimates,
        solving: Solving,
        heuristics: Collection[str],
        effort: Effort,
        present: Present | None = None,
    ) -> None:
        """A sequence that can follow `present` is preferred, since it saves a restart."""
        self._present = present
        self._estimates, model = estimates, estimates.model
        self._detours = dict(model.routes(present.state, present.witness.behind)) if present else {}
        self._model = model
        self._solving = solving
        self._heuristics = heuristics
        self._effort = effort
        self._visits: Counter[tuple[str, tuple[Expr, ...]]] = Counter()
        self._worklist: list[tuple[float, int, int, Partial | Candidate]] = []
        self._order = count()
        self._seen: set[tuple[object, ...]] = set()
        self._is_possible = cache(self._can_hold)
        self._bounds = cache(model.likely_bounds)
        self._unlikely: set[Partial] = set()  # They need a number to overflow or to change its sign, so they wait.
        self._probed: set[Partial] = set()
        self.reuses_witnesses = True
        self.is_exhausted = False  # No sequence is left: the summaries allow no other.

    def candidates(self, goals: Iterable[Goal], iterations: int, check: Callable[[], None]) -> Iterator[Candidate]:
        """Complete sequences, the most promising first. `check` is called at each iteration, and may raise."""
        for summary, conditions in sorted(goals, key=lambda goal: (goal.summary.failures, _is_odd(goal.summary))):
            if partial := Partial(summary.source).after(summary, "target", conditions, self._model):
                self._push(partial, _DEMOTION * self._repeats(partial, "equivalent-anchors"))
        gave_up = self._solving.gave_up
        while self._worklist and iterations and self._solving.gave_up - gave_up < _MAX_TIMEOUTS:
            priority, _, demotion, item = heapq.heappop(self._worklist)
            if isinstance(item, Candidate):
                yield item
                continue
            check()
            if item not in self._probed and self._is_blocked(item):
                heapq.heappush(self._worklist, (priority + _BLOCKED, next(self._order), demotion, item))
                continue
            iterations -= 1
            self._effort.iterations += 1
            is_likely = item not in self._unlikely
            bounds = [bound for each in item.dependencies if is_likely for bound in self._bounds(each)]
            is_possible = all(map(self._is_possible, item.constraints))
            if is_possible and not self._solving.refutes([*item.constraints, *bounds], item.hints):
                self._complete(item, demotion)
                self._visits[item.state, item.dependencies] += 1
                if self._remaining(item) < math.inf:
                    self._extend(item, demotion)
            elif is_possible and bounds:
                self._unlikely.add(item)
                heapq.heappush(self._worklist, (priority + 2 * _DEMOTION, next(self._order), demotion, item))
            else:
                self._effort.anchors_pruned += item.links[0].role == "anchor"
        self.is_exhausted = not self._worklist
        yield from (item for *_, item in sorted(self._worklist) if isinstance(item, Candidate))

    def _is_blocked(self, partial: Partial) -> bool:
        """Whether no choice of parameters lets it follow the launch. `_remaining` supposes that one does."""
        self._probed.add(partial)
        free = [each for each in partial.constraints if not all(map(is_location, each.variables))]
        contents = {each: self._model.content(each, self._model.launched) for each in partial.dependencies if free}
        known = {variable: content for variable, content in contents.items() if content}
        return self._solving.refutes([rewrite(each, known) for each in free], partial.hints)

    def _can_hold(self, constraint: Expr) -> bool:
        """False if it asks for a value that no path ever stores, which no number of anchors will mend."""
        ranges = {each: values for each in constraint.variables if (values := self._model.range_of(each)) is not None}
        if len(ranges) < len(constraint.variables) or math.prod(map(len, ranges.values())) > _MAX_COMBINATIONS:
            return True
        return any(evaluate(constraint, dict(zip(ranges, each, strict=True))) for each in product(*ranges.values()))

    def _push(self, partial: Partial, demotion: int) -> None:
        familiarity = _FAMILIAR * self._visits[partial.state, partial.dependencies]
        priority = _cost(partial) + min(self._remaining(partial), _HOPELESS) + familiarity + demotion
        heapq.heappush(self._worklist, (priority, next(self._order), demotion, partial))

    def _remaining(self, partial: Partial) -> float:
        """An estimate of the events that it will take to bring the launch's state to meet the constraints."""
        estimates = self._estimates
        values = {each: value for each in partial.dependencies if (value := estimates.launched(each)) is not None}
        unmet = [([each], 1.0) for each in partial.dependencies if each not in values]
        for constraint in partial.constraints:
            if constraint.variables <= values.keys() and (gap := distance(constraint, values)):
                unmet.append(([*constraint.variables], gap))
        ways = (min(estimates.to_change(each, partial.state) for each in variables) for variables, _ in unmet)
        longest = max([estimates.depths.get(partial.state, _DEMOTION), *ways])
        return longest + sum(_UNMET + min(math.log2(gap), _DEMOTION) / 2 for _, gap in unmet)

    def _complete(self, partial: Partial, demotion: int) -> None:
        model = self._model
        if candidate := self._from_present(partial):
            heapq.heappush(self._worklist, (_cost(partial) + demotion - 1, -next(self._order), demotion, candidate))
            return
        prefixes = [Witness(model.launched)] if partial.state == model.start else []
        if self.reuses_witnesses:
            others = sorted(filter(None, (each.witness for each in model.leaving[partial.state])), key=_length)
            spread = others[:: max(1, len(others) // _WITNESSES)]
            prefixes += (each for each in (partial.links[0].summary.witness, *spread) if each and each.events)
        for prefix in {id(each.events): each for each in prefixes}.values():
            if candidate := partial.completed(prefix, model, self._solving):
                # A loop's rounds are left out, or every way of unrolling it would be tried first.
                priority = _cost(partial) + len(prefix.events) + _REUSE * bool(prefix.events) + demotion
                heapq.heappush(self._worklist, (priority, -next(self._order), demotion, candidate))

    def _from_present(self, partial: Partial) -> Candidate | None:
        detour = self._detours.get(partial.state)
        if self._present is None or detour is None or len(detour) > _LONGEST_DETOUR:
            return None
        for hop in reversed(detour):
            conditions = merged([hop], self._model.handlers[hop.source, hop.action], is_anchor=False)
            if (longer := partial.after(hop, "connector", conditions, self._model)) is None:
                return None
            # The route has seen to its own returns.
            partial = replace(longer, behind=()) if hop.turn.closes else longer
        return partial.completed(self._present.witness, self._model, self._solving)

    def _extend(self, partial: Partial, demotion: int) -> None:
        first = partial.parts[0]
        edges = self._model.arriving[partial.state].items()
        for edge, arriving in sorted(edges, key=lambda edge: (edge[1][0].is_doubtful, _is_odd(edge[1][0]))):
            groups: dict[tuple[tuple[tuple[Expr, Expr], ...], Turn], list[Summary]] = {}
            for summary in arriving:
                effects = effects_on(partial.dependencies, summary, self._model)
                if effects is not None:
                    groups.setdefault((tuple(effects.items()), summary.turn), []).append(summary)
            for (effect, _), group in groups.items():
                if not effect and edge[0] in partial.visited:
                    continue
                if isinstance(first, Loop) and first.body[0].summary in group:
                    continue
                role, heuristic = ("anchor", "equivalent-anchors") if effect else ("connector", "connectors")
                group.sort(key=lambda each: (each.failures, not each.witness, len(each.conditions)))
                ways = [(each, each.conditions, 0) for each in group[:ALTERNATIVES]]
                if heuristic in self._heuristics:
                    common = merged(group, self._model.handlers[edge], is_anchor=bool(effect))
                    ways = [(group[0], common, 0), *((*way[:2], _DEMOTION) for way in ways if way[1] != common)]
                for summary, conditions, penalty in ways:
                    self._prepend(partial, summary, role, conditions, demotion + penalty)

    def _prepend(
        self, partial: Partial, summary: Summary, role: str, conditions: Sequence[Expr], demotion: int
    ) -> None:
        longer = partial.after(summary, role, conditions, self._model)
        if role == "connector":
            if longer:
                self._push(longer, demotion + _DEMOTION * self._repeats(longer, "connectors"))
            return
        self._effort.anchors_tried += 1
        if longer is None:
            self._effort.anchors_pruned += 1
            return
        if "increment-decrement" in self._heuristics and undoes(summary, partial):
            demotion += _DEMOTION
        for each in (longer, longer.accelerated(conditions, self._model)):
            if each:
                self._push(each, demotion + _DEMOTION * self._repeats(each, "equivalent-anchors"))

    def _repeats(self, partial: Partial, heuristic: str) -> bool:
        """Whether another sequence asks the same of the same state, so that this one matters only if that fails."""
        key = partial.state, partial.behind, frozenset(partial.constraints)
        is_repeat = key in self._seen
        self._seen.add(key)
        return is_repeat and heuristic in self._heuristics


def _length(witness: Witness) -> int:
    return len(witness.events)


def _cost(partial: Partial) -> float:
    summaries = (link.summary for link in partial.links)
    return sum(1 + 4 * each.failures / each.runs + _is_odd(each) / 16 + _is_upheaval(each) for each in summaries)


def _is_upheaval(summary: Summary) -> bool:
    """Such an event runs much of the app's code, on every screen, and so offers the search many false starts."""
    return summary.choice.event.kind in SYSTEM_KINDS


def _is_odd(summary: Summary) -> bool:
    event = summary.choice.event
    return event.kind not in _PLAIN_KINDS or (event.kind == "tap" and not event.widget)
