"""What an app finds in the sandbox. The scenarios are in the fixture's Scenarios.java and Needs.java."""

import pytest

from droidconc.model.screen import Rect

AWAY = "Main pause"
DOWNLOADS = "content://com.android.externalstorage.documents/document/primary%3ADownload%2F"
JOURNALS = {
    "open": f"{AWAY};Plain create;Plain resume;Main stop",
    "float": f"{AWAY};Floating create;Floating resume",
    "result": f"{AWAY};Plain create;Plain resume;Plain pause;Main result 7 -1 yes;Main resume;Plain stop;Plain destroy",
    "top": f"{AWAY};Top create;Top resume;Top pause;Top intent;Top resume;Main stop",
    "task": f"{AWAY};Task create;Task resume;Task pause;Plain create;Plain resume;Plain pause;Task intent;Task resume;"
    "Plain stop;Plain destroy;Main stop",
    "clear": f"{AWAY};Plain create;Plain resume;Plain pause;Main intent;Main resume;Plain stop;Plain destroy",
    "missing": "ActivityNotFoundException",
    "browse": f"{AWAY};Main result 1 0 null;Main resume",
    "pick": f"{AWAY};Main result 2 -1 content://com.android.contacts/contacts/1;Main resume",
    "camera": f"-1 0;{AWAY};[0, -1] 0;Main resume",
    "start": "create;start 1;start 2;destroy",
    "bind": "create;bind;Handle;unbind;destroy",
    "errand": "on main false;destroy",
    "send": "declared;registered null",
    "order": "declared;last first+declared",
    "notes": "milk;changed",
    "data": "Berceuse;Aubade;555-0100;555-0101;0.0",
    "paths": "/data/data/fixture.platform/files;/storage/emulated/0/Android/data/fixture.platform/files;mounted 2",
    "orphan": "BadTokenException",
    "draw": "view [0,0][30,20];surface 50x40",
    "clock": "100 100;200 200;300 300",
    "network": "DISCONNECTED 0;IOException",
    "managers": "0;[];1;1",
    "shortcut": "false",
    "extras": "1024;360;en-US",
    "flags": "NameNotFoundException",
    "people": "1992-06-12;--11-23;2;2;2",
    "document": f"{AWAY};Main result 3 -1 {DOWNLOADS}notes.txt;Main resume",
    "save": f"{AWAY};Main result 4 -1 {DOWNLOADS}notes%20(1).txt;Main resume",
    "photo": f"{AWAY};Main result 5 -1 inline-data;Main resume",
    "snapshot": f"true;{AWAY};Main resume",
    "iterate": "refused;refused;[0, 1];0;1;2",
    "folder": "7 text/plain;3;true",
    "hardware": "1;640",
    "keys": "false;20",
    "self": "CN=droidconc;true",
    "roots": "false;false;true",
    "eager": f"thread;{AWAY};Floating create;Floating resume",
    "process": "fixture.platform;true false",
    "weekday": "Thursday c",
    "job": "one;two;left 0",
    "counter": "0;1;1 0",
    "transaction": "false;true",
    "rows": "value;1 7 '7';2 2 '2.5';3 12 '12 eggs';4 0 'a';5 0 '';Error code: 21, message: no row;"
    "Error code: 2067, message: UNIQUE constraint failed: things.value;false",
}


def test_launch_starts_providers_then_the_application_then_the_activity(phone):
    assert phone.journal == ["provider", "application", "Main create", "Main resume"]
    assert phone.step.screen.windows[0].root.bounds == Rect(0, 0, 360, 640)


@pytest.mark.parametrize("scenario", JOURNALS)
def test_scenario(phone, scenario):
    journal = phone.run(scenario)
    assert phone.step.crash is None
    assert journal == JOURNALS[scenario].split(";")


def test_a_registry_of_the_framework_forgets_the_last_life(phone):
    phone.run("chooser")
    phone.restart()
    assert phone.run("chooser") == ["true"]


def test_back_pops_the_stack_and_then_leaves_the_app(phone):
    phone.run("open")
    assert phone.activity == "Page$Plain"
    assert phone.fire("back")[-4:] == ["Plain pause", "Main resume", "Plain stop", "Plain destroy"]
    assert phone.activity == "Main"
    phone.fire("back")
    assert phone.activity == ""


def test_tabs_host_activities(phone):
    assert "Plain resume" in phone.run("tabs")
    assert phone.tap("Two")[-3:] == ["Plain pause", "Top create", "Top resume"]


def test_a_tap_finds_focus_and_touch_mode(phone):
    assert phone.tap("Anchor")[-1] == "touch mode true, focus true"


def test_a_managed_dialog_is_prepared_and_centred(phone):
    phone.run("dialog")
    dialog, _ = phone.step.screen.windows
    assert dialog.root.bounds.top > 0
    assert dialog.root.bounds.centre == pytest.approx((180, 320), abs=1)
    assert phone.find("Prepared")
    assert phone.tap("Choice") == ["dialog"]
    assert len(phone.step.screen.windows) == 1


@pytest.mark.parametrize("menu", ["options", "context", "popup"])
def test_menus(phone, menu):
    {
        "options": lambda: phone.fire("menu"),
        "context": lambda: phone.tap("Anchor", "long"),
        "popup": lambda: phone.run("popup"),
    }[menu]()
    assert phone.tap("Choice")[-1] == menu
    assert len(phone.step.screen.windows) == 1


def test_an_alarm_goes_off_on_time_and_repeats(phone):
    phone.run("alarm")
    assert 4500 in phone.step.timers
    assert "declared" not in phone.fire("wait", ms=4400)
    assert phone.fire("wait", ms=200) == ["declared"]
    assert phone.fire("wait", ms=60_000) == ["declared"] * 2


def test_animations_end_at_once(phone):
    assert phone.run("animate")[-1] == "9"


def test_a_song_plays_to_its_end(phone):
    assert phone.run("play") == ["200"]
    assert phone.fire("wait", ms=180_000) == ["200", "done false"]
