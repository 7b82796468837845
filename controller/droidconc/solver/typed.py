"""Solves for what a user types: text, and the numbers that are parsed from it.

The cheap ways come first. Some only approximate the constraints, so every answer is checked against them.
"""

from collections.abc import Sequence

from droidconc.model.expr import FALSE, Expr, Model, parts_of
from droidconc.solver.descent import descend
from droidconc.solver.distance import Distance
from droidconc.solver.fields import Fields
from droidconc.solver.guesses import guess, tidy
from droidconc.solver.mutation import mutate
from droidconc.solver.numerals import Numerals, unspelt
from droidconc.solver.rewriting import frozen, with_known_lengths

# Z3 either solves a formula on IEEE floats quickly or takes many seconds, so those get a fifth of the time.
_FLOAT_DIVISOR = 5


def solve_typed(constraints: Sequence[Expr], start: Model, timeout_ms: int) -> Model | bool:
    """A model; False if there is none among the texts of a likely length; True if the search gave up."""
    distance = Distance(constraints)
    if (model := guess(distance, start)) is not None:
        return model
    plain = unspelt(constraints)
    if (model := descend(Distance(plain), Numerals(plain, start), start)) is not None and distance.is_zero(model):
        return model
    fields = Fields(plain, start)
    if fields.constraints and isinstance(solved := solve_typed(fields.constraints, fields.start, timeout_ms), dict):
        model = fields.joined(solved)
        if distance.is_zero(model):
            return model
    simple = frozen(plain, start)
    outcome = _ask_z3(distance, simple, start, timeout_ms)
    if outcome is True or (outcome is False and simple != plain):
        return mutate(distance, start) or True
    return outcome


def _ask_z3(distance: Distance, constraints: Sequence[Expr], start: Model, timeout_ms: int) -> Model | bool:
    # Z3 is slow to load, and many runs never get this far.
    from droidconc.solver.relaxed import relax
    from droidconc.solver.smt import check
    from droidconc.solver.vectors import Vectors

    numerals = Numerals(constraints, start)
    has_floats = any(part.sort in "FD" for part in parts_of(constraints))
    if has_floats:
        timeout_ms //= _FLOAT_DIVISOR
    if numerals.constraints:
        outcome = (relax if has_floats else check)(numerals.constraints, timeout_ms)
        if outcome is False:
            return False
        if isinstance(outcome, dict):
            near = [start | each for each in numerals.spellings(outcome)]
            if model := next(filter(distance.is_zero, near), None) or descend(distance, numerals, near[-1]):
                return model
        if has_floats:
            outcome = check(numerals.constraints, timeout_ms)
            if isinstance(outcome, bool):
                return outcome
            return next(filter(distance.is_zero, (start | each for each in numerals.spellings(outcome))), True)
        if outcome is True:
            return True
    constraints = with_known_lengths(constraints, start)
    if FALSE in constraints:
        return False
    outcome = check(constraints, timeout_ms, Vectors(constraints, start))
    if isinstance(outcome, bool):
        return outcome
    return tidy(distance, start | outcome) if distance.is_zero(start | outcome) else True
