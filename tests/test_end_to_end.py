"""What a user does with a phone. It is the simulated one, or with `--attached` a real one, so all goes through adb."""

import json
import signal

import pytest

from droidconc.results.trace import load_trace
from phone.computer import Computer, wait_until
from scripts.terminal import Terminal

APP = "dev.droidconc.vault"
DATA = f"/data/user/0/{APP}"
# Low in the dial and in the button, so that a status bar cannot push them away.
DIAL_Y, OPEN = 300, "180 560"
SETTINGS = ["window_animation_scale", "animator_duration_scale", "stay_on_while_plugged_in"]


@pytest.fixture
def phone(request, build_apk, tmp_path):
    if not request.config.getoption("--attached"):
        yield request.getfixturevalue("lab")
        return
    computer = Computer(tmp_path)
    assert "Success" in computer.adb("-s", computer.serial, "install", "-r", build_apk("vault"))
    computer.shell(f"cmd package compile -m verify -f {APP}")
    yield computer
    computer.adb("-s", computer.serial, "uninstall", APP)


def diary(phone):
    return phone.as_root(f"cat {DATA}/files/diary").split()


def open_app(phone):
    phone.shell(f"am start -n {APP}/.Splash")
    wait_until(lambda: diary(phone))
    return phone.shell(f"pidof {APP}")


def used_app(phone):
    """The state of a phone on which the app has been in use."""
    open_app(phone)
    phone.shell(f"am force-stop {APP}")
    return state(phone)


def state(phone):
    files = f"find {DATA} -mindepth 1 -exec stat -c '%n %a %u %g %C' {{}} + -type f -exec sha256sum {{}} + | sort"
    settings = [f"settings get global {name}" for name in SETTINGS]
    granted = f"dumpsys package {APP} | grep -c granted=true"
    return phone.as_root("; ".join([files, *settings, granted, "ls /data/local/droidconc 2>/dev/null"]))


def explore(phone):
    search = ["--strategy", "contest", "-k", 2, "--out", phone.folder / "run"]
    return phone.start("explore", APP, *search, "--yes", "--json", *phone.options)


def test_explore_solves_two_events_and_restores_the_phone(phone):
    before = used_app(phone)
    result = phone.finish(explore(phone))
    assert result.returncode == 1, result.stderr
    [crash] = json.loads(result.stdout)["crashes"]
    assert (crash["exception"], crash["length"]) == ("java.lang.IllegalStateException", 2)
    assert state(phone) == before


def test_the_command_after_a_kill_restores_the_phone(phone):
    before = used_app(phone)
    process = explore(phone)
    wait_until(lambda: len(diary(phone)) > 1)
    phone.signal(process, signal.SIGKILL)
    phone.finish(process)
    assert state(phone) != before
    assert f"Restoring {APP}" in phone.droidconc("doctor", APP, "--device", phone.serial).stderr
    assert state(phone) == before


def test_trace_attaches_flips_and_lets_the_app_go_on(phone):
    pid = open_app(phone)
    with Terminal(phone.droidconc_command("trace", APP, *phone.options), env=phone.env) as terminal:
        terminal.wait_for("1 attach", "LIVE")
        phone.shell(f"input tap 20 {DIAL_Y}")
        terminal.wait_for("Vault$Dial.onTouchEvent", "* 3 + 7 != 418", "read-only")
        terminal.press("f")
        terminal.wait_for("PAUSED")
        terminal.press("f")
        terminal.wait_for("Flipped in event", "* 3 + 7 == 418", "Vault.unlocked false → true")
        terminal.press("q")
        terminal.wait_for("ended with 0, restored")
    assert phone.shell(f"pidof {APP}") == pid
    assert diary(phone) == ["launched"]
    phone.shell(f"input tap {OPEN}")
    log = wait_until(lambda: phone.shell(f"logcat -d -v brief -b crash | grep 'Alarm.run' | grep ' *{pid})'"))
    assert "Vault.java:" in log, "the hooks are still there"


def test_trace_starts_the_app_and_records_up_to_a_crash(phone):
    record = phone.folder / "crash.json"
    process = phone.start("trace", APP, "--record", record, *phone.options)
    launch = json.loads(process.stdout.readline())
    assert launch["event"] == {"kind": "launch"}
    assert "Ldev/droidconc/vault/Vault;->onCreate(Landroid/os/Bundle;)V" in launch["handlers"]
    phone.shell(f"input tap 137 {DIAL_Y}; input tap {OPEN}")
    *_, dial, button = (entry for entry in map(json.loads, process.stdout) if entry["event"]["kind"] == "tap")
    assert phone.finish(process).returncode == 1
    assert [(each["old"], each["new"]) for each in dial["writes"]] == [("false", "true")]
    assert button["crash"]["frame"] == load_trace(record).crash.frame == f"{APP}.Vault$Alarm.run"
    replay = phone.droidconc("replay", APP, record, "--out", phone.folder / "run", "--yes", "--json", *phone.options)
    assert json.loads(replay.stdout)["replays"][0]["reproduced"]
