"""The command line against the simulated phone, through real adb and adbd."""

import json
import os
import pty
import shutil
import signal
from zipfile import ZipFile

import pytest
from PIL import Image

from droidconc.model.event import Event
from droidconc.results.trace import Trace, load_trace, save_trace
from phone.computer import wait_until
from phone.lab import SERIAL

APP = "dev.droidconc.vault"
OPEN = Event.of("tap", x=180, y=480)


@pytest.fixture
def files(lab):
    """The app's folder of files, on a phone that has been in use."""
    folder = lab.data / "user/0" / APP / "files"
    (folder / "a folder/empty").mkdir(parents=True)
    (folder / "session").write_bytes(bytes(range(256)))
    (folder / "session").chmod(0o600)
    (folder / "diary").write_text("mine\n")
    (folder / "-a\nname").write_text("odd")
    (lab.data / "user/0/com.other").mkdir()
    (lab.data / "user/0/com.other/notes").write_text("not ours")
    (folder / ".link").symlink_to("/data/user/0/com.other")
    (lab.data / "user_de/0" / APP / "early").write_text("before unlocking")
    (folder.parent / "cache/thumbnail").write_text("small")
    for place in ("settings/global.", "scales/"):
        lab.set(f"{place}window_animation_scale", "1.5")
    lab.set(f"compiled/{APP}", "speed-profile")
    return folder


def start(lab, command, *arguments, **options):
    return lab.start(command, APP, *arguments, "--yes", "--json", *lab.options, **options)


def explore(lab, **options):
    return start(lab, "explore", "--strategy", "contest", "-k", 2, "--out", "run", **options)


def replay(lab, events, *arguments):
    save_trace(lab.folder / "trace.json", Trace(APP, tuple(events)))
    return summary_of(lab.finish(start(lab, "replay", "trace.json", *arguments)))


def summary_of(result):
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def await_launch(files):
    """Until the app has changed its data."""
    wait_until(lambda: "launched" in "".join(path.read_text() for path in files.glob("diary")))


def assert_left_as(lab, before):
    assert lab.snapshot() == before
    assert not list((lab.data / "local/droidconc").iterdir())
    wait_until(lambda: not lab.shell(f"pidof frida-server; pidof {APP}"))
    assert not [line for line in lab.history() if "com.other" in line]


def test_explore_solves_two_events_through_a_pulled_cable_and_leaves_no_trace(lab, files):
    before = lab.snapshot()
    cache = os.open(files.parent / "cache", os.O_RDONLY)
    process = explore(lab)
    await_launch(files)
    assert [path.name for path in (lab.state / "granted").iterdir()] == ["android.permission.CAMERA"]
    assert "--listen 127.0.0.1:27042 --token " in lab.shell("tr '\\0' ' ' </proc/$(pidof frida-server)/cmdline")
    assert (lab.state / "compiled" / APP).read_text() == "verify\n"
    assert (lab.state / "settings/global.window_animation_scale").read_text() == "0\n"
    assert "another droidconc command is using" in lab.droidconc("doctor").stdout
    lab.pull_cable()
    assert any("was disconnected" in line for line in process.stderr)
    lab.plug_in()
    summary = summary_of(lab.finish(process))
    [crash] = summary["crashes"]
    assert (crash["exception"], crash["frame"]) == ("java.lang.IllegalStateException", f"{APP}.Vault$Alarm.run")
    trace = load_trace(lab.folder / "run" / crash["trace"])
    assert [event.number("x") for event in trace.events] == [137, 180]
    assert "Vault.java:" in trace.crash.stack, "the crash was not confirmed without hooks"
    assert trace.events[1].widget.text == "Open", "a restart lost the session"
    assert (summary["environment_faults"], summary["unconfirmed"]) == ([], 0)
    assert os.listdir(cache) == ["thumbnail"], "the cache has another inode than the one that installd knows"  # noqa: PTH208
    os.close(cache)
    assert not lab.adb("forward", "--list").strip()
    assert_left_as(lab, before)


def test_rules_and_screenshots(lab, files):
    (lab.state / "granted/android.permission.CAMERA").touch()
    Image.new("RGB", (360, 640), "white").save(lab.state / "screen.png")
    before = lab.snapshot()
    save_trace(lab.folder / "unlock.json", Trace(APP, (Event.of("tap", x=137, y=100),)))
    (lab.folder / "rules.toml").write_text('setup = "unlock.json"\ndeny = ["CAMERA"]')
    [crash] = replay(lab, [OPEN], "--config", "rules.toml", "--out", "run")["crashes"]
    [picture] = load_trace(lab.folder / "run" / crash["trace"]).pictures
    assert Image.open(lab.folder / "run" / picture.name).size == (360, 640)
    changes = [line.split()[1] for line in lab.history() if line.startswith("pm ") and line.endswith(".CAMERA")]
    assert changes == ["revoke", "grant"]
    assert_left_as(lab, before)


