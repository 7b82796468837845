"""Traces in and out."""

import json
import os
import re
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from droidconc.dex.manifest import Component, IntentFilter, Manifest
from droidconc.errors import InputError
from droidconc.interchange import shell_out
from droidconc.interchange.reading import fitted, read_trace
from droidconc.interchange.writing import FORMATS, caveats
from droidconc.model.broadcasts import SMS
from droidconc.model.crash import Crash
from droidconc.model.event import PARAMETERS, Event, Locator
from droidconc.model.screen import Rect
from droidconc.results.trace import Trace, save_trace

SCRIPTS = ["monkey", "adb", "pytest"]
FIELD = Locator("android.widget.EditText", "name", "", 0, Rect(0, 100, 200, 140))
SAMPLES = [
    Event.of("tap", x=1, y=2),
    Event.of("long", x=3, y=4),
    Event.of("pair", x=3, y=4, to_x=5, to_y=60),
    Event.of("back"),
    Event.of("menu"),
    Event.of("key", key=66),
    Event.of("key", key=160),
    Event.of("wait", ms=5001),
    Event.of("scroll", x=10, y=300, to_x=10, to_y=290),
    Event.of("swipe", x=300, y=20, to_x=5, to_y=20),
    Event.of("ime", x=5, y=6),
    Event.of("rotate", degrees=90),
    Event.of("home"),
    Event.of("link", uri="app://host/path?a=1&b=2"),
    Event.of("broadcast", action="com.example.PING", data="", **{"int:n": -3, "boolean:on": 1}),
    Event.of("start", activity="com.example.Share", action="SEND", data="", type="text/plain", **{"string:to": "me"}),
    Event.of("text", text=""),
    Event.of("text", text="Hello, (you)"),
    Event.of("set", FIELD, value=7),
    Event.of("date", FIELD, year=2020, month=1, day=29),
    Event.of("time", FIELD, hour=23, minute=5),
]
HOSTILE = 'a b\'c"d $(touch x) `touch x`; touch x %s 100% \\n, (RunCmd) \n\t#DeviceWakeUp """ ${y}'
QUICK = settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))

LOG = """\
C:\\Users\\me> adb shell monkey -p com.example -v -v 40
:Monkey: seed=7 count=40
:AllowPackage: com.example
// Event percentages:
//   0: 15.0%
:Switch: #Intent;action=android.intent.action.MAIN;launchFlags=0x10200000;component=com.example/.Main;end
    // Allowing start of Intent { act=android.intent.action.MAIN cmp=com.example/.Main } in package com.example
Sleeping for 300 milliseconds
  :Sending Touch (ACTION_DOWN): 0:(210.0,53.0)
01-05 18:00:00.000  1234  1234 I ActivityManager: Displayed com.example/.Main: +200ms
I/Monkey  ( 1234): :Sending Touch (ACTION_UP): 0:(207.61758,56.930859)

Sleeping for 2500 milliseconds
> :Sending Key (ACTION_DOWN): 82    // KEYCODE_MENU
:Sending Key (ACTION_UP): 82    // KEYCODE_MENU
:Sending Trackball (ACTION_MOVE): 0:(4.0,-5.0)//a remark
:Sending Touch (ACTION_DOWN): 0:(10.0,500.0)
:Sending Touch (ACTION_MOVE): 0:(12.5,400.0)
:Sending Touch (ACTION_UP): 0:(15.0,1.5E2)
:Sending Touch (ACTION_DOWN): 0:(10.0,10.0)
:Sending Touch (ACTION_POINTER_DOWN 1): 0:(10.0,10.0) 1:(90.0,90.0)
:Sending Touch (ACTION_UP): 0:(10.0,10.0)
:Sending Key (ACTION_DOWN): 3    // KEYCODE_HOME
:Sending Key (ACTION_DOWN): 20    // KEYCODE_DPAD_DOWN
:Switch: #Intent;action=android.intent.action.MAIN;component=com.example/.Main;end
:Sending rotation degree=1, persist=true
:Sending Trackball (ACTION_MOVE): 0:(-[44802.841647] EXT4-fs error
// CRASH: com.example (pid 1)
// Short Msg: java.lang.ArithmeticException
// Build Label: generic
// java.lang.RuntimeException: Unable to start activity
// \tat android.app.ActivityThread.main(ActivityThread.java:1)
// Caused by: java.lang.ArithmeticException: divide by zero
// \tat com.example.Main.onCreate(Main.java:5)
Events injected: 40
:Sending rotation degree=0, persist=false
"""
SCRIPT = """\
# Start Script
type= raw events
count= 10
speed= 1.0
start data >>
LaunchActivity(com.example, com.example.TapActivity)
  Tap(14.0, 141.0, 0)  // the button
captureDispatchPointer(1000,1000,0,230.7,458.1,0.2,0.06,0,0.0,0.0,65539,0)
captureDispatchPointer(1000,1900,1,230.7,458.1,0.2,0.06,0,0.0,0.0,65539,0)
captureDispatchKey(1950,1950,0,4,0,0,0,0)
captureDispatchKey(1950,1960,1,4,0,0,0,0)
RunCmd(touch MARKER)
DispatchString(two%swords)
DispatchPress(KEYCODE_ENTER)
DispatchPress(3)
LaunchActivity(com.example, com.example.TapActivity)
Drag(530.0, 238.0, 592.46704, 255.12378, 8)
Tap(1)
PinchZoom(1,2,3,4,5,6,7,8,9)
"""


