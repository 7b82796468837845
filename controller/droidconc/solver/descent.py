"""The alternating variable method: moves one number at a time downhill, in strides that double.

It runs the app's arithmetic as it is, floats and all, and tries whole numbers before finer ones.
"""

from droidconc.model.expr import Expr, Model
from droidconc.solver.distance import Distance
from droidconc.solver.numerals import Numerals, spell

_TRIALS = 600
_PLACES = 7
_LIMITS = {"I": 2.0**31, "J": 2.0**63}


def descend(distance: Distance, numerals: Numerals, start: Model) -> Model | None:
    model, best, trials = start, distance(start), 0

    def improves(variable: Expr, stride: float, places: int) -> bool:
        nonlocal model, best, trials
        number = round(numerals.read(variable, model[variable]) + stride, places)
        if not best or trials >= _TRIALS or abs(number) >= _LIMITS.get(variable.sort, 1e19):
            return False
        trials += 1
        trial = model | {variable: spell(number, variable.sort)}
        if (nearer := distance(trial)) >= best:
            return False
        model, best = trial, nearer
        return True

    for places in range(_PLACES):
        variables = [each for each, number in numerals.numbers.items() if number.sort in "FD" or places == 0]
        unit, moved = 10**-places, True
        while moved:
            moved = False
            for variable in variables:
                # A longer first stride gets off the level ground that rounding and integer division make.
                for stride in (unit * size for size in (1, -1, 10, -10, 1000, -1000)):
                    longer = stride
                    while improves(variable, longer, places):
                        longer *= 2
                    if longer != stride:
                        moved = True
                        break
    return None if best else model
