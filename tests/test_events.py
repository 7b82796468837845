"""Each kind of event, on a fixture that logs what it notices in its first line."""

import pytest

from droidconc.errors import InputError
from droidconc.explore.choices import choices_among
from droidconc.explore.executor import Executor
from droidconc.explore.symex import symex
from droidconc.model.event import Event, Locator
from droidconc.model.screen import Rect, Screen, Trait, Widget, Window
from droidconc.results.trace import Trace, load_trace, save_trace
from droidconc.runner.app import open_app
from droidconc.runner.system import commands
from droidconc.solver.solver import Solver


def log_of(step):
    assert step.crash is None, step.crash.stack
    return next(each.text for each in step.screen.widgets if each.text.startswith("log")).split(";")[1:]


class User:
    def __init__(self, app):
        self.app = app
        self.step = app.restart("off")

    @property
    def log(self):
        return log_of(self.step)

    @property
    def texts(self):
        return [each.text for each in self.step.screen.widgets if each.text]

    def choices(self, kind, text=""):
        found = choices_among([kind], by_handlers=True, app=self.app)(self.step)
        return [choice for choice in found if text in str(choice.event)]

    def fire(self, event):
        self.step = self.app.fire(event)
        assert self.step.crash is None, self.step.crash.stack

    def do(self, kind, text=""):
        self.fire(self.choices(kind, text)[0].event)

    def solve(self, kind, text="", after=()):
        """All that the app logs on some path of the event."""
        executor = Executor(self.app, skips_resets=False)
        path = executor.root
        for each in after:
            self.step = path.step
            path = executor.run(path, self.choices(*each)[0], {})
        self.step = path.step
        runs = [run for choice in self.choices(kind, text) for run, _ in symex(executor, Solver(), path, choice)]
        return {line for run in runs for line in log_of(run.step)}


@pytest.fixture(scope="module")
def app(build_apk):
    with open_app(build_apk("events"), scope=["fixture.*"], check_jni=True) as opened:
        yield opened


@pytest.fixture
def user(app):
    return User(app)


def test_scroll_is_offered_only_where_there_is_more(user):
    (down,) = user.choices("scroll")
    assert down.event.widget.kind == "android.widget.ListView"
    assert "row 4" not in user.texts
    user.fire(down.event)
    assert "row 4" in user.texts
    (up,) = user.choices("scroll")
    assert up.event.number("to_y") > up.event.number("y")


def test_both_ends_of_a_swipe_are_solved(user):
    assert {choice.event.widget.kind for choice in user.choices("swipe")} == {"fixture.events.Pad"}
    assert "unlocked" in user.solve("swipe")


def test_ime_presses_the_action_key_of_a_field_that_listens(user):
    (choice,) = user.choices("ime")
    user.fire(choice.event)
    assert user.log == ["action 3"]


def test_long_press_opens_a_context_menu(user):
    assert not user.choices("long", "Button") + user.choices("long", "EditText")
    user.do("long", "row 1")
    user.do("tap", "delete")
    assert user.log == ["delete 1"]


def test_keys_and_menu_are_not_offered_where_nothing_listens(user):
    assert not user.choices("key") + user.choices("menu")


def test_rotation_recreates_an_activity_with_its_saved_state(user):
    user.do("rotate")
    assert user.step.screen.bounds == user.step.screen.windows[0].root.bounds == Rect(0, 0, 640, 360)
    user.do("rotate")
    assert user.log == ["recreated yes 2", "recreated yes 1"]


def test_an_activity_that_handles_rotation_is_told_and_resized(user):
    user.do("link")
    user.do("rotate")
    assert user.log == ["linked", "turned 2"]
    assert user.step.screen.windows[0].root.bounds == Rect(0, 0, 640, 360)
    user.do("back")
    assert user.log[-1] == "recreated yes 2"


def test_a_restart_stands_the_device_upright(user):
    upright = user.step.screen.layout
    user.do("rotate")
    assert user.app.restart("off").screen.layout == upright


def test_a_locked_activity_turns_the_display_itself(user):
    user.do("start")
    assert user.step.screen.bounds == Rect(0, 0, 640, 360)
    assert not user.choices("rotate")


def test_home_returns_to_the_same_activity(user):
    user.do("link")
    user.do("home")
    assert (user.step.activity, user.log) == ("fixture.events.Linked", ["linked", "restarted"])


def test_a_link_matches_its_filter_and_its_query_is_solved(user):
    (choice,) = user.choices("link")
    assert choice.event.text("uri") == "https://www.example.com/item/1/view"
    assert user.solve("link") == {"linked", "redeemed"}


def test_only_open_activities_are_started(user):
    (choice,) = user.choices("start")
    assert {*dict(choice.event.parameters)} >= {"int:count", "boolean:trial", "string:user"}
    for closed in ("Drawn", "Guarded"):
        assert not commands(
            choice.event.with_parameters({"activity": f"fixture.events.{closed}"}), user.app.apk.manifest
        )
    user.fire(choice.event.with_parameters({"int:count": 413, "boolean:trial": 0}))
    assert user.log == ["bulk"]