def trace_of(*events):
    return Trace("com.example", events, 7, (), None, "com.example.Main", (360, 640))


def read(tmp_path, content):
    (tmp_path / "trace").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_trace(tmp_path / "trace")


def test_every_kind_has_a_sample():
    assert {event.kind for event in SAMPLES} == set(PARAMETERS)


@pytest.mark.parametrize("kind", SCRIPTS)
def test_an_export_imports_as_the_same_trace(kind, tmp_path):
    imported = read(tmp_path, FORMATS[kind](trace_of(*SAMPLES)))
    assert imported.trace == trace_of(*SAMPLES)
    assert not imported.warnings()


@QUICK
@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from("%s,()\n\t '\"\\#")),
    st.sampled_from(SCRIPTS),
)
def test_typed_text_imports_as_it_was(tmp_path, text, kind):
    exported = FORMATS[kind](trace_of(Event.of("text", FIELD, text=text), Event.of("key", key=66)))
    typing = [Event.of("text", text=each) for each in dict.fromkeys(["", text])]
    expected = (Event.of("tap", x=100, y=120), *typing, Event.of("key", key=66))
    assert read(tmp_path, exported).trace.events == expected


def test_the_steps_in_words():
    crash = Crash("crash", "java.lang.Error", "com.example.Main.save", "")
    text = FORMATS["steps"](replace(trace_of(Event.of("text", FIELD, text="`<b>\x1b[2J\n"), *SAMPLES), crash=crash))
    lines = text.splitlines()
    assert lines[1] == "2. Replace the text of the `name` field with `` `<b>\\x1b[2J\\n ``."
    assert [line.partition(".")[0] for line in lines[:-2]] == [str(number + 1) for number in range(len(SAMPLES) + 2)]
    assert lines[-1] == "The app crashes with `java.lang.Error` in `com.example.Main.save`."


@pytest.fixture
def device(tmp_path):
    """Runs a command with an `adb` whose device is a shell. Gives its result, and what `input` and the rest got."""
    logcat = 'echo "$OLD"; [ -e seen ] && echo "$CRASHES"; : > seen'
    tools = {"adb": f'c=$1; shift; case $c in shell) exec sh -c "$*";; logcat) {logcat};; esac', "sleep": ":"}
    log = 'printf "%s\\0" "${0##*/}" "$@" >> log; printf "\\1" >> log'
    tools["wm"] = f'{log}; [ "$*" != density ] || printf "Physical density: 420\\nOverride density: 500\\n"'
    for name, body in (tools | dict.fromkeys(["input", "am", "pm", "settings"], log)).items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def run(*command, crashes=""):
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CRASHES": crashes}
        environment["OLD"] = "E AndroidRuntime: Process: com.example, PID: 4"
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        return result, [line.split("\0")[:-1] for line in (tmp_path / "log").read_text().split("\1")[:-1]]

    return run


