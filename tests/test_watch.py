"""The agent's watcher, which is all that `trace` has on a device. Here the sandbox's input plays the person."""

import pytest

from droidconc.model.event import Event
from droidconc.runner.app import open_app
from droidconc.solver.solver import Solver
from droidconc.trace.flip import RefusedError, other_arm, solve_flip
from droidconc.trace.journal import Journal
from droidconc.trace.watched import WatchedApp
from droidconc.ui.entries import constraints

F5, DIGIT_7 = 135, 14


@pytest.fixture(scope="module")
def app(build_apk):
    with open_app(build_apk("ledger"), check_jni=True) as app:
        yield app


class Person:
    def __init__(self, app):
        self.app, self.source, self.journal = app, WatchedApp(app), Journal()
        self.take(self.source.start())

    def take(self, observations):
        return [entry for entry in map(self.journal.add, observations) if entry.event]

    def does(self, *events):
        """The watcher gets no more than the touches, keys and edits that the events are made of."""
        self.app.watch(events)
        return self.take(self.source.stop())

    def on(self, name, kind="tap", **parameters):
        widget = next(widget for widget in self.app.screen.widgets if widget.id == name)
        return Event.of(kind, **dict(zip("xy", widget.bounds.centre, strict=True)), **parameters)

    def flips(self, entry):
        index = [each.decision for each in constraints(entry) if each.flippable][-1]
        entries = self.take(self.source.flip(solve_flip(self.journal.life_until(entry), index, Solver())))
        assert other_arm(entry, index, entries[-1].step) is not None
        return entries


@pytest.fixture
def person(app):
    return Person(app)


def symbolic(entry):
    return [each.text for each in constraints(entry) if each.flippable]


def test_each_event_is_noticed_and_gets_its_own_step(person):
    events = [person.on("dial"), person.on("dial", "long"), Event.of("key", key=F5), person.on("hostile")]
    tap, long, key, click = entries = person.does(*events)
    assert [(each.event.kind, each.event.parameters) for each in entries] == [(e.kind, e.parameters) for e in events]
    assert tap.event.widget.id == "dial"
    assert symbolic(tap) == symbolic(long) == ["(float) x <= 300.0"]
    assert symbolic(key) == [f"key == {F5}"]
    assert key.step.writes["com.example.ledger.Ledger.deduction#Ledger:1"][:2] == (50, 0)
    # Android posts a click, so it comes after the finger has gone.
    assert click.step.entries == ("Lcom/example/ledger/Ledger;->onClick(Landroid/view/View;)V",)


def test_a_tap_that_runs_no_app_code_is_an_event_too(person):
    (idle,), (tick,) = person.does(person.on("dial")), person.does(person.on("silent"))
    assert idle.is_read_only
    assert not tick.is_read_only
    assert (tick.event.widget.id, tick.step.entries) == ("silent", ())


def test_the_app_does_not_wait_for_a_controller_that_falls_behind(person):
    entries = person.does(*[Event.of("key", key=F5)] * 1100)
    is_bare = [any("fell behind" in reason for reason in each.step.opaque) for each in entries]
    assert (len(entries), any(is_bare[:990]), all(is_bare[1010:-1])) == (1100, False, True)


def test_a_drag_is_a_swipe(person):
    (drag,) = person.does(person.on("dial", "swipe", to_x=20, to_y=225))
    assert (drag.event.kind, drag.event.number("to_x")) == ("swipe", 20)


def test_a_flip_is_injected_into_the_running_app(person):
    (flipped,) = person.flips(*person.does(person.on("dial")))
    assert flipped.event.number("x") > 300
    assert flipped.event.widget.id == "dial"


def test_typed_text_decides_a_later_branch(person):
    person.does(person.on("amount"))
    first, second = person.does(*[Event.of("key", key=DIGIT_7)] * 2)
    assert [each.event.parameters for each in (first, second)] == [(("text", "7"),), (("text", "77"),)]
    (deduct,) = person.does(person.on("deduct"))
    text, again = person.flips(deduct)
    assert text.event.widget.id == "amount"
    assert symbolic(again)[-1].endswith("- deduction < 0")


def test_a_flip_is_refused_once_the_widget_is_gone(person):
    (tap,) = person.does(person.on("dial"))
    (back,) = person.does(Event.of("back"))
    assert back.event == Event.of("back")
    with pytest.raises(RefusedError, match="not in front"):
        person.flips(tap)
