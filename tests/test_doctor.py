"""What is wrong with a device, and how to mend it."""

import json
import lzma
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import adbutils
import frida
import pytest

from droidconc.dex.apk import open_apk
from droidconc.doctor import examine
from droidconc.errors import InputError, TargetError
from droidconc.targets.device import logcat, phone
from droidconc.targets.device.options import is_package
from droidconc.targets.device.target import main_process
from phone import parts
from phone.computer import wait_until
from phone.lab import SERIAL

APP = "dev.droidconc.vault"


def failures(lab, *arguments, **env):
    result = lab.droidconc("doctor", "--json", *arguments, **env)
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 3)
    return " ".join(check["detail"] for check in report["checks"] if not check["ok"])


def test_each_kind_of_root_is_found(lab):
    for kind in ("adbd", "magisk", "aosp"):
        lab.set("root", kind)
        assert failures(lab, APP) == ""
    for kind in ("denied", "none"):
        lab.set("root", kind)
        assert "gives no root; allow Shell" in failures(lab)


def test_wrong_names_and_devices(lab):
    assert f"did you mean {APP}?" in failures(lab, "dev.droidconc.vualt")
    assert f"there is no device R58M; adb lists {SERIAL}" in failures(lab, "--device", "R58M")
    lab.plug_in("localhost:5555")
    result = lab.droidconc("explore", APP)
    assert (result.returncode, "several devices are attached; choose one with --device" in result.stderr) == (2, True)
    lab.pull_cable("localhost:5555")
    lab.set("props/ro.build.version.sdk", 25)
    assert "needs Android 8" in failures(lab)
    lab.pull_cable()
    assert failures(lab) == ""
    assert "no device is attached" in failures(lab, APP)
    lab.adb("kill-server")
    assert "adb does not run" in failures(lab, ADBUTILS_ADB_PATH="/missing/adb")


def test_wrong_servers(lab):
    assert failures(lab, "--frida-server", lab.frida_server) == ""
    lab.set("props/ro.product.cpu.abi", "arm64-v8a")
    assert f"it needs frida-server-{frida.__version__}-android-arm64.xz" in failures(
        lab, "--frida-server", lab.frida_server
    )
    lab.set("props/ro.product.cpu.abi", "x86_64")
    old = parts.frida_server("16.7.19")
    assert "is version 16.7.19" in lab.droidconc("explore", APP, "--yes", "--frida-server", old).stderr
    for server, address, complaint in [
        (old, "127.0.0.1", "is version 16.7.19"),
        (lab.frida_server, "0.0.0.0", "offers root to the whole network"),
    ]:
        lab.adb("push", server, "/data/local/tmp/renamed")
        lab.shell(f"/data/local/tmp/renamed --listen {address}:27042 --daemonize")
        assert complaint in failures(lab)
        lab.shell("kill $(pidof renamed); while pidof renamed; do :; done")


def test_the_server_is_downloaded_once_and_a_running_one_is_left_alone(lab):
    release = lab.folder / "releases" / frida.__version__ / f"frida-server-{frida.__version__}-android-x86_64.xz"
    release.parent.mkdir(parents=True)
    packed = lzma.compress(lab.frida_server.read_bytes())
    serve = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", "releases", "8000"]
    mirror = subprocess.Popen(lab.command(*serve), stdout=subprocess.PIPE)  # It ends with the lab.
    mirror.stdout.readline()
    shutil.rmtree(lab.data / "user/0" / APP)  # So that a run ends just after the server has started.

    def complaint():
        return lab.droidconc("explore", APP, "--yes", DROIDCONC_FRIDA_MIRROR="http://127.0.0.1:8000").stderr

    release.write_bytes(packed[:-40])
    assert "give it with --frida-server" in complaint()
    release.write_bytes(packed)
    assert "unlock the device" in complaint()
    release.unlink()
    assert "unlock the device" in complaint()
    wait_until(lambda: not lab.shell("pidof frida-server"))
    lab.adb("push", lab.frida_server, "/data/local/tmp/frida-server")
    pid = lab.shell("/data/local/tmp/frida-server --listen 127.0.0.1:27042 --daemonize; pidof frida-server")
    assert "unlock the device" in complaint()
    assert lab.shell("pidof frida-server") == pid != ""


