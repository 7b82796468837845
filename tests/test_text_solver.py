"""The solver on text and typed numbers, without an app."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from droidconc.model.evaluate import evaluate, to_bits
from droidconc.model.expr import apply, compare, const, var
from droidconc.model.patterns import matches, translate
from droidconc.solver.smt import check
from droidconc.solver.solver import Solver
from droidconc.solver.vectors import Vectors

S, T = var("S", "s"), var("S", "t")
PATIENCE_MS = 60_000


def op(name, sort, *args):
    def wrap(arg):
        if isinstance(arg, float):
            return const(args[0].sort, to_bits(args[0].sort, arg))
        return const("S", arg) if isinstance(arg, str) else const("I", arg) if isinstance(arg, int) else arg

    return apply(name, sort, *map(wrap, args))


def versus(name, number, limit):
    return compare(name, op("cmpl", "I", number, limit), 0)


def whole(text):
    return op("whole", "I", text)


def real(text, sort="D"):
    return op("real", sort, text)


def digits(text):
    return [op("matches", "Z", text, "[0-9]*"), op("is_whole", "Z", text, 32)]


def decimal(text):
    return [op("matches", "Z", text, r"[0-9]*(?:\.[0-9]*)?"), op("is_real", "Z", text)]


BMI = op("div", "D", real(S), op("mul", "D", real(T), real(T)))
TIP = op("cast", "I", op("mul", "D", op("cast", "D", op("div", "F", real(S, "F"), 7.0)), op("cast", "D", whole(T))))
SOLVABLE = {
    "remainder": [*digits(S), compare("eq", op("rem", "I", whole(S), 977), 613), compare("gt", whole(S), 50_000)],
    "overflow": [*digits(S), compare("lt", op("mul", "I", whole(S), 1000), 0)],
    "leading zeros": [
        *digits(S),
        compare("eq", op("length", "I", S), 4),
        compare("eq", op("mul", "I", whole(S), 2), 84),
    ],
    "bits": [*digits(S), compare("eq", op("xor", "I", op("shl", "I", whole(S), 3), whole(S)), 0x1B2D5)],
    "quotient": [
        *decimal(S),
        *decimal(T),
        versus("gt", BMI, 24.91),
        versus("lt", BMI, 24.92),
        versus("gt", real(T), 1.5),
    ],
    "mixed": [*decimal(S), *digits(T), compare("eq", TIP, 12345), compare("gt", whole(T), 17)],
    "two equations": [
        *decimal(S),
        *decimal(T),
        versus("eq", op("add", "D", real(S), real(T)), 100.5),
        versus("eq", op("sub", "D", op("mul", "D", real(S), 3.0), real(T)), 20.5),
    ],
    "length and value": [*digits(S), compare("eq", op("add", "I", whole(S), op("length", "I", S)), 1003)],
    "hash": [compare("eq", op("hash", "I", S), -1_234_567_890)],
    "password": [
        op("matches", "Z", S, translate(r"(?=.*\d)(?=.*\p{Upper})(?=.*[!?]).{8,}")),
        op("eq", "Z", S, T),
        op("ends", "Z", T, "x"),
    ],
    "long": [compare("gt", op("length", "I", S), 140)],
    "beyond ASCII": [op("starts", "Z", S, "é"), compare("eq", op("at", "I", S, 2), 55), op("ends", "Z", S, "ß")],
}
UNSOLVABLE = {
    "sign": [*digits(S), compare("lt", whole(S), 0)],
    "limit": [*digits(S), compare("le", op("length", "I", S), 3), compare("gt", whole(S), 999)],
    "range": [*decimal(S), versus("lt", op("div", "D", real(S), 3.0), 10.0), versus("gt", real(S), 31.0)],
    "letters": [op("matches", "Z", S, "[0-9]*"), compare("ge", op("find", "I", S, "x", 0), 0)],
}


@pytest.mark.parametrize("name", SOLVABLE)
def test_it_finds_a_short_printable_answer(name):
    start = {S: "2", T: "3"}
    model = start | Solver(PATIENCE_MS).solve([], [apply("all", "Z", *SOLVABLE[name])], start)
    assert all(evaluate(each, model) for each in SOLVABLE[name])
    assert all(text.isprintable() and len(text) <= (141 if name == "long" else 12) for text in model.values())


@pytest.mark.parametrize("name", UNSOLVABLE)
def test_it_proves_that_the_field_allows_no_answer(name):
    solver = Solver(PATIENCE_MS)
    assert solver.solve([], [apply("all", "Z", *UNSOLVABLE[name])], {S: "2"}) is None
    assert solver.timeouts == 0


def test_a_code_is_solved_a_field_at_a_time():
    first, second = (op("piece", "S", op("upper", "S", S), "-", 0, index) for index in (1, 2))
    holding = [compare("eq", op("length", "I", each), 4) for each in (first, second)]
    check_sum = op("rem", "I", op("add", "I", op("mul", "I", whole(first), 7), whole(second)), 97)
    goals = [
        compare("eq", check_sum, 42),
        compare("gt", whole(first), 5000),
        op("gt", "Z", whole(second), whole(first)),
    ]
    model = Solver(PATIENCE_MS).solve(holding, [apply("all", "Z", *goals)], {S: "pro-1111-1111"})
    assert re.fullmatch(r"pro-\d{4}-\d{4}", model[S])
    assert all(evaluate(each, model) for each in goals)


def test_a_check_sum_is_met_where_z3_gives_up():
    goal = compare("eq", op("residue", "I", S, 97), 1)
    model = Solver(1).solve([op("matches", "Z", S, "[0-9]{24}")], [goal], {S: "5" * 24})
    assert int(model[S]) % 97 == 1


def test_an_answer_is_as_round_as_it_can_be():
    goals = [versus("gt", real(S), 36.62), versus("lt", op("mul", "D", real(S), 2.0), 73.5)]
    assert Solver().solve(decimal(S), goals, {S: "2"}) == {S: "36.7"}


INDEX = op("sub", "I", op("length", "I", T), 1)
EXACT = [
    op("at", "I", S, INDEX),
    op("slice", "S", S, INDEX, op("length", "I", S)),
    op("concat", "S", S, "-", T),
    op("hash", "I", S),
    op("replace", "S", S, "a", ""),
    op("matches", "Z", S, "(?:a|B1?)+(?!-).?"),
    op("is_whole", "Z", S, 8),
    *(op(name, "I", S, T, 1) for name in ("find", "rfind")),
    *(op(name, "Z", S, T) for name in ("eq", "starts", "ends")),
    *(op(name, "S", S) for name in ("trim", "upper", "lower", "reverse")),
    op("order", "I", S, T),
]


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.text("aB1- ", max_size=5), st.text("aB1", max_size=2))
def test_vectors_agree_with_evaluation(s, t):
    values = {S: s, T: t}
    differences = [op("ne", "Z", each, const(each.sort, evaluate(each, values))) for each in EXACT]
    constraints = [op("eq", "Z", S, s), op("eq", "Z", T, t), apply("any", "Z", *differences)]
    assert check(constraints, PATIENCE_MS, Vectors(constraints, values)) is False


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(
        [r"(a|b1?)*-?", r"^[^a-]{2,3}$", r"(?i)A+(?!b).*", r"(\w+-?)+\d", r"(a*)*b|\s\S", r"a{0,2}?(?=1).+"]
    ),
    st.text("abB1- ", max_size=6),
)
def test_the_matcher_agrees_with_re(regex, text):
    assert matches(text, translate(regex)) == bool(re.fullmatch(regex, text))


def test_a_pattern_that_backtracks_without_end_is_no_trouble():
    assert not matches("a" * 200, translate(r"^\w+([.-]?\w+)*@\w+$"))


@pytest.mark.parametrize("regex", [r"(a)\1", r"[a-z&&[^b]]", r"(?<=a)b", r"\bword", r"\p{Sc}", "a++", "(", "(?m)^a"])
def test_a_pattern_that_it_cannot_solve_is_refused(regex):
    assert translate(regex) is None


def test_a_hash_is_met_by_the_word_that_comes_with_it():
    word = "a case label that is long"
    wanted = compare("eq", op("hash", "I", op("lower", "S", S), "help", word), evaluate(op("hash", "I", word), {}))
    assert Solver().solve([], [wanted], {S: "x"}) == {S: word}
