"""The solver that the search calls: it slices, caches, and tries a small range value by value before asking Z3."""

import time
from collections.abc import Mapping, Sequence
from functools import lru_cache

from droidconc.model.evaluate import TRANSCENDENTAL, evaluate
from droidconc.model.expr import Expr, Model, Value, conjuncts, parts_of
from droidconc.solver.rewriting import folded, rewritten
from droidconc.solver.slicing import connected
from droidconc.solver.typed import solve_typed

_SMALL_RANGE = 4096  # Any coordinate or key code. Z3 takes a tenth of a second over one division of floats.


class Solver:
    def __init__(self, timeout_ms: int = 2000) -> None:
        self.timeout_ms = timeout_ms
        self.calls = 0
        self.timeouts = 0
        self.wasted = 0.0  # The processor seconds that went into finding no model.
        self._solve = lru_cache(maxsize=20_000)(self._solve_group)

    def solve(self, holding: Sequence[Expr], goals: Sequence[Expr], values: Mapping[Expr, Value]) -> Model | None:
        """New values for as few variables as will make `goals` true. `values` satisfies `holding`, which stays true."""
        self.calls += 1
        started = time.thread_time()
        wanted = [part for goal in goals for part in conjuncts(goal)]
        constraints = list(dict.fromkeys([*(part for each in holding for part in conjuncts(each)), *wanted]))
        changed: Model = {}
        for goal in wanted:
            if not changed.keys().isdisjoint(goal.variables) or _holds(goal, values):
                continue
            group = tuple(rewritten(connected(constraints, goal.variables), folded))
            model = self._solve(group, _starting_point(group, values)) if goal.variables else False
            if isinstance(model, bool):
                self.timeouts += model
                self.wasted += time.thread_time() - started
                return None
            changed |= model
        return changed

    def _solve_group(self, constraints: tuple[Expr, ...], start: tuple[tuple[Expr, Value], ...]) -> Model | bool:
        """With no model, whether that is for lack of time."""
        if start:
            return solve_typed(constraints, dict(start), self.timeout_ms)
        variables = frozenset().union(*(each.variables for each in constraints))
        if len(variables) == 1 and (span := _span(constraints)) is not None:
            fitting = frozenset.intersection(*(_satisfying(each, span) for each in constraints))
            return dict.fromkeys(variables, _middle(sorted(fitting))) if fitting else False
        from droidconc.solver.smt import check  # Most runs on taps alone never need it, and it is slow to load.

        return check(constraints, self.timeout_ms)


def _starting_point(group: Sequence[Expr], values: Mapping[Expr, Value]) -> tuple[tuple[Expr, Value], ...]:
    """The present values of a group that is about text or decimals, from which its search starts; else nothing."""
    parts = [part for part in parts_of(group) if part.variables]
    sorts = {part.sort for part in parts if part.op in ("var", *TRANSCENDENTAL) or part.sort == "S"}
    if "R" in sorts or sorts.isdisjoint("SFD"):
        return ()
    variables = sorted({each for constraint in group for each in constraint.variables}, key=repr)
    return tuple((each, values.get(each, "" if each.sort == "S" else 0)) for each in variables)


def _holds(condition: Expr, values: Mapping[Expr, Value]) -> bool:
    try:
        return bool(evaluate(condition, values))
    except KeyError:  # It has a new variable, or an operation such as `isa` that only Z3 interprets.
        return False


def _span(constraints: Sequence[Expr]) -> range | None:
    """The first bounds that the constraints put on their one variable, which are its domain, if it is small."""
    bounds: dict[str, int] = {}
    for each in constraints:
        if each.op in ("ge", "lt") and each.args[0].op == "var" and each.args[1].op == "const":
            bounds.setdefault(each.op, int(each.args[1].value))
    if len(bounds) < 2 or bounds["lt"] - bounds["ge"] > _SMALL_RANGE:
        return None
    return range(bounds["ge"], bounds["lt"])


@lru_cache(maxsize=4096)
def _satisfying(constraint: Expr, span: range) -> frozenset[int]:
    (variable,) = constraint.variables
    return frozenset(value for value in span if evaluate(constraint, {variable: value}))


def _middle(values: Sequence[int]) -> int:
    """The middle of the first unbroken run: a tap there still lands if the layout shifts by a pixel."""
    length = next((index for index, value in enumerate(values) if value != values[0] + index), len(values))
    return values[length // 2]
