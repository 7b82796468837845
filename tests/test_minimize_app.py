"""`minimize` and `export` on the demo app in the sandbox, and the shortening of what a run finds."""

import json
import random
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from cli_support import droidconc
from droidconc.errors import GoalMissedError, InputError
from droidconc.interchange.reading import Imported, fitted, read_trace
from droidconc.interchange.writing import FORMATS
from droidconc.minimize import quick
from droidconc.minimize.command import MinimizeRun, Request
from droidconc.minimize.parameters import Parameters
from droidconc.minimize.session import Method
from droidconc.model.event import Event, Locator
from droidconc.model.goals import Goal
from droidconc.pool.local import OwnWorker
from droidconc.pool.pool import Pool
from droidconc.results.folder import RunFolder, traces_in
from droidconc.results.run import Run
from droidconc.results.trace import Trace, load_trace
from droidconc.runner.app import open_app
from droidconc.runner.budget import Budget

FEW = Parameters(trials=2, threshold=2, round_size=2)
CRASH = ("java.lang.ArrayIndexOutOfBoundsException", "dev.droidconc.demo.Screening.book", 41)


def tap(x, y):
    return Event.of("tap", x=x, y=y)


SEAT, BAD_SEAT, BOOK, PAY, MENU, BACK = (
    tap(176, 256),
    tap(293, 382),
    tap(180, 600),
    tap(291, 371),
    *map(Event.of, ("menu", "back")),
)


def noisy(count):
    """Other seats are chosen and a menu is opened before the crash, and taps follow it."""
    chance = random.Random(0)
    seats = [tap(chance.randrange(20, 200), chance.randrange(130, 400)) for _ in range(count)]
    return (*seats, MENU, BACK, BAD_SEAT, MENU, BACK, BOOK, PAY, SEAT, SEAT)


@pytest.fixture(scope="module")
def pool(demo):
    with closing(Pool([partial(OwnWorker, partial(open_app, demo))])) as pool:
        yield pool


@pytest.fixture
def app(pool):
    return pool.run(lambda app: app)


@pytest.fixture
def minimize(pool, tmp_path_factory):
    def run(events, method=None, budget=None, **goal):
        folder = RunFolder(tmp_path_factory.mktemp("run"), "demo")
        request = Request(method or Method(parameters=FEW), **goal)
        imported = Imported(events if isinstance(events, Trace) else Trace("", events))
        summary = MinimizeRun(pool, imported, request, budget or Budget()).perform(folder)
        return summary, load_trace(folder.path / summary["trace"])

    return run


def points(events):
    return [replace(event, widget=None) for event in events]


def test_nd3min_on_the_app(minimize):
    assert points(minimize((SEAT, BAD_SEAT, BOOK, PAY), Method("mdp", FEW))[1].events) == [BAD_SEAT, BOOK, PAY]


@pytest.mark.parametrize("shadow", [True, False])
def test_the_goal_is_the_crash_that_the_trace_ends_in(minimize, shadow):
    summary, trace = minimize(noisy(12), Method(parameters=FEW, shadow=shadow))
    assert points(trace.events) == [BAD_SEAT, BOOK, PAY]
    assert [event.widget.id for event in trace.events] == ["seat_map", "book", "button1"]
    assert (trace.crash.identity, summary["original_length"], summary["successes"]) == (CRASH, 21, 2)


def test_an_activity_and_a_branch_as_goals(minimize, app):
    events = (MENU, BACK, tap(1, 300), SEAT, BOOK, PAY, BACK)
    _, trace = minimize(events, activity=".TicketsActivity")
    assert points(trace.events) == [SEAT, BOOK, PAY]
    assert trace.activities == (app.apk.manifest.activity_named("TicketsActivity"),)
    steps = app.replay(events)
    branch = min(steps[4].branches - steps[0].branches - steps[3].branches)
    _, trace = minimize(events, branch=branch)
    assert (points(trace.events), trace.branches) == ([SEAT], (branch,))


def test_goals_that_cannot_be_had(minimize, app):
    with pytest.raises(InputError, match=r"did you mean TicketsActivity"):
        minimize((SEAT,), activity="TicketActivity")
    with pytest.raises(GoalMissedError, match="in 0 of 2 runs"):
        minimize((SEAT,), activity="TicketsActivity")
    with pytest.raises(GoalMissedError, match="does not crash"):
        minimize((SEAT,))
    other = replace(app.replay(noisy(0))[-1].crash, frame="com.example.Other.method")
    with pytest.raises(GoalMissedError, match="but here it ends in"):
        minimize(Trace("", noisy(0), crash=other))


def test_a_search_that_runs_out_of_budget_keeps_its_best(minimize, app):
    summary, trace = minimize(noisy(12), budget=Budget(max_cost=200))
    assert (summary["stopped"], summary["trials"]) == ("events", 0)
    assert app.replay(trace.events)[-1].crash.identity == CRASH


