"""Collider's algorithms, on apps written in Python."""

import json
from contextlib import suppress
from dataclasses import astuple
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from droidconc.explore.auto import Auto
from droidconc.model.evaluate import evaluate
from droidconc.model.event import PARAMETERS
from droidconc.model.expr import apply, const, var
from droidconc.model.step import Step, Write
from droidconc.reach.estimates import Estimates
from droidconc.reach.frontier import Frontier
from droidconc.reach.goals import goals_for
from droidconc.reach.locations import branch_target
from droidconc.reach.names import Names
from droidconc.reach.search import HEURISTICS, Effort, Search
from droidconc.reach.solving import Solving
from droidconc.reach.store import load_model, save_model
from droidconc.reach.terms import rewrite
from droidconc.runner.budget import BudgetSpentError, MeteredRunner
from screen_apps import TAX_CALCULATOR, ScreenApp, add, enter, go, names, when
from while_programs import random_program


@pytest.fixture(autouse=True)
def _taps_name_their_button(monkeypatch):
    monkeypatch.setitem(PARAMETERS, "tap", {"button": str, "a": int})


def test_the_tax_calculator_takes_eight_events_and_two_anchors():
    pursuit = ScreenApp(TAX_CALCULATOR).reach("negative:taken")
    assert sorted(names(pursuit.events)) == ["e2", "e4", "e5", "e6", "e7", "e8", "e9", "type-e10"]
    assert (pursuit.anchors, pursuit.is_confirmed) == (2, True)


def test_a_counter_is_pressed_just_often_enough():
    app = ScreenApp([{"up": add("n", 2), "down": add("n", -2), "check": when("high", ("gt", "n", 301))}])
    pursuit = app.reach("high:taken")
    assert names(pursuit.events) == ["up"] * 151 + ["check"]
    assert pursuit.effort.iterations < 50


def test_a_counter_behind_a_dialog_is_repeated_with_its_connectors():
    app = ScreenApp([{"ask": go(1), "check": when("full", ("eq", "n", 90))}, {"yes": [add("n", 1), go(0)]}])
    assert names(app.reach("full:taken").events) == ["ask", "yes"] * 90 + ["check"]


def test_a_counter_with_a_limit_waits_for_the_limit_to_be_raised():
    main = {"up": when("room", ("lt", "n", "limit"), add("n", 1)), "check": when("won", ("eq", "n", 70)), "set": go(1)}
    app = ScreenApp([main, {"type": ("set", "limit", "a"), "back": go(0)}])
    assert names(app.reach("won:taken").events) == ["set", "type", "back", *["up"] * 70, "check"]


def test_a_code_is_entered_on_a_keypad():
    keys = {str(digit): enter("code", digit) for digit in range(10)}
    pursuit = ScreenApp([{**keys, "ok": when("open", ("eq", "code", 4711))}]).reach("open:taken")
    assert names(pursuit.events) == [*"4711", "ok"]


def test_a_distant_setting_is_found_past_a_counter_that_is_nearer():
    main = {"up": add("n", 1), "check": when("some", ("gt", "n", 3), when("goal", ("eq", "s", 1))), "far": go(1)}
    screens = [main, *({"on": go(n + 2), "out": go(0)} for n in range(5)), {"set": [("set", "s", 1), go(0)]}]
    app, model = _summarised(screens)
    assert _iterations(app, model, "goal:taken", HEURISTICS) < 40


def test_a_screen_with_two_parents_returns_to_the_one_that_opened_it():
    def opens(parent):
        return [("set", "parent", parent), go(2)]

    # The framework keeps the back stack, so the path to the parent shows no decision.
    settings = {"set": ("set", "s", 1), "close": ("set", "page", "parent")}
    screens = [{"open": opens(0), "on": go(1)}, {"open": opens(1), "check": when("goal", ("eq", "s", 1))}, settings]
    model = _summarised(screens)[1]
    assert len(ScreenApp(screens).reach("goal:taken", model=model).events) == 5
    assert not any(each.failures for each in model.summaries)