def typed(calls):
    keys = {"KEYCODE_ENTER": "\n", "KEYCODE_TAB": "\t"}
    texts = (
        call[2].replace("%s", " ") if call[1] == "text" else keys.get(call[2], "")
        for call in calls
        if call[0] == "input"
    )
    return "".join(texts)


def test_an_adb_script_types_text_as_text(device, tmp_path):
    events = Event.of("text", FIELD._replace(id="\ntouch x"), text=HOSTILE), Event.of("link", uri="a://b?c=1&touch x")
    (tmp_path / "trace.sh").write_text(FORMATS["adb"](trace_of(*events)))
    result, calls = device("sh", "trace.sh")
    assert (result.returncode, result.stderr, typed(calls)) == (0, "", HOSTILE)
    assert "a://b?c=1&touch x" in calls[-3]
    assert calls[-2:] == [["wm", "size", "reset"], ["wm", "density", "500"]]
    assert not any(call[0] == "pm" for call in calls)
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize(("crashes", "status"), [("", 0), ("E AndroidRuntime: Process: com.example, PID: 5", 1)])
def test_an_exported_test_types_text_as_text_and_fails_on_a_crash(device, tmp_path, crashes, status):
    (tmp_path / "test_it.py").write_text(FORMATS["pytest"](trace_of(Event.of("text", FIELD, text=HOSTILE))))
    (tmp_path / "conftest.py").write_text("import time\ntime.sleep = lambda _: None\n")
    result, calls = device(sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", "test_it.py", crashes=crashes)
    assert (result.returncode, typed(calls)) == (status, HOSTILE)
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("kind", SCRIPTS)
def test_an_export_erases_data_only_on_request(kind):
    assert ["pm clear" in FORMATS[kind](trace_of(), fresh) for fresh in (False, True)] == [False, True]


def test_monkey_cannot_take_text_for_a_command():
    script = FORMATS["monkey"](
        trace_of(Event.of("text", text=HOSTILE), Event.of("set", FIELD._replace(id="RunCmd(x)"), value=1))
    )
    for line in script.splitlines():
        if "(" in line:
            assert re.fullmatch(r"\w+\([^()]*\)", line)
            assert not re.search("RunCmd|DeviceWakeUp", line.partition("(")[2])


@pytest.mark.parametrize(
    ("trace", "kind", "message"),
    [
        (trace_of(Event.of("text", text="a\0")), "adb", "event 1 .* control characters"),
        (trace_of(Event.of("link", uri="a://b c")), "monkey", "event 1 .* cannot quote"),
        (replace(trace_of(), package="a; reboot"), "adb", "not a valid name"),
        (replace(trace_of(), package=""), "pytest", "--package"),
    ],
)
def test_what_a_format_cannot_say_is_refused(trace, kind, message):
    with pytest.raises(InputError, match=message):
        FORMATS[kind](trace)


def test_a_text_message_stays_text_in_an_emulators_console(tmp_path):
    def message(body):
        return trace_of(Event.of("broadcast", action=SMS, data="", **{"string:sender": "5", "string:body": body}))

    script = FORMATS["adb"](message(r"a\n"))
    assert r"adb emu sms send 5 'a\\n'" in script
    assert read(tmp_path, script).trace == message(r"a\n")
    with pytest.raises(InputError, match="control characters"):
        FORMATS["adb"](message("a\nkill"))


def test_what_a_device_will_not_do_is_pointed_out():
    assert len(caveats(trace_of(*SAMPLES, Event.of("text", text="é")))) == len(shell_out.BY_HAND) + 1


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_a_monkey_log(tmp_path, ending, encoding):
    imported = read(tmp_path, LOG.replace("\n", ending).encode(encoding))
    assert imported.trace.events == (
        Event.of("tap", x=210, y=53),
        Event.of("wait", ms=2000),
        Event.of("menu"),
        Event.of("swipe", x=10, y=500, to_x=15, to_y=150),
        Event.of("home"),
        Event.of("rotate", degrees=90),
    )
    assert (imported.trace.package, imported.trace.activity) == ("com.example", "com.example.Main")
    assert imported.trace.crash.exception == "java.lang.ArithmeticException"
    assert [each.place for each in imported.skipped] == ["line 16", "line 22", "line 24", "line 27"]
    assert not imported.notes


def test_a_log_with_one_v_is_said_to_lack_keys(tmp_path):
    brief = "\n".join(line for line in LOG.splitlines() if "Key" not in line and "Sleeping" not in line)
    assert "lacks keys, moves" in read(tmp_path, brief).warnings()[0]


def test_a_log_of_several_runs_says_so_and_another_apps_crash_is_not_the_goal(tmp_path):
    imported = read(tmp_path, LOG.replace("CRASH: com.example", "CRASH: com.other") * 2)
    assert "line 38 begins another run" in imported.notes[0]
    assert imported.trace.crash is None


def test_a_wait_between_two_texts_is_kept(tmp_path):
    events = read(tmp_path, "DispatchString(a)\nDispatchString(b)\nUserWait(900)\nDispatchString(c)").trace.events
    assert list(map(str, events)) == ["text ('ab')", "wait (400)", "text ('c')"]


def test_a_monkey_script(tmp_path):
    marker = tmp_path / "marker"
    content = SCRIPT.replace("MARKER", str(marker))
    imported = read(tmp_path, content)
    assert imported.trace.events == (
        Event.of("tap", x=14, y=141),
        Event.of("long", x=230, y=458),
        Event.of("back"),
        Event.of("text", text="two words"),
        Event.of("key", key=66),
        Event.of("home"),
        Event.of("swipe", x=530, y=238, to_x=592, to_y=255),
    )
    assert [each[:2] for each in imported.skipped] == [
        ("line 12", "RunCmd"),
        ("line 18", "Tap"),
        ("line 19", "PinchZoom"),
    ]
    assert not marker.exists()
    assert (tmp_path / "trace").read_text() == content


VIEW = {
    "class": "android.widget.Button",
    "resource_id": "com.example:id/ok",
    "text": "OK",
    "bounds": [[0, 0], [300, 150]],
}
DROIDBOT = [
    {"event_type": "kill_app"},
    {"event_type": "key", "name": "HOME"},
    {"event_type": "intent", "intent": "am start com.example/com.example.Main"},
    {"event_type": "touch", "x": None, "y": None, "view": VIEW},
    {"event_type": "set_text", "x": 30, "y": 60, "view": None, "text": "hi"},
    {"event_type": "scroll", "direction": "DOWN", "view": VIEW},
    {"event_type": "long_touch", "x": 3.5, "y": 6, "duration": 2000},
    {"event_type": "intent", "intent": "am broadcast -a com.example.PING -e 'k' 'v w'"},
    {"event_type": "key", "name": "BACK"},
    {"event_type": "intent", "intent": "am force-stop com.example"},
]
ICON = IntentFilter(("android.intent.action.MAIN",), ("android.intent.category.LAUNCHER",), ())
MANIFEST = Manifest("com.example", None, (), (Component("activity", "com.example.Main", "", True, True, (ICON,)),))


def write_droidbot(folder, events):
    (folder / "events").mkdir(exist_ok=True)
    for number, event in enumerate(events, 1):
        (folder / "events" / f"event_2024-01-01_120000-{number}.json").write_text(json.dumps({"event": event}))


def test_a_droidbot_folder_is_read_in_order_and_scaled(tmp_path):
    write_droidbot(tmp_path, DROIDBOT)
    (tmp_path / "states").mkdir()
    (tmp_path / "states" / "state_1.json").write_text('{"width": 1080, "height": 1920}')
    imported = fitted(read_trace(tmp_path), MANIFEST, (360, 640))
    assert list(map(str, imported.trace.events)) == [
        'tap Button#ok "OK" (50, 25)',
        "tap (10, 20)",
        "text ('')",
        "text ('hi')",
        "scroll (50, 45, 50, 5)",
        "long (1, 2)",
        "broadcast ('com.example.PING', k='v w')",
        "back",
    ]
    assert [each.place for each in imported.skipped] == ["event_2024-01-01_120000-10.json"]


def test_a_trace_is_fitted_to_its_app(tmp_path):
    imported = read(tmp_path, "LaunchActivity(com.example,com.example.Other)\nTap(900,1500)")
    fit = fitted(imported, MANIFEST, (360, 640))
    assert [event.kind for event in fit.trace.events] == ["start", "tap"]
    assert "--screen" in fit.notes[0]
    with pytest.raises(InputError, match=r"not of org\.other"):
        fitted(imported, replace(MANIFEST, package="org.other"), (360, 640))


def test_our_own_format_is_told_by_its_content(tmp_path):
    save_trace(tmp_path / "trace.log", trace_of(*SAMPLES))
    assert read_trace(tmp_path / "trace.log").trace == trace_of(*SAMPLES)


@pytest.mark.parametrize("content", ["", "hello", "{", "start data >>\nRunCmd(ls)", b"\xff\xfe\x00"])
def test_what_is_no_trace_is_refused(tmp_path, content):
    with pytest.raises(InputError):
        read(tmp_path, content)


CORPUS = [LOG, SCRIPT, *(FORMATS[kind](trace_of(*SAMPLES)) for kind in SCRIPTS)]
NOISE = st.sampled_from(
    ["", "nan", "-1", "1e999", "9" * 5000, "(", ")", ",", "'", "\\", "\0", "\n", "²", "[" * 5000]
) | st.text(max_size=5)


def survives(path):
    """Whatever is read can be fitted, saved, read again and exported, or is refused in one line."""
    try:
        trace = fitted(read_trace(path), MANIFEST, (360, 640)).trace
    except InputError:
        return
    save_trace(path.parent / "saved.json", trace)
    assert read_trace(path.parent / "saved.json").trace.events == trace.events
    for export in FORMATS.values():
        try:
            export(trace).encode()
        except InputError:
            continue


@settings(QUICK, max_examples=200)
@given(st.sampled_from(CORPUS), st.lists(st.tuples(st.integers(0, 10_000), NOISE), min_size=1, max_size=40))
def test_damaged_files_give_no_traceback(tmp_path, content, changes):
    words = re.split(r"(\W)", content)
    for place, noise in changes:
        words[place % len(words)] = noise
    (tmp_path / "trace").write_text("".join(words))
    survives(tmp_path / "trace")


def test_long_runs_of_one_character_cause_no_hang(tmp_path):
    imported = read(tmp_path, f"# droidconc trace of {'/' * 1_000_000}\nDispatchString({'`' * 1_000_000})")
    assert FORMATS["steps"](imported.trace).count("`") == 3_000_002


JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=5,
)


