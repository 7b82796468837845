"""The default strategy: end to end on the guards that stop random tools, and its model of the UI."""

import pytest

from cli_support import summary_of
from droidconc.explore.actions import Action, Family
from droidconc.explore.uimodel import UiModel
from droidconc.model.place import Place

GUARDS = "Alarm Arithmetic Basket Code Command Counter Dials Keypad Options Payment Range Saved Worker"


@pytest.mark.parametrize("r8", [False, True], ids=["d8", "r8"])
def test_default_explore_passes_every_guard(build_apk, tmp_path, r8):
    """One run has to pass them all. Z3's choices differ between runs, so an unlucky one gets two more."""
    for seed in range(3):
        folder = tmp_path / str(seed)
        options = ("--events", 1600, "--seed", seed, "--no-minimize", "--out", folder)
        summary = summary_of("explore", build_apk("guards", r8=r8), *options, status=1)
        traces = "".join((folder / crash["trace"]).read_text() for crash in summary["crashes"])
        if not (missed := [guard for guard in GUARDS.split() if f": {guard}\\n" not in traces]):
            break
    assert missed == []


def test_keys_that_are_collected_before_they_are_checked_are_found(build_apk, tmp_path):
    options = ("--events", 700, "--kinds", "tap", "--no-minimize", "--out", tmp_path)
    branches = summary_of("explore", build_apk("locks"), *options)["branches"]
    assert len(branches["covered"]) == branches["total"]


def screen(model, activity, *labels):
    actions = [Action(Family(activity, "back" if label == "back" else "tap", ""), "", label) for label in labels]
    return model.state_of(Place(activity, False, "", frozenset(map(hash, labels))), actions), *actions


def test_a_screen_closes_onto_whatever_is_behind_it():
    model = UiModel()
    first, _ = screen(model, "First", "edit")
    second, _ = screen(model, "Second", "edit")
    editor, cancel = screen(model, "Editor", "cancel")
    model.learn(editor, cancel, first, returned=True)
    assert dict(model.routes([second, editor])) == {editor: (), second: (cancel,)}


def test_back_is_a_route_before_it_is_tried_but_never_out_of_the_app():
    model = UiModel()
    home, _ = screen(model, "Home", "back")
    page, back = screen(model, "Page", "back")
    assert dict(model.routes([home, page])) == {page: (), home: (back,)}


def test_pages_of_one_activity_are_a_stack_until_back_shows_otherwise():
    model = UiModel()
    first, *_ = screen(model, "Tabs", "back", "one")
    second, back, _ = screen(model, "Tabs", "back", "two")
    gone, *_ = screen(model, "")
    assert dict(model.routes([first, second]))[first] == (back,)
    model.judge_back([first, second], gone)
    assert first not in dict(model.routes([first, second]))


def test_a_form_stays_a_route_until_it_has_refused_twice():
    model = UiModel()
    form, save = screen(model, "Form", "save")
    done, _ = screen(model, "Done", "ok")
    reachable = []
    for result in (done, form, form):
        model.learn(form, save, result, returned=False)
        reachable.append(done in dict(model.routes([form])))
    assert reachable == [True, True, False]