def test_anchors_that_contradict_the_sequence_are_pruned():
    modes = {f"mode{n}": ("set", "mode", n) for n in range(1, 9)}
    app = ScreenApp([{"open": go(1), "run": when("five", ("eq", "mode", 5))}, {**modes, "back": go(0)}])
    pursuit = app.reach("five:taken")
    assert names(pursuit.events) == ["open", "mode5", "back", "run"]
    assert pursuit.effort.anchors_pruned == pursuit.effort.anchors_tried - 1 > 0


VAULT = [
    {"type-x": ("set", "x", "a"), "enter": when("door", ("eq", "x", 31337), go(1))},
    {"type-y": ("set", "y", "a"), "pull": when("safe", ("eq", ("add", "x", "y"), 777_777))},
]


@pytest.mark.parametrize("assumes", [True, False])
def test_a_screen_behind_a_guard_is_learnt_and_entered(assumes):
    pursuit = ScreenApp(VAULT).reach("safe:taken", assumes=assumes)
    assert [event.number("a") for event in pursuit.events] == [31337, 0, 777_777 - 31337, 0]


def test_what_ran_from_an_assumed_state_is_never_reported():
    app = ScreenApp(
        [{"set": ("set", "mode", 1), "run": when("never", ("eq", "mode", 2), when("deeper", ("eq", "g", 0)))}]
    )
    collider = app.collider()
    collider.aim([branch_target("deeper:taken")])
    collider.search()
    (pursuit,) = collider.pursuits
    assert app.assumed
    assert "deeper:taken" in collider.model.passing
    assert app.observed == {"never:not"}
    assert (pursuit.events, pursuit.is_exhausted) == (None, True)


def test_auto_turns_to_collider_for_a_code_that_no_single_event_gets_nearer_to():
    keys = {str(digit): enter("code", digit) for digit in range(1, 10)}
    app = ScreenApp([{**keys, "clear": ("set", "code", 0), "ok": when("open", ("eq", "code", 829_417))}], events=600)
    runner = MeteredRunner(app, app.budget, lambda: None)
    auto = Auto(runner, app.choices, ["open:taken", "open:not"], Random(0), lambda path: app.observe((), path.step))
    auto.planner = frontier = Frontier(auto.walk, app.arms, app.check)
    with suppress(BudgetSpentError):
        auto.search()
    assert ("open:taken" in app.observed, frontier.gained, app.assumed) == (True, 1, 0)
    assert 7 <= frontier.spent < 60


def _summarised(screens):
    app = ScreenApp([*screens, {"none": when("nowhere", ("eq", 0, 1))}], events=700)
    collider = app.collider()
    collider.aim([branch_target("nowhere:taken")])
    with suppress(BudgetSpentError):
        collider.search()
    return app, collider.model


def _iterations(app, model, branch, heuristics):
    effort = Effort()
    search = Search(Estimates(model), Solving(), heuristics, effort)
    search.reuses_witnesses = False
    assert next(search.candidates(goals_for([branch], model, app.arms), 3000, lambda: None), None)
    return effort.iterations


HEURISTIC_CASES = {
    # Three buttons do the same at each stage.
    "equivalent-anchors": [
        {
            **{
                f"{twin}{n}": when(f"{twin}{n}", ("eq", "s", n), ("set", "s", n + 1))
                for twin in "pqr"
                for n in range(5)
            },
            "check": when("goal", ("eq", "s", 5)),
        }
    ],
    # Three ways lead from each screen to the next.
    "connectors": [
        *({name: go(n + 1) for name in "pqr"} for n in range(5)),
        {"check": when("goal", ("eq", "s", 0))},
    ],
    # Only a slow chain of stages opens the way, so until then a counter can go up and down without end.
    "increment-decrement": [
        {
            "up": when("room", ("lt", "n", 2), add("n", 1)),
            "down": when("left", ("gt", "n", 0), add("n", -1)),
            "far": go(1),
            "check": when("goal", ("gt", ("add", "n", "s"), 2)),
        },
        *({"on": go(n + 2)} for n in range(9)),
        {"set": [("set", "s", 11), go(0)]},
    ],
}


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_each_heuristic_saves_iterations(heuristic):
    app, model = _summarised(HEURISTIC_CASES[heuristic])
    without = _iterations(app, model, "goal:taken", [each for each in HEURISTICS if each != heuristic])
    assert _iterations(app, model, "goal:taken", HEURISTICS) < without


