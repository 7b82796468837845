"""Satisfiability for the search, which asks many easy questions: most are answered by trying the obvious values."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from droidconc.model.evaluate import evaluate, to_bits, to_float
from droidconc.model.expr import Expr, Model, Value, negate, parts_of
from droidconc.reach.terms import NULL, OBJECT, default_of, is_location
from droidconc.solver.slicing import connected
from droidconc.solver.solver import Solver

_MAX_GUESSES = 60


class Solving:
    def __init__(self, timeout_ms: int = 1000) -> None:
        self._solver = Solver(timeout_ms)
        self._answers: dict[frozenset[Expr], Model | bool] = {}
        self.gave_up = 0

    def refutes(self, constraints: Sequence[Expr], hints: Mapping[Expr, Value]) -> bool:
        """A quick test, which leaves out arithmetic on floats and operations on text: those can take seconds."""
        return self.solve([*filter(_is_plain, constraints)], hints) is False

    def solve(self, constraints: Sequence[Expr], hints: Mapping[Expr, Value]) -> Model | bool:
        """Values for all the variables, as near to `hints` as is easy. False if there are none; True if unknown."""
        values = {each: hints.get(each, default_of(each.sort).value) for part in constraints for each in part.variables}
        is_known = True
        solved: set[Expr] = set()
        for constraint in constraints:
            if constraint in solved or evaluate(constraint, values):
                continue
            group = connected(constraints, constraint.variables)
            solved.update(group)
            key = frozenset(group)
            if key not in self._answers:
                is_absurd = not group or any(negate(each) in key for each in group)
                self._answers[key] = not is_absurd and (_guess(group, values) or self._ask(group, values))
            answer = self._answers[key]
            if answer is False:
                return False
            if answer is True:
                is_known = False
                self.gave_up += 1
            else:
                values |= answer
        return values if is_known else True

    def _ask(self, group: Sequence[Expr], values: Model) -> Model | bool:
        timeouts = self._solver.timeouts
        return self._solver.solve([], group, values) or self._solver.timeouts > timeouts


def _guess(group: Sequence[Expr], values: Model) -> Model | None:
    """Moves one location to a constant of the failing constraints, or next to one. That also keeps values small."""
    own = {each: values[each] for part in group for each in part.variables}
    failing = [each for each in group if not evaluate(each, own)]
    movable = frozenset.intersection(*(each.variables for each in failing))
    constants = dict.fromkeys(constant for each in failing for constant in _constants(each))
    guesses = (
        {**own, variable: value}
        for variable in sorted(filter(is_location, movable), key=repr)
        for value in _near(variable.sort, [*constants], own[variable])
    )
    tried = (guess for _, guess in zip(range(_MAX_GUESSES), guesses, strict=False))
    return next((guess for guess in tried if all(evaluate(each, guess) for each in (*failing, *group))), None)


def _near(sort: str, constants: Sequence[Expr], current: Value) -> Iterator[Value]:
    known = [*(each.value for each in constants if each.sort == sort), current]
    if sort in "IJ":
        yield from (near for value in (*known, 0) for step in (0, 1, -1) if abs(near := int(value) + step) < 1 << 31)
    elif sort in "FD":
        yield from (to_bits(sort, to_float(sort, int(value)) + step) for value in known for step in (0, 1, -1))
    else:
        yield from (*known, *((NULL.value, OBJECT.value) if sort == "R" else ("", "1", "a")))


@lru_cache(maxsize=20_000)
def _is_plain(expr: Expr) -> bool:
    if expr.op in ("eq", "ne") and not any(arg.args for arg in expr.args):
        return True
    return expr.sort in "IJZ" and all(map(_is_plain, expr.args))


@lru_cache(maxsize=20_000)
def _constants(expr: Expr) -> tuple[Expr, ...]:
    return tuple(part for part in parts_of([expr]) if part.op == "const")
