"""The rules of --config hold for every search. Whatever they forbid in the bank app crashes it."""

import json
import subprocess
from contextlib import closing
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from bank_support import CRASH, PASSWORD, RULES, VARIABLE, leaks, login, write_rules
from cli_support import COMMAND, ENVIRONMENT, refusal, summary_of
from droidconc.config import load_config
from droidconc.errors import InputError
from droidconc.explore.choices import choices_among
from droidconc.explore.strategies import explore, make_plan
from droidconc.model.event import Event, Locator
from droidconc.pool.recipe import Recipe
from droidconc.reach.command import make_request, reach
from droidconc.report.command import write_report
from droidconc.results.folder import traces_in
from droidconc.results.run import Run
from droidconc.results.trace import load_trace
from droidconc.runner.budget import Budget
from droidconc.steering.rules import matches
from droidconc.steering.secrets import Secrets
from scripts.build import products

PLACEHOLDER = f"${{{VARIABLE}}}"


@pytest.fixture(scope="module")
def bank(build_apk):
    for product in ("agent", "host"):
        products.build(product)
    return build_apk("bank")


@pytest.fixture(scope="module")
def app(bank, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, PASSWORD)
        config = load_config(write_rules(tmp_path_factory.mktemp("rules")))
    with Recipe(str(bank), config=config)() as runner:
        yield runner


def explored(app, folder, plan, cost):
    with closing(Run(app, plan.strategy, Budget(max_cost=cost), folder)) as run:
        return explore(run, plan)


def crashes(summary):
    return {(each["exception"], each["frame"]) for each in summary["crashes"]}


def labelled(app, text):
    return next(each for each in app.screen.widgets if text in (each.text, each.description))


def tap(app, text):
    x, y = labelled(app, text).bounds.centre
    return app.fire(Event.of("tap", x=x, y=y))


def test_a_search_starts_after_the_login_and_leaks_nothing(app, tmp_path):
    summary = explored(app, tmp_path, make_plan("contest", 2, kinds=["tap", "text", "start"]), 2000)
    assert crashes(summary) == {CRASH}
    assert summary["activities"]["reached"] == [f"fixture.bank.{name}" for name in ("Account", "Login", "Payment")]
    assert summary["unmatched"] == [{"key": "fields", "rule": "vouchr", "suggestion": "voucher"}]
    write_report([tmp_path])
    assert not leaks(tmp_path)
    trace = load_trace(tmp_path / "crashes/1.json")
    assert f" for {PLACEHOLDER}" in trace.crash.stack
    assert [event.kind for event in trace.events] == ["text", "tap"]
    pictures = [Image.open(tmp_path / each.name).convert("L") for each in trace.pictures]
    darkest, lightest = pictures[0].crop((8, 64, 352, 112)).getextrema()  # Where the app shows the password.
    assert 55 < darkest <= lightest < 85
    typed = trace.events[0].widget.bounds
    assert pictures[1].crop(typed).getextrema()[0] < 60 < pictures[0].crop(typed).getextrema()[0]  # Text, not a hint.


@pytest.mark.parametrize("strategy", ["auto", "crawl", "monkey"])
def test_no_strategy_touches_what_is_avoided(app, tmp_path, strategy):
    summary = explored(app, tmp_path, make_plan(strategy), 150)
    assert (summary["stopped"], "fixture.bank.Account" in summary["activities"]["reached"]) == ("events", True)
    assert crashes(summary) <= {CRASH}
    assert not leaks(tmp_path)


