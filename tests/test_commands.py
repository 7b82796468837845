"""What the commands decide by themselves, with a stand-in for the app or with none."""

from collections import deque
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import typer

from droidconc import api
from droidconc.cli.trace import trace
from droidconc.dex.manifest import Component, Manifest
from droidconc.explore.strategies import make_plan
from droidconc.model.event import Event, Locator
from droidconc.model.screen import Rect, Screen, Trait, Widget, Window
from droidconc.model.step import Step
from droidconc.results.replay import replay
from droidconc.results.trace import Trace
from droidconc.steering.rules import Steering
from droidconc.trace.flip import RefusedError
from droidconc.trace.watched import WatchedApp

MAIN, PAY, INNER = "com.shop.Main", "com.shop.pay.Payment", "com.shop.Main$Help"
MANIFEST = Manifest(
    "com.shop", None, (), tuple(Component("activity", name, name, True, True, ()) for name in (MAIN, PAY, INNER))
)


@pytest.mark.parametrize(
    ("rules", "is_refused"),
    [({"widgets": ["buy"]}, True), ({"activities": ["Main"]}, True), ({"widgets": ["sell"]}, False)],
)
def test_nothing_avoided_is_injected_into_a_watched_app(rules, is_refused):
    bounds = Rect(0, 0, 100, 100)
    button = Widget("Button", "buy", bounds, Trait.VISIBLE | Trait.ENABLED | Trait.CLICKABLE, "", "", 0, ())
    screen = Screen(bounds, (Window(0, button, True, True, True),), "", "")
    steering = Steering("rules.toml", (Event.of("back"),), **rules).fitted(MANIFEST).passive()
    assert (steering.setup, steering.needed) == ((), "")
    app = MagicMock(steering=steering, screen=screen, pushed=deque())
    app.restart.return_value, app.watch.return_value = Step(activity=MAIN, screen=screen), None
    source, tap = WatchedApp(app), Event.of("tap", Locator.of(button, screen), x=5, y=5)
    list(source.start())
    with pytest.raises(RefusedError, match="avoid") if is_refused else nullcontext():
        list(source.perform(tap))
    assert any(call.args[0] for call in app.watch.call_args_list) != is_refused


def test_a_recording_is_replayed_with_the_options_of_its_trace(monkeypatch, tmp_path, capsys):
    recipe, session = MagicMock(), MagicMock(events=[], crash=None)
    app = recipe()().__enter__()
    app.configure_mock(seed=0, steering=Steering(), **{"apk.manifest": MANIFEST})
    monkeypatch.setattr("droidconc.pool.recipe.Recipe", recipe)
    monkeypatch.setattr("droidconc.dex.mapping.load_mapping", MagicMock())
    monkeypatch.setattr("droidconc.cli.devices.chosen", [api.DeviceOptions("R58M")])
    for name, stand_in in {
        "Session": lambda *_, **__: session,
        "_print_lines": MagicMock(),
        "signal": MagicMock(),
    }.items():
        monkeypatch.setattr(f"droidconc.cli.tracing.{name}", stand_in)
    with pytest.raises(typer.Exit):
        trace("com.shop", record=tmp_path / "t.json", scope=["com.shop.Main"], mapping=Path("mapping.txt"))
    assert "t.json --mapping mapping.txt --scope=com.shop.Main --device=R58M" in capsys.readouterr().err


def test_the_threshold_follows_the_trials():
    assert [api.Parameters(trials=each).threshold for each in (1, 10, 20, 100)] == [1, 9, 18, 90]


def test_minimize_checks_its_seed():
    with pytest.raises(api.InputError, match="seed must be"):
        api.minimize("app.apk", "trace.json", seed=-1)


def test_monkey_needs_a_kind_that_it_makes():
    assert make_plan("monkey", kinds=["text", "tap"])
    with pytest.raises(api.InputError, match="it makes tap, swipe"):
        make_plan("monkey", kinds=["text"])


def test_the_ways_to_name_an_activity():
    for text in (PAY, "Payment", " payment ", ".pay.Payment", "com.shop/.pay.Payment", "Pay*"):
        assert MANIFEST.activities_named(text) == [PAY]
    assert MANIFEST.activities_named("Main.Help") == MANIFEST.activities_named("Main$Help") == [INNER]
    assert not any(map(MANIFEST.activities_named, ("", "ment", "Mai?", "[M]ain")))
    with pytest.raises(api.InputError, match="could be any of"):
        MANIFEST.activity_named("Main*")


@pytest.mark.parametrize(
    ("activities", "last", "is_reproduced"),
    [
        ((PAY,), Step(activity=MAIN), False),
        ((PAY,), Step(activity=PAY), True),
        ((MAIN, PAY), Step(activity=MAIN, passed=frozenset([PAY])), True),
        ((), Step(activity=MAIN), True),
        (("com.shop.Removed",), Step(activity=MAIN), True),
    ],
)
def test_a_replay_must_open_the_activities_of_its_trace(activities, last, is_reproduced):
    run = MagicMock(perform=lambda work: work(), **{"app.apk.manifest": MANIFEST})
    run.findings.replay.return_value, run.findings.record.return_value = [Step(activity=MAIN), last], None
    replay(run, {Path("t.json"): Trace("com.shop", (Event.of("menu"),), activities=activities)})
    assert run.details()["replays"][0]["reproduced"] is is_reproduced