def test_two_interrupts_restore_the_phone(lab, files):
    before = lab.snapshot()
    process = explore(lab)
    await_launch(files)
    for number in (signal.SIGTERM, signal.SIGINT):
        lab.signal(process, number)
    assert lab.finish(process).returncode == 130
    assert_left_as(lab, before)


def test_a_phone_that_is_taken_away_restores_itself(lab, files):
    before = lab.snapshot()
    process = explore(lab, PHONE_PATIENCE="4")
    await_launch(files)
    lab.pull_cable()
    result = lab.finish(process)
    assert result.returncode == 3
    assert "did not come back; plug it in and run `droidconc doctor`" in result.stderr
    wait_until(lambda: not list((lab.data / "local/droidconc").iterdir()))
    assert lab.snapshot() == before


def kill_a_run(lab, files):
    process = explore(lab)
    await_launch(files)
    lab.signal(process, signal.SIGKILL)
    lab.finish(process)


def kept_diary(lab):
    [diary] = lab.data.glob(f"local/droidconc-kept/{APP}-*/user/files/diary")
    return diary.read_text()


def test_a_backup_waits_for_the_device_to_be_unlocked_and_newer_data_is_kept(lab, files):
    before = lab.snapshot()
    kill_a_run(lab, files)
    locked = files.parent.rename(files.parent.with_name("scrambled"))  # As after a reboot, before the first unlock.
    assert "unlock the device" in lab.droidconc("doctor").stdout
    locked.rename(files.parent)
    (files / "diary").write_text("a day later")
    [run] = (lab.data / "local/droidconc").iterdir()
    os.utime(run, (0, 0))
    assert "is kept in /data/local/droidconc-kept/" in lab.droidconc("doctor").stderr
    assert kept_diary(lab) == "a day later"
    assert_left_as(lab, before)


def test_the_backup_of_an_app_that_has_been_removed_is_set_aside(lab, files):
    kill_a_run(lab, files)
    for folder in (files.parent, lab.data / "app" / APP):
        shutil.rmtree(folder)
    result = lab.droidconc("doctor")
    assert (result.returncode, "is kept in /data/local/droidconc-kept/" in result.stdout) == (0, True)
    assert kept_diary(lab) == "mine\n"
    assert not list((lab.data / "local/droidconc").iterdir())


def test_fresh_starts_from_empty_data_and_restores_it(lab, files):
    (files / "exit").touch()
    before = lab.snapshot()
    rotate = Event.of("rotate", degrees=90)
    assert replay(lab, [OPEN, rotate], "--fresh")["replays"][0]["reproduced"]
    assert "settings put system user_rotation 1" in lab.history()
    assert not [line for line in lab.history() if line.startswith("pm clear")]
    assert_left_as(lab, before)


def test_a_slow_splash_is_outlasted_and_another_app_is_left(lab, files):
    for name in ("slow", "share"):
        (files / name).touch()
    summary = replay(lab, [OPEN, Event.of("back")])
    assert summary["replays"][0]["events_run"] == 2
    assert summary["activities"]["reached"] == [f"{APP}.Vault"]
    assert lab.history().count("input keyevent KEYCODE_BACK") == 1


def test_code_in_a_split_is_found(lab, build_apk):
    installed = lab.data / "app" / APP
    with ZipFile(build_apk("vault")) as whole:
        for name, code in [("base.apk", []), ("split_feature.apk", ["classes.dex"])]:
            with ZipFile(installed / name, "w") as part:
                for entry in ["AndroidManifest.xml", *code]:
                    part.writestr(entry, whole.read(entry))
    assert any("Vault;->open()" in branch for branch in replay(lab, [OPEN])["branches"]["covered"])


def test_hooks_that_do_not_fire_are_reported(lab, files, build_apk):
    shutil.copy(build_apk("vault"), lab.state / "boot.apk")
    before = lab.snapshot()
    result = lab.finish(explore(lab))
    assert (result.returncode, f"{APP}.Vault started without entering a hook" in result.stderr) == (3, True)
    assert_left_as(lab, before)