def test_reach_keeps_to_the_rules(app, tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDCONC_CACHE", str(tmp_path / "cache"))
    request = make_request(app, sorted(each for each in app.scope.branches if "PermissionsResult" in each), [])
    with closing(Run(app, "reach", Budget(max_cost=250), tmp_path / "run")) as run:
        summary = reach(run, request, ["tap", "text", "back"], [], fresh=True)
    assert [each["reached"] for each in summary["targets"]] == [False, True]  # Granted, and denied.
    assert crashes(summary) <= {CRASH}
    assert list(tmp_path.glob("cache/reach/*"))
    assert not leaks(tmp_path)


def test_an_event_that_is_forced_on_the_runner_is_stopped_too(app):
    app.restart("off")
    beside = Event.of("tap", x=350, y=labelled(app, "Close account").bounds.centre[1])  # The label's row.
    keys = [Event.of("key", key=code) for code in (20, 20, 66, 19, 23)]
    assert not any(step.crash for step in [tap(app, "Erase"), *map(app.fire, [beside, *keys]), tap(app, "Scan")])
    assert tap(app, "Pay").activity == "fixture.bank.Payment"
    assert tap(app, "Send").activity == "fixture.bank.Account"


def test_a_password_in_the_rules_gets_a_name(app, tmp_path, monkeypatch):
    steering = load_config(write_rules(tmp_path, f'[fields]\nuser = "ada"\npassword = "{PASSWORD}"')).steering
    monkeypatch.setattr(app, "steering", steering)
    monkeypatch.setattr(app, "secrets", Secrets(steering.secrets))
    typed = [each.event for each in choices_among(["text"], by_handlers=True, app=app)(app.restart())]
    assert [event.text("text") for event in typed] == ["ada", "${fields.password}"]
    steps = [*map(app.fire, typed)]
    field = labelled(app, "Password").bounds
    assert Image.open(BytesIO(app.screenshot())).convert("L").crop(field).getextrema()[1] < 130
    steps += [tap(app, "Sign in"), app.fire(Event.of("wait", ms=2000))]
    assert labelled(app, "Signed in with ${fields.password}")
    assert PASSWORD not in repr(steps)


def test_a_setup_that_fails_says_where(app, monkeypatch):
    missing = Event.of("tap", Locator("android.widget.Button", "next", "", 0, app.screen.bounds), x=1, y=1)
    monkeypatch.setattr(app, "steering", replace(app.steering, setup=(*app.steering.setup, missing)))
    with pytest.raises(InputError, match=r"event 5 \(tap Button#next\): fixture.bank.Account shows no such widget"):
        app.restart()


def test_with_no_restarts_the_app_starts_again_only_after_a_crash(app, tmp_path, monkeypatch):
    monkeypatch.setattr(app, "steering", replace(app.steering, restarts=False, fields={}))
    launches, restart = [], app.restart
    monkeypatch.setattr(app, "restart", lambda mode: (launches.append(mode), restart(mode))[1])
    summary = explored(app, tmp_path, make_plan("crawl", kinds=["tap", "text"]), 120)
    assert (launches, summary["events"], len(summary["tests"])) == (["off"], 100, 1)
    (trace,) = map(load_trace, traces_in(tmp_path))
    replayed = {branch for step in app.replay(trace.events) for branch in step.branches}
    assert replayed == set(trace.branches) == set(summary["branches"]["covered"])


def test_a_recorded_password_is_left_out(bank, tmp_path):
    lines = "\n".join(map(json.dumps, login(PASSWORD)))
    line = [*COMMAND, "trace", bank, "--record", tmp_path / "login.json"]
    result = subprocess.run(line, input=lines, capture_output=True, text=True, env=ENVIRONMENT, check=True)
    assert "fixture.bank.Account" in result.stdout
    assert "tr0ub4dor" not in result.stdout + result.stderr
    assert VARIABLE in result.stderr
    assert [event.text("text") for event in load_trace(tmp_path / "login.json").events[:2]] == ["ada", PLACEHOLDER]
    assert VARIABLE in refusal("replay", bank, "login.json", cwd=tmp_path)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (RULES, f"{VARIABLE}, which is not set"),
        ("[avoid]\nwidget = []", "did you mean widgets"),
        ("[avoid]\nactivities = 'Paiment'", "did you mean Payment"),
        ("deny = ['CAMRA']", "did you mean CAMERA"),
        ("[fields]\nuser = 'a'\nrestarts = false", "move it to the top"),
        ("[fields]\namount = 1.50", "in quotes"),
        ("[fields]\n'PIN *' = '1111'\n'PIN #' = '2222'", "differ only in punctuation"),
        ("[fields]\npassword = '${APP-PASSWORD}'", "must hold a name"),
        ("restarts = 'no'", "true or false"),
        ("setup = 'missing.json'", "No such file"),
    ],
)
def test_a_wrong_rule_is_refused_before_the_app_starts(bank, tmp_path, rules, cause):
    with pytest.raises(InputError, match=cause), Recipe(str(bank), config=load_config(write_rules(tmp_path, rules)))():
        pass


def test_a_rule_matches_a_name_as_people_write_it():
    assert matches("com.example:id/Log_Out", "log_out")
    assert matches("don't  save*", "Don\u2019t save?")
    assert matches("Delete [all]?", "DELETE [ALL]?")
    assert not matches("Delete", "Delete all")
    assert not matches("*a" * 30 + "b", "a" * 5000)


def test_a_secret_is_hidden_in_the_forms_that_apps_give_it():
    secrets = Secrets({"KEY": "s3cret/key+0123456789", "PIN": "4711", "KEYS": "KEYS"})
    shown = "S3CRET/KEY+0123456789 ?k=s3cret%2Fkey%2B0123456789& (ret/key+0123…) 4711. ${KEYS} s3c"
    assert secrets.hide(shown) == "${KEY} ?k=${KEY}& (${KEY}…) ${PIN}. ${KEYS} s3c"
    assert secrets.reveal(Event.of("link", uri="app://in/${PIN}/${HOME}")).text("uri") == "app://in/4711/${HOME}"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("hunter2\r", "hunter2"),
        ("correcthorsebattery", "CORRECTHORSEBAT"),
        ("p@ss w*rd", "p%40ss+w*rd"),
        ('pa"s/s1', r"pa\"s\/s1"),
    ],
)
def test_a_secret_is_hidden_once_it_is_trimmed_or_escaped(value, shown):
    assert Secrets({"KEY": value}).hide(f"({shown})") == "(${KEY})"


@pytest.mark.parametrize("command", [["replay"], ["minimize", "--activity", "Account", "--trials", "1"]])
def test_a_password_in_a_script_stays_out_of_the_run_folder(bank, tmp_path, command):
    write_rules(tmp_path, password=PASSWORD)
    summary_of(command[0], bank, tmp_path / "login.json", *command[1:], "--out", tmp_path / "run")
    assert PLACEHOLDER in (tmp_path / "run/tests/1.json").read_text()
    assert leaks(tmp_path / "run") == []
