"""Each library model against the real method, on the cases of the `models` app."""

import re
from typing import NamedTuple

import pytest

from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event, Locator
from droidconc.model.expr import Expr, apply, const, var
from droidconc.runner.app import open_app
from droidconc.solver.solver import Solver

S, T = var("S", "@widget.s.text"), var("S", "@widget.t.text")
PLAIN = [
    ("ab-12", "b"),
    ("12", "12"),
    ("-47", "3"),
    ("3.14", "2"),
    (" Ab1 x ", "ab"),
    ("a@b.co", "a@"),
    ("Xy-9.z", "XY"),
    ("true", "-1"),
    ("0", "7"),
    ("", ""),
]
EDGES = [
    ("2147483648", "+5"),
    ("-2147483648", "-0"),
    (" 1e-5f", "1.0E10"),
    ("NaN", "-Infinity"),
    ("1e7", ".5"),
    ("--.-..", "-"),
    ("Zoë ß", "É"),
    ("٤٢", "0x1p3"),
]


class Result(NamedTuple):
    shown: str  # Such as `I 5`, `"text`, or the class of an exception.
    term: Expr | None
    conditions: list[Expr]


class Cases:
    def __init__(self, app):
        self.app = app
        self.widgets = {each.id or each.text: each for each in app.restart().screen.widgets}

    def run(self, s, t, only=""):
        for name, text in (("s", s), ("t", t), ("only", only)):
            self.app.fire(Event.of("text", Locator.of(self.widget(name), self.app.screen), text=text))
        x, y = self.widgets["Run"].bounds.centre
        step = self.app.fire(Event.of("tap", x=x, y=y))
        assert all("java.io.Object" in reason for reason in step.opaque)
        assert step.crash is None
        table = step.writes["models.app.Main.results"].new
        cells = {key: write for key, write in step.writes.items() if key.endswith(f"#{table}")}
        ordered = [cells[key] for key in sorted(cells, key=lambda key: int(re.search(r"\[(\d+)\]", key)[1]))]
        groups = [[]]
        for site, _, condition in step.decisions:
            groups.append([]) if "->separate" in site else groups[-1].append(condition)
        rows = zip(ordered[::2], ordered[1::2], groups, strict=False)
        return {name.new[1:]: Result(result.new, result.term, conditions) for name, result, conditions in rows}

    def widget(self, name):
        return next(each for each in self.app.screen.widgets if each.id == name)


@pytest.fixture(scope="module")
def cases(build_apk):
    with open_app(build_apk("models"), check_jni=True) as app:
        yield Cases(app)


@pytest.fixture(scope="module")
def runs(cases):
    return {texts: cases.run(*texts) for texts in PLAIN + EDGES}


def value_of(result):
    return result.shown[1:] if result.term.sort == "S" else int(result.shown.split()[1])


def test_terms_and_conditions_are_true_of_what_the_real_methods_gave(runs):
    wrong = []
    for (s, t), results in runs.items():
        for name, result in results.items():
            values = {S: s, T: t}
            wrong += [(name, s, t, each) for each in result.conditions if not evaluate(each, values)]
            if result.term is not None and evaluate(result.term, values) != value_of(result):
                wrong.append((name, s, t, result.term, result.shown))
    assert not wrong, "\n".join(map(str, wrong))


def test_every_case_gives_a_symbolic_result(runs):
    names = runs[PLAIN[0]]
    assert len(names) >= 180
    assert [(name, names[name].shown) for name in names if not any(runs[texts][name].term for texts in PLAIN)] == []


def test_solved_texts_give_the_predicted_result(cases, runs):
    """The goal is what one pair of texts gave, and the search starts from a pair that gave something else."""
    solver, failures = Solver(20_000), []
    for name in runs[PLAIN[0]]:
        goal = next((result for texts in PLAIN if (result := runs[texts][name]).term), None)
        if goal is None:
            continue  # The test above reports it.
        s, t = next(texts for texts in reversed(PLAIN) if runs[texts][name].shown != goal.shown)
        target = const(goal.term.sort, value_of(goal))
        if target.sort in "FD":
            wanted = apply("eq", "Z", apply("cmpl", "I", goal.term, target), const("I", 0))
        else:
            wanted = apply("eq", "Z", goal.term, target)
        model = solver.solve([], [apply("all", "Z", *goal.conditions, wanted)], {S: s, T: t})
        solved = {S: s, T: t} | (model or {})
        if cases.run(solved[S], solved[T], name)[name].shown != goal.shown:
            failures.append((name, model, wanted))
    assert not failures, "\n".join(map(str, failures))
