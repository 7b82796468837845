"""Contest solves the guards that take few events, in the sandbox."""

import pytest

from droidconc.explore.choices import choices_among
from droidconc.explore.contest import Contest
from droidconc.explore.executor import Executor
from droidconc.explore.path import Path
from droidconc.explore.pruning import PRUNINGS
from droidconc.explore.symex import symex
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.runner.app import open_app
from droidconc.solver.solver import Solver


class FoundError(Exception):
    pass


class OneScreen:
    """A runner whose every life starts on one guard's screen."""

    def __init__(self, app, label):
        self.app, self.label = app, label
        self.fire, self.forget = app.fire, app.forget

    def restart(self, mode="inputs"):
        button = next(each for each in self.app.restart(mode).screen.widgets if each.text == self.label)
        x, y = button.bounds.centre
        self.opening = Event.of("tap", x=x, y=y)
        return self.app.fire(self.opening)


@pytest.fixture(scope="module")
def app(build_apk):
    with open_app(build_apk("guards")) as runner:
        yield runner


def search(app, label, kinds, bound):
    def observe(path):
        assert not path.step.opaque
        if path.step.crash:
            raise FoundError(path.events)

    runner = OneScreen(app, label)
    with pytest.raises(FoundError) as found:
        Contest(runner, choices_among(kinds.split(), by_handlers=True), list(PRUNINGS), observe).search(bound)
    return [runner.opening, *found.value.args[0]]


@pytest.mark.parametrize(
    ("label", "kinds", "bound", "guard"),
    [
        ("Arithmetic", "tap text", 2, "Arithmetic"),
        ("Code", "tap text", 2, "Code"),
        ("Range", "tap text", 2, "Range"),
        ("Worker", "tap text", 2, "Worker"),
        ("Command", "text", 1, "Command"),
        ("Order", "tap text", 4, "Payment"),
    ],
)
def test_contest_passes_the_guard_and_the_events_replay_natively(app, label, kinds, bound, guard):
    assert_passes(app, search(app, label, kinds, bound), guard)


def assert_passes(app, events, guard):
    crash = app.replay(events)[-1].crash
    assert crash is not None
    assert f": {guard}\n" in crash.stack


def choose(step, wish):
    """A wish is a kind of event and the id or the label of a widget."""
    kind, _, name = wish.partition(" ")
    offered = choices_among([kind], by_handlers=False)(step)
    return next(each for each in offered if not name or (each.event.widget and name in each.event.widget[1:3]))


@pytest.mark.parametrize(
    "wishes",
    [
        "tap Basket, text price, tap Add, text price, tap Add, text price, tap Add, tap Total",
        "tap Saved, tap Settings, text user, tap expert, tap Save, tap Run",
        "tap Options, tap port, text edit, tap OK, tap connect",
        "tap Dials, set level, set stars, set floor",
        "tap Alarm, tap Date, date, tap OK, time",
    ],
)
def test_values_are_solved_along_a_longer_sequence(app, wishes):
    executor = Executor(app, skips_resets=False)

    def crashes(path, wish, *rest):
        for run, is_new in symex(executor, Solver(), path, choose(path.step, wish)):
            if run.step.crash:
                yield run.events
            elif is_new and rest:
                yield from crashes(run, *rest)

    assert_passes(app, next(crashes(executor.root, *wishes.split(", "))), wishes.split()[1].rstrip(","))


def summarise(app, wishes):
    path = Path(app.restart("state"))
    for wish in wishes.split(", "):
        choice = choose(path.step, wish)
        path = path.extend(choice, choice.event, app.fire(choice.event))
    return [each.step for each in path.prefixes()]


def test_widgets_and_preferences_are_entry_state(app):
    *_, opened, typed, ticked, saved, ran = summarise(
        app, "tap Saved, tap Settings, text user, tap expert, tap Save, tap Run"
    )
    assert opened.writes["widget.expert.checked"].new == 0
    assert repr(typed.writes["widget.user.text"].term) == "text"
    assert repr(ticked.writes["widget.expert.checked"].term) == "xor(@widget.expert.checked, 1)"
    assert repr(saved.writes["preference.expert"].term) == "@widget.expert.checked"
    assert repr(saved.writes["preference.user"].term) == "@widget.user.text"
    assert {"@preference.expert", "@preference.user"} <= {each.value for each in ran.values}
    assert all(evaluate(each.condition, ran.values) for each in ran.decisions if "!" not in each.site)


def test_sizes_extras_and_what_the_framework_saves_are_entry_state(app):
    size = next(
        each for key, each in summarise(app, "tap Basket, text price, tap Add")[-1].writes.items() if ".size#" in key
    )
    assert repr(size.term).startswith("add(@java.util.ArrayList.size#")
    assert summarise(app, "tap Order, text quantity, tap Next")[-1].writes["extra.quantity"].term.op == "whole"
    assert summarise(app, "tap Options, tap secure")[-1].writes["preference.secure"].new == 1


def test_a_field_is_offered_only_what_it_takes(app):
    for screen, allowed, refused in [
        ("Arithmetic", "007", "-1"),
        ("Range", "1.5", "1.5.2"),
        ("Code", "a" * 10, "a" * 11),
    ]:
        choice = choose(summarise(app, f"tap {screen}")[-1], "text")
        for text in (allowed, refused):
            event = choice.event.with_parameters({"text": text})
            held = event.widget.find(app.fire(event).screen).text
            assert bool(evaluate(choice.domain, event.inputs)) == (held == text) == (text == allowed)