@pytest.mark.parametrize("kind", ["monkey", "adb", "pytest"])
def test_an_export_imports_again_and_reaches_the_same_goal(minimize, app, tmp_path, kind):
    (tmp_path / "export").write_text(FORMATS[kind](minimize(noisy(0))[1]))
    trace = fitted(read_trace(tmp_path / "export"), app.apk.manifest, (360, 640)).trace
    assert app.replay(trace.events)[-1].crash.identity == CRASH


def test_a_trace_may_leave_the_app_and_open_it_again(app):
    assert app.replay((BACK, SEAT, Event.of("home"), BAD_SEAT, BOOK, PAY))[-1].crash.identity == CRASH


def test_imported_text_goes_to_the_field_that_was_tapped(build_apk, tmp_path):
    with open_app(build_apk("events")) as app:
        screen = app.restart("off").screen
        field = [each for each in screen.widgets if each.kind == "android.widget.EditText"][1]
        typed = Event.of("text", Locator.of(field, screen), text="42")
        (tmp_path / "export").write_text(FORMATS["monkey"](Trace("fixture", (typed,))))
        events = (*read_trace(tmp_path / "export").trace.events * 2, Event.of("text", text="7"))
        assert typed.widget.find(app.replay(events)[-1].screen).text == "427"


def test_a_run_shortens_its_findings_without_losing_coverage_or_spending_its_budget(app, tmp_path):
    run = Run(app, "auto", Budget(), tmp_path, shortener=quick.shorten)
    sequences = [(MENU, BACK) * 5 + (SEAT,), (SEAT, BOOK, PAY, BACK, *noisy(12))]
    summary = run.perform(lambda: [run.findings.record(events, app.replay(events)) for events in sequences])
    assert [(each["length"], each["original_length"]) for each in summary["crashes"]] == [(3, 23)]
    assert (summary["tests"][0]["length"], summary["events"]) == (1, 0)
    left = Goal(CRASH, frozenset(summary["activities"]["reached"]), frozenset(summary["branches"]["covered"]))
    for trace in map(load_trace, traces_in(tmp_path)):
        steps = app.replay(trace.events)
        assert Goal(branches=frozenset(trace.branches)).after(*steps).is_empty
        left = left.after(*steps)
    assert left.is_empty


@pytest.mark.parametrize(("limit", "early"), [(400, True), (8, False)])
def test_a_crash_is_shortened_as_it_is_found_if_time_allows(app, tmp_path, monkeypatch, limit, early):
    """The clock is one second for each restart."""
    restarts, restart = [], app.restart
    monkeypatch.setattr(app, "restart", lambda mode: restarts.append(mode) or restart(mode))
    monkeypatch.setattr(Budget, "seconds", property(lambda _: len(restarts)))
    run = Run(app, "auto", Budget(max_seconds=limit), tmp_path, shortener=quick.shorten)

    def search():
        run.findings.record(noisy(12), app.replay(noisy(12)))
        run.runner.restart("off")
        assert (run.findings.crashes[CRASH]["length"] == 3) == early
        assert len(restarts) <= limit / 4 + 3

    summary = run.perform(search)
    assert summary["crashes"][0]["length"] < summary["crashes"][0]["original_length"]
    assert len(restarts) <= limit + 5 + 2  # Overtime, the run under way, and the one for screenshots.


def test_the_commands(demo, tmp_path):
    lines = [f"Tap({3 * each.number('x')},{3 * each.number('y')})" for each in (SEAT, BAD_SEAT, BOOK, PAY)]
    (tmp_path / "script").write_text("\r\n".join(["start data >>", "RunCmd(reboot)", *lines]))
    options = ["--screen", "1080x1920", "--trials", 3, "--out", tmp_path / "run", "--json"]
    result = droidconc("minimize", demo, tmp_path / "script", *options)
    assert (result.returncode, "line 2: RunCmd is not replayed" in result.stderr) == (0, True)
    summary = json.loads(result.stdout)
    assert [summary[name] for name in ("length", "original_length", "successes", "trials")] == [3, 4, 3, 3]
    assert summary["runs"] == summary["rounds"] > 0
    steps = droidconc("export", tmp_path / "run" / summary["trace"]).stdout
    assert "3. Tap the `Book` button at (180, 600)." in steps.splitlines()


@pytest.mark.parametrize(
    "options", [["--crash", "--activity", "A"], ["--scheduler", "best"], ["--threshold", 21], ["--screen", "big"]]
)
def test_bad_options_get_one_line(options):
    result = droidconc("minimize", "app.apk", "trace", *options)
    assert (result.returncode, len(result.stderr.splitlines()), options[0] in result.stderr) == (2, 1, True)
