import random

import pytest

from droidconc.compiler.arithmetic import OPERATIONS
from droidconc.model.evaluate import evaluate, to_bits, to_float
from droidconc.model.expr import apply, compare, const, var
from droidconc.solver.smt import check
from droidconc.solver.solver import Solver
from jvm_support import INTS, LONGS, REALS

X, Y, Z = (var("I", name) for name in "xyz")
EDGES = {"I": INTS, "J": LONGS, **{sort: [to_bits(sort, real) for real in REALS] for sort in "FD"}}


@pytest.mark.parametrize("name", OPERATIONS)
def test_z3_and_the_evaluator_give_an_operation_one_meaning(name):
    """The differential tests hold the evaluator to the VMs."""
    operation, chance = OPERATIONS[name], random.Random(0)
    exprs = [
        apply(operation.op, operation.sort, *(const(sort, chance.choice(EDGES[sort])) for sort in operation.operands))
        for _ in range(25)
    ]
    if operation.sort in "FD":
        exprs = [expr for expr in exprs if (real := to_float(expr.sort, evaluate(expr, {}))) == real]
        exprs = [apply("cmpl", "I", expr, const(expr.sort, evaluate(expr, {}))) for expr in exprs]
    assert check([compare("eq", expr, evaluate(expr, {})) for expr in exprs], 20_000) == {}


def test_only_the_variables_that_bear_on_the_goal_change():
    holding = [apply("lt", "Z", X, Y), compare("eq", Z, 5)]
    model = Solver().solve(holding, [compare("gt", X, 100)], {X: 0, Y: 1, Z: 5})
    assert model.keys() == {X, Y}
    assert 100 < model[X] < model[Y]


def test_overflow_is_solved_for():
    model = Solver().solve([compare("gt", X, 0)], [compare("lt", apply("add", "I", X, const("I", 1)), 0)], {X: 1})
    assert model == {X: 2**31 - 1}


def test_a_coordinate_is_solved_to_the_middle_of_its_cell():
    column = apply("cast", "I", apply("div", "F", apply("cast", "F", X), const("F", to_bits("F", 40.0))))
    on_screen = [compare("ge", X, 0), compare("lt", X, 360)]
    assert Solver().solve(on_screen, [compare("eq", column, 3)], {X: 0}) == {X: 140}
    assert Solver().solve(on_screen, [compare("eq", column, 9)], {X: 0}) is None


def test_a_cached_timeout_is_still_a_timeout(monkeypatch):
    monkeypatch.setattr("droidconc.solver.smt.check", lambda *_: True)
    solver = Solver()
    assert [solver.solve([], [compare("gt", X, 100)], {X: 0}) for _ in range(2)] == [None, None]
    assert solver.timeouts == 2
