"""How many events it takes, at the least, to get from the launch to a state with some location changed."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count

from droidconc.model.evaluate import evaluate
from droidconc.model.expr import Expr, Value
from droidconc.reach.model import Model
from droidconc.reach.summary import Summary
from droidconc.reach.terms import as_sort, is_location

_Node = tuple[str, Expr]  # A state, and a location that no longer holds what the launch left in it.


class Estimates:
    """For a model as it is now. They leave out the paths' conditions, and follow a value from location to location."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.depths = {state: len(route) for state, route in model.routes(model.start)}
        self.launched = cache(self._launched)
        self._costs: dict[_Node, int] = {}
        self._settled: set[Expr] = set()

    def to_change(self, variable: Expr, state: str) -> float:
        if variable not in self._settled:
            self._settle(variable)
        return self._costs.get((state, variable), math.inf)

    def _launched(self, variable: Expr) -> Value | None:
        content = self.model.content(variable, self.model.launched) if is_location(variable) else None
        return content.value if content else None

    def _settle(self, wanted: Expr) -> None:
        """Finds the shortest paths over nodes, for it and for the locations that are copied into it."""
        order = count()
        pending: list[tuple[int, int, _Node]] = []
        copies: dict[_Node, list[_Node]] = defaultdict(list)
        written: dict[Expr, set[Summary]] = {}
        unread = [wanted]
        while unread:
            if (variable := unread.pop()) in written:
                continue
            written[variable] = set()
            for summary, effect in self._writers(variable):
                written[variable].add(summary)
                node = summary.destination, variable
                if not self._keeps(variable, effect):
                    pending.append((self.depths.get(summary.source, len(self.depths)) + 1, next(order), node))
                for source in filter(is_location, effect.variables):
                    copies[summary.source, source].append(node)
                    unread.append(source)
        heapq.heapify(pending)
        costs: dict[_Node, int] = {}
        while pending:
            cost, _, node = heapq.heappop(pending)
            if node not in costs:
                costs[node] = cost
                state, variable = node
                onward = {each.destination for each in self.model.leaving[state] if each not in written[variable]}
                for following in (*copies.get(node, ()), *((each, variable) for each in onward)):
                    heapq.heappush(pending, (cost + 1, next(order), following))
        self._costs |= costs
        self._settled.update(written)

    def _writers(self, variable: Expr) -> Iterator[tuple[Summary, Expr]]:
        for summary in self.model.summaries:
            if (effect := self.model.effect(summary, str(variable.value))) is not None:
                yield summary, as_sort(effect, variable.sort) or effect

    def _keeps(self, variable: Expr, effect: Expr) -> bool:
        """Whether the effect, run in the launch's state, gives the launch's value."""
        values = {each: value for each in effect.variables if (value := self.launched(each)) is not None}
        return len(values) == len(effect.variables) and evaluate(effect, values) == self.launched(variable)
