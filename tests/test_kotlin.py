"""Typed text keeps its meaning through Kotlin's libraries, after R8 has taken their names."""

import pytest

from droidconc.explore.choices import choices_among
from droidconc.explore.executor import Executor
from droidconc.explore.symex import symex
from droidconc.runner.app import open_app
from droidconc.solver.solver import Solver


@pytest.fixture(scope="module")
def app(build_apk):
    with open_app(build_apk("kotlin", r8=True), check_jni=True) as runner:
        yield runner


def test_the_helpers_have_no_names(app):
    assert not [name for name in app.apk.program.classes if "StringsKt" in name]


@pytest.mark.parametrize("guard", ["coroutine", "flow", "helpers", "decimal", "split"])
def test_the_guard_is_solved(app, guard):
    executor, choices = Executor(app, skips_resets=False), choices_among(["text", "tap"], by_handlers=True)
    typing, *taps = choices(executor.root.step)
    typing = typing._replace(event=typing.event.with_parameters({"text": "a:bcd"}))
    typed = executor.run(executor.root, typing, {})
    tap = next(each for each in taps if each.event.widget and each.event.widget.text == guard)
    for runs, (path, _) in enumerate(symex(executor, Solver(60_000), typed, tap)):
        assert path.step.branches <= app.scope.branches
        if any(each.text == f"passed {guard}" for each in path.step.screen.widgets):
            break
        assert runs < 30, path.step.concretised
    else:
        pytest.fail(f"no path passes it; concretised: {path.step.concretised}")
