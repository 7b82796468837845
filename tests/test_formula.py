import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from droidconc.model.evaluate import evaluate, to_bits
from droidconc.model.expr import apply, compare, const, var
from droidconc.model.formula import formula, place_name

X, Y = var("I", "x"), var("I", "y")
AMOUNT, DEDUCTION = (var("I", f"@com.example.Tax.{name}#Tax:1") for name in ("amount", "deduction"))
TEXT = var("S", "text")


def number(op, *args):
    return apply(op, "I", *(const("I", arg) if isinstance(arg, int) else arg for arg in args))


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (compare("lt", number("sub", AMOUNT, DEDUCTION), 0), "amount - deduction < 0"),
        (number("sub", X, number("sub", Y, 1)), "x - (y - 1)"),
        (number("mul", number("add", X, -16), Y), "(x - 16) * y"),
        (compare("ne", number("and", number("shr", X, Y), 1), 0), "((x >> y) & 1) != 0"),
        (number("cast", apply("cast", "F", number("add", X, 0))), "x"),
        (compare("gt", number("cmpl", var("F", "f"), const("F", to_bits("F", 0.1))), 0), "f > 0.1"),
        (compare("eq", number("ite", compare("lt", X, 3), 1, 0), 0), "x >= 3"),
        (apply("lt", "Z", const("I", 3), X), "x > 3"),
        (apply("not", "Z", apply("all", "Z", compare("ge", X, 0), compare("lt", X, 4))), "!(x >= 0 && x < 4)"),
        (apply("ne", "Z", var("R", "@a.B.next#B:2"), const("R", "null")), "next != null"),
        (apply("isa", "Z", var("R", "@a.B.next"), const("S", "La/Leaf;")), "next instanceof Leaf"),
        (apply("rhymes", "Z", TEXT, const("S", 'a"\n')), r'rhymes(text, "a\"\n")'),
        (compare("lt", number("length", apply("trim", "S", TEXT)), 3), "text.trim().length() < 3"),
        (var("S", "@widget.city.text#2"), "city.text"),
    ],
)
def test_reads_like_java(expr, text):
    assert formula(expr) == text


def test_elements_are_named_by_their_type():
    assert [place_name(each) for each in ("[I[3]#[I:1", "[La.b.Seat;[0]#x", "[[Z[1]")] == [
        "int[3]",
        "Seat[0]",
        "boolean[1][]",
    ]


def test_shared_parts_do_not_blow_up():
    expr = X
    for _ in range(90):
        expr = number("mul", expr, expr)
    assert len(formula(expr)) < 2000


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.recursive(
        st.sampled_from([X, Y]) | st.integers(-9, 9).map(lambda value: const("I", value)),
        lambda part: (
            st.builds(number, st.sampled_from(["add", "sub", "mul", "and", "or", "xor"]), part, part)
            | st.builds(number, st.sampled_from(["neg", "invert"]), part)
        ),
        max_leaves=8,
    )
)
def test_brackets_keep_the_meaning(expr):
    """These operators bind in Python as they do in Java."""
    assert eval(formula(expr), {"x": 5, "y": -3}) == evaluate(expr, {X: 5, Y: -3})
