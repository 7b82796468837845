"""How far some values are from satisfying a set of constraints."""

import math
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from droidconc.model.evaluate import Evaluator
from droidconc.model.expr import OPPOSITES, Expr, Value

_FAR = 50.0


class Distance:
    def __init__(self, constraints: Sequence[Expr]) -> None:
        self.constraints = constraints
        self._evaluate = Evaluator(constraints)

    def __call__(self, values: Mapping[Expr, Value]) -> float:
        """Zero if they satisfy all. It falls as the two sides of a failed comparison come closer."""
        known = self._evaluate(values)
        return sum(_distance(each, True, known) for each in self.constraints)

    def failing(self, values: Mapping[Expr, Value]) -> list[Expr]:
        known = self._evaluate(values)
        return [each for each in self.constraints if not known[each]]

    def is_zero(self, values: Mapping[Expr, Value]) -> bool:
        return not self.failing(values)


def _distance(condition: Expr, wanted: bool, known: Mapping[Expr, Any]) -> float:
    if known[condition] == wanted:
        return 0.0
    if condition.op == "not":
        return _distance(condition.args[0], not wanted, known)
    if condition.op in ("all", "any"):
        parts = [_distance(each, wanted, known) for each in condition.args]
        return sum(parts) if (condition.op == "all") == wanted else min(parts)
    if condition.op in ("starts", "ends") and wanted:
        text, word = (known[each] for each in condition.args)
        return _keys_to_end(text, word) if condition.op == "ends" else _keys_to_make(text, word)
    if condition.op not in OPPOSITES or condition.args[0].sort == "R":
        return _FAR
    left, right = condition.args
    if left.sort == "S":
        text, word = (right, left) if left.op == "const" else (left, right)
        is_window = text.op == "slice" and text.args[0].op == "concat"  # The last few keys.
        return (_keys_to_end if is_window else _keys_to_make)(known[text], known[word])
    if left.op == "find" and right.op == "const" and known[left] < 0:
        return _keys_to_end(known[left.args[0]], known[left.args[1]])
    if left.op == "ite" and not left.args[1].variables and not left.args[2].variables:  # A Java boolean.
        return _distance(left.args[0], not known[left.args[0]], known)
    if left.op in ("cmp", "cmpl", "cmpg") and not right.variables:
        left, right = left.args
    gap = abs(known[left] - known[right])
    return 1e-9 + math.log1p(gap) if math.isfinite(gap) else _FAR


def _keys_to_make(text: str, word: str) -> float:
    """By deleting from the end, and then typing."""
    shared = sum(takewhile(bool, map(str.__eq__, text, word, strict=False)))
    return 1e-9 + math.log1p(len(text) + len(word) - 2 * shared)


def _keys_to_end(text: str, word: str) -> float:
    """By typing on until the text ends in the word."""
    return 1e-9 + math.log1p(next(left for left in range(len(word) + 1) if text.endswith(word[: len(word) - left])))