@pytest.mark.parametrize(
    ("state", "advice"),
    [
        ("unauthorized", "accept the question"),
        ("offline", "adb reconnect"),
        ("no permissions (missing udev rules? user is in the plugdev group); see [http://d.android.com]", "udev"),
    ],
)
def test_devices_that_adb_cannot_use(monkeypatch, state, advice):
    """adbd on a computer is never in these states, so the reply of adb's server is played back."""
    ours, theirs = socket.socketpair()
    listing = f"R58M\t{state}\n"
    theirs.sendall(f"OKAY{len(listing):04x}{listing}".encode())
    monkeypatch.setattr(adbutils.AdbConnection, "_safe_connect", lambda _: ours)
    with theirs, pytest.raises(TargetError, match=advice):
        phone.connect("R58M")


def test_a_sandbox_that_cannot_confine_is_reported(monkeypatch, tmp_path):
    (tmp_path / "true").symlink_to(shutil.which("true"))
    (tmp_path / "prlimit").symlink_to(shutil.which("prlimit"))
    monkeypatch.setenv("PATH", str(tmp_path))
    check = next(each for each in examine((), None, None) if each.subject == "sandbox")
    assert (check.ok, "install the package bubblewrap" in check.detail) == (False, True)


def test_an_sms_is_one_line_for_the_emulators_console(monkeypatch):
    sent = []
    monkeypatch.setattr(adbutils.AdbDevice, "adb_output", lambda _, *words, **__: sent.extend(words))
    phone.Phone("emulator-5554").tell_emulator(["sms", "send", "1", "a\\b\r\nc"])
    assert sent[-1] == r"a\\b\x0d\x0ac"


def test_the_process_is_the_one_that_the_manifest_names(build_apk):
    manifest = open_apk(build_apk("vault")).manifest
    names = [main_process(replace(manifest, process=name)) for name in ("", ":ui", "other.name")]
    assert names == [APP, f"{APP}:ui", "other.name"]
    apart = tuple(replace(each, process=":ui") for each in manifest.components)
    with pytest.raises(InputError, match="a process of its own"):
        main_process(replace(manifest, components=apart))


LOG = """\
--------- beginning of crash
E/AndroidRuntime(  611): FATAL EXCEPTION: worker
E/AndroidRuntime(  611): Process: com.example, PID: 611
E/AndroidRuntime(  611): java.lang.IllegalStateException: no
E/AndroidRuntime(  611): \tat java.util.Scanner.next(Scanner.java:1)
E/AndroidRuntime(  611): \tat com.example.Main.save(Main.java:40)
F/libc    ( 7012): Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0 in tid 7012 (com.example), pid 7012
F/DEBUG   ( 7050): *** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***
F/DEBUG   ( 7050): pid: 7012, tid: 7012, name: com.example  >>> com.example <<<
F/DEBUG   ( 7050): backtrace:
F/DEBUG   ( 7050):       #00 pc 000000000004a2b0  /apex/com.android.runtime/lib64/bionic/libc.so (strlen+16)
F/DEBUG   ( 7050):       #01 pc 0000000000000684  /data/app/~~Qw==/com.example-Zg==/lib/arm64/libcodec.so (decode+20)
F/DEBUG   ( 7090): *** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***
F/DEBUG   ( 7090): pid: 7077, tid: 7077, name: com.other  >>> com.other <<<
E/ActivityManager(  540): ANR in com.example (com.example/.Main)
E/ActivityManager(  540): PID: 8100
E/ActivityManager(  540): Reason: Input dispatching timed out
I/Process ( 9001): Sending signal. PID: 9001 SIG: 9
"""


@pytest.mark.parametrize(
    ("pid", "expected"),
    [
        (611, ("crash", "java.lang.IllegalStateException", "com.example.Main.save", "worker")),
        (7012, ("crash", "SIGSEGV", "decode", "main")),
        (8100, ("hang", "hang", "", "main")),
        (9001, ("exit", "exit", "", "main")),
        (61, None),
    ],
)
def test_the_log_tells_why_a_process_ended(pid, expected):
    crash = logcat.cause_of_death(LOG, pid, lambda name: name.startswith("com.example."))
    assert (crash and (crash.kind, crash.exception, crash.frame, crash.thread)) == expected
    assert "com.other" not in (crash.stack if crash else "")


def test_packages_are_told_from_files():
    assert is_package("com.example.app")
    assert not any(
        map(is_package, ["app.apk", "App.APK", "./com.example", "app", "com.example;reboot", "com.example\n"])
    )