@QUICK
@given(
    st.sampled_from(DROIDBOT),
    st.dictionaries(st.sampled_from([*VIEW, "x", "y", "view", "name", "intent", "duration"]), JSON),
)
def test_damaged_droidbot_events_give_no_traceback(tmp_path, event, changes):
    write_droidbot(tmp_path, [DROIDBOT[2], event | {"view": VIEW | changes} | changes])
    survives(tmp_path / "events")


def test_a_long_log_takes_memory_in_proportion(tmp_path):
    def peak(taps):
        touch = ":Sending Touch (ACTION_DOWN): 0:(1.0,2.0)\n:Sending Touch (ACTION_UP): 0:(1.0,2.0)\n"
        tracemalloc.start()
        assert len(read(tmp_path, touch * taps).trace.events) == taps
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(10_000) < 15 * peak(1000)


def test_an_adb_script_is_read_as_people_write_it(tmp_path):
    lines = [
        "adb -d shell input tap 10 20  # it's the menu",
        "echo Sleeping for 2 seconds",
        "sleep 2s",
        "adb.exe -s emulator-5554 shell input text a#b",
        "adb shell input text café",
    ]
    (path := tmp_path / "steps.sh").write_bytes("\n".join(lines).encode("cp1252"))
    imported = read_trace(path)
    assert [event.kind for event in imported.trace.events] == ["tap", "wait", "text"]
    assert imported.trace.events[-1].text("text") == "a#b"
    assert len(imported.skipped) == 2
    assert "save the file as UTF-8" in " ".join(imported.warnings())