def test_extras_are_solved_also_in_a_later_event(user):
    assert user.solve("start") == {"opened", "bulk"}
    assert "admin" in user.solve("tap", "Button", after=[("start",)])


def actions_of(user):
    return {choice.event.text("action").rpartition(".")[2] for choice in user.choices("broadcast")}


def test_broadcasts_reach_only_the_receivers_that_android_allows(user):
    assert actions_of(user) == {"SMS_RECEIVED", "TIME_SET", "PING"}
    for action in ("BOOT_COMPLETED", "SCREEN_OFF", "BATTERY_LOW", "TIME_SET"):
        user.fire(Event.of("broadcast", action=f"android.intent.action.{action}", data=""))
    user.do("broadcast", "SMS")  # The permission has not been asked for.
    user.do("broadcast", "PING")
    assert user.log == ["TIME_SET", "PING"]


def test_runtime_receivers_messages_and_calls(user):
    before = actions_of(user)
    user.do("tap", "listen")
    assert actions_of(user) - before == {"HEADSET_PLUG", "SCREEN_OFF", "PHONE_STATE"}
    for text in ("SCREEN_OFF", "SMS", "RINGING"):
        user.do("broadcast", text)
    assert user.log[-4:] == ["SCREEN_OFF", "SMS_RECEIVED", "from 5550100", "call 1 5550100"]


def test_the_words_of_a_message_are_solved(user):
    assert "located" in user.solve("broadcast", "SMS", after=[("tap", "listen")])


def test_a_lazy_list_of_nodes_is_scrolled_and_tapped(user):
    user.do("tap", "drawn")
    assert not user.choices("tap", "item 6")
    user.do("scroll")
    user.do("tap", "item 6")
    assert user.log == ["item 6"]


def test_a_field_and_a_slider_that_are_nodes_take_values(user):
    user.do("tap", "drawn")
    user.fire(user.choices("text")[0].event.with_parameters({"text": "hi"}))
    user.fire(user.choices("set")[0].event.with_parameters({"value": 25}))
    assert user.log == ["typed hi", "level 0.5"]
    assert "hi" in user.texts


def test_what_goes_into_a_node_is_solved_although_the_toolkit_copies_it(user):
    assert "open" in user.solve("text", after=[("tap", "drawn")])
    assert "loud" in user.solve("set", after=[("tap", "drawn")])


def test_a_web_view_is_tapped_blindly_and_named(user):
    user.do("tap", "drawn")
    assert user.step.screen.opaque == {"android.webkit.WebView"}
    assert len({choice.event.parameters for choice in user.choices("tap", "WebView")}) == 12


def screen_of(bounds, *children):
    def widget(kind, edges, traits, inside=()):
        return Widget(kind, "", edges, traits, "", "", 0, inside)

    root = widget("Drawers", bounds, Trait.VISIBLE | Trait.CUSTOM_TOUCH, tuple(widget(*each) for each in children))
    return Screen(bounds, (Window(0, root, True, True, True),), "", "")


def test_two_fingers_tap_two_views(user):
    (x, y), (to_x, to_y) = (user.choices("tap", name)[0].event.widget.bounds.centre for name in ("plain", "listen"))
    user.fire(Event.of("pair", x=x, y=y, to_x=to_x, to_y=to_y))
    assert [each.description for each in user.step.screen.widgets if Trait.FOCUSED in each.traits] == ["plain"]
    assert "android.intent.action.HEADSET_PLUG" in user.step.receivers


def test_a_closed_drawer_is_pulled_from_its_edge(user):
    screen = screen_of(Rect(0, 0, 360, 640), ("Drawer", Rect(-280, 0, 0, 640), Trait(0)))
    user.step = type(user.step)(screen=screen)
    (choice,) = user.choices("swipe")
    assert choice.event.number("x") < 10 < 200 < choice.event.number("to_x")


def test_a_bottom_sheet_is_pulled_up_by_the_part_that_shows(user):
    screen = screen_of(Rect(0, 0, 360, 640), ("Sheet", Rect(0, 560, 360, 1000), Trait.VISIBLE))
    user.step = type(user.step)(screen=screen)
    (choice,) = user.choices("swipe")
    assert (choice.event.number("y"), choice.event.number("to_y")) == (600, 0)


def test_a_stroke_follows_its_widget_to_a_larger_screen():
    small, large = screen_of(Rect(0, 0, 100, 100)), screen_of(Rect(0, 0, 300, 500))
    event = Event.of("swipe", Locator.of(small.widgets[0], small), x=10, y=20, to_x=90, to_y=80)
    assert dict(event.adapted(large).parameters) == {"x": 31, "y": 102, "to_x": 271, "to_y": 402}


def test_extras_survive_a_trace_and_are_checked(user, tmp_path):
    path = tmp_path / "trace.json"
    trace = Trace("fixture.events", tuple(user.choices(kind)[0].event for kind in ("start", "link", "broadcast")))
    save_trace(path, trace)
    assert load_trace(path) == trace
    path.write_text(path.read_text().replace("int:count", "list:count"))
    with pytest.raises(InputError, match="no parameter 'list:count'"):
        load_trace(path)