def test_compiled_code_that_cannot_be_dropped_is_reported(lab, files):
    lab.set("refusal", "")
    lab.set("props/ro.build.version.sdk", 34)
    result = lab.finish(explore(lab))
    assert (result.returncode, "cannot drop the compiled code" in result.stderr) == (3, True)
    assert f"cmd package compile -m verify -f --primary-dex {APP}" in lab.history()


@pytest.mark.parametrize(
    ("ending", "exception", "crashes"),
    [("exit", "exit", 0), ("hang", "hang", 1), ("coroutine", "java.lang.Error", 1), ("handled", None, 0)],
)
def test_other_endings_are_told_apart(lab, files, ending, exception, crashes):
    (files / ending).touch()
    summary = replay(lab, [OPEN])
    assert summary["replays"][0]["exception"] == exception
    assert [crash["frame"].rpartition(".")[0] for crash in summary["crashes"]] == [f"{APP}.Vault"] * crashes


def test_trace_owns_up_to_compiled_code_and_notices_a_native_crash(lab, files):
    lab.shell(f"am start -n {APP}/.Splash")
    await_launch(files)
    process = lab.start("trace", APP, *lab.options)
    process.stdout.readline()
    lab.shell("input tap 20 100")
    tap = json.loads(process.stdout.readline())
    assert not tap["read_only"]
    assert any("inlined" in reason for reason in tap["unseen"])
    pid = int(lab.shell(f"pidof {APP}"))
    fatal = f"Fatal signal 6 (SIGABRT), code -1 (SI_QUEUE) in tid {pid} (vault), pid {pid} (vault)"
    lab.shell(f"echo 'F/libc    ({pid:5}): {fatal}' >>/phone/log; kill -KILL {pid}")
    assert json.loads(process.stdout.readlines()[-1])["crash"]["exception"] == "SIGABRT"
    assert lab.finish(process).returncode == 1


def test_a_start_that_takes_long_is_finished_natively(lab, files):
    (files / "busy").touch()
    process = lab.start("trace", APP, *lab.options)
    launch = json.loads(process.stdout.readline())
    assert (launch["activity"], "instruction budget" in launch["unseen"]) == (f"{APP}.Vault", True)
    assert (lab.state / "compiled" / APP).read_text() == "verify\n"
    lab.signal(process, signal.SIGTERM)
    assert lab.finish(process).returncode == 0
    assert lab.shell(f"pidof {APP}")
    assert (lab.state / "compiled" / APP).read_text() == "speed-profile\n"


def test_the_first_run_asks(lab):
    arguments = ["explore", APP, "--frida-server", "missing"]
    result = lab.droidconc(*arguments)
    assert (result.returncode, "The taps are real" in result.stderr, "--yes" in result.stderr) == (2, True, True)
    for answer, then in [("n", "nothing changed"), ("y", "cannot read missing"), ("", "cannot read missing")]:
        person, terminal = pty.openpty()
        os.write(person, f"{answer}\n".encode())
        result = lab.droidconc(*arguments, stdin=terminal)
        assert ("Go ahead?" in result.stderr, then in result.stderr) == (bool(answer), True)
        os.close(person)
        os.close(terminal)
    assert "likely to replace its keys" in lab.droidconc(*arguments, "--fresh").stderr
    assert not [line for line in lab.history() if line.startswith(("am ", "settings put", "pm grant"))]


def test_an_apk_is_installed_first(lab, build_apk):
    (lab.data / "app" / APP / "base.apk").write_text("an older version")
    lab.set("installing", APP)
    save_trace(lab.folder / "trace.json", Trace(APP, ()))
    arguments = ["replay", build_apk("vault"), "trace.json", "--device", SERIAL, "--yes"]
    lab.set("refusal", "INSTALL_FAILED_UPDATE_INCOMPATIBLE")
    assert "refuses" in (complaint := lab.droidconc(*arguments).stderr)
    assert "Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE]" in complaint
    (lab.state / "refusal").unlink()
    assert lab.droidconc(*arguments, "--frida-server", lab.frida_server).returncode == 0
    assert (lab.data / "app" / APP / "base.apk").read_bytes() == build_apk("vault").read_bytes()
    assert not (lab.data / "local/tmp/droidconc.apk").exists()


def test_the_lab_is_closed_to_the_outside(lab):
    assert lab.shell("tail -n +3 /proc/net/dev | cut -d: -f1") == "lo"
    assert "not supported" in lab.shell("perl -e 'socket(S, 40, 1, 0) or print $!'")