@pytest.fixture(scope="module")
def vault_model():
    return _summarised(VAULT)[1]


def test_a_saved_model_is_enough_to_reach_a_target(tmp_path, vault_model):
    save_model(tmp_path / "model.json", vault_model)
    loaded = load_model(tmp_path / "model.json")
    assert [*map(astuple, loaded.summaries)] == [*map(astuple, vault_model.summaries)]
    app = ScreenApp(VAULT)
    assert len(app.reach("safe:taken", model=loaded).events) == 4
    assert app.budget.restarts <= 2  # Validation alone: one sequence that was known, and a shorter one.


@pytest.mark.parametrize("damage", [{"version": 0}, {"terms": [["add", "I", 7]]}, {"summaries": 3}, {"format": 99}])
def test_a_model_of_another_version_or_a_damaged_one_is_learnt_again(tmp_path, vault_model, damage):
    path = tmp_path / "model.json"
    save_model(path, vault_model)
    assert load_model(path).summaries
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    assert not load_model(path).summaries


@pytest.mark.parametrize("seed", range(8))
def test_every_branch_within_four_events_of_a_random_app_is_reached(seed):
    program = random_program(Random(seed))
    app = ScreenApp([{"type": program}], events=3000)
    event = app.choices(app.restart())[0].event
    runs = [[]]
    for _ in range(4):
        runs = [[*run, event.with_parameters({"a": a})] for run in runs for a in range(5)]
    reachable = {branch for run in runs for step in app.replay(run) for branch in step.branches}
    collider = app.collider()
    collider.aim(map(branch_target, sorted(reachable)))
    with suppress(BudgetSpentError):
        collider.search()
    assert all(each.is_confirmed for each in collider.pursuits)
    assert all(each.target.location in app.replay(each.events)[-1].branches for each in collider.pursuits)


def test_an_object_keeps_its_general_name_when_it_is_made_again():
    def opened(screen, first):
        locations = {f"a.Picker.n#Picker:{first + n}": 0 for n in (0, 1)} | {
            f"a.Main.list#Main:{screen}": f"List:{screen}"
        }
        locations[f"java.util.List.size#List:{screen}"] = 0
        return Step(writes={location: Write(0, value) for location, value in locations.items()})

    life = Names()
    seen = []
    for step in (opened(1, 1), opened(2, 3)):
        life.meet(step)
        seen.append([life.general(location) for location in step.writes])
    assert seen[0] == seen[1]
    assert len(set(seen[0])) == 4
    assert life.particular({var("I", "@a.Picker.n#Picker:2"): 7}) == {var("I", "@a.Picker.n#Picker:4"): 7}


_X = var("I", "@x")
_NUMBERS = st.sampled_from([0, 1, -1, 5, 2**31 - 1, -(2**31)])
_TERMS = st.recursive(
    st.just(_X) | _NUMBERS.map(lambda value: const("I", value)),
    lambda terms: (
        st.builds(apply, st.sampled_from(["add", "sub", "mul"]), st.just("I"), terms, terms)
        | st.builds(
            lambda op, *parts: apply("ite", "I", apply("not", "Z", apply(op, "Z", *parts[:2])), *parts[2:]),
            st.sampled_from(["eq", "ne", "lt"]),
            *[terms] * 4,
        )
    ),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(_TERMS, _NUMBERS)
def test_simplifying_keeps_the_value(term, x):
    assert evaluate(rewrite(term, {}), {_X: x}) == evaluate(term, {_X: x})
