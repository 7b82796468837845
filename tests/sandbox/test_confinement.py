import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from droidconc.errors import TargetError
from droidconc.targets.sandbox import confine
from droidconc.targets.sandbox.process import SandboxProcess


def test_the_app_cannot_reach_a_listener_on_loopback(phone):
    assert phone.run("connect") == ["connected"]  # To a listener of its own.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert phone.run(f"connect {listener.getsockname()[1]}") == ["ConnectException"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_app_cannot_read_the_home_folder(phone):
    assert phone.run("read /sdcard/Pictures/Dot.png") == ["read"]
    with tempfile.NamedTemporaryFile(dir=Path.home()) as secret:
        assert phone.run(f"read {secret.name}") == ["FileNotFoundException"]


@pytest.mark.parametrize(
    ("path", "error"), [("/sdcard/big", "IOException"), ("/tmp/big", "IOException"), ("/big", "FileNotFoundException")]
)
def test_the_disk_is_capped(phone, path, error):
    assert phone.run(f"fill {path}") == [error]
    phone.restart()
    assert phone.run(f"read {path}") == ["FileNotFoundException"]
    assert phone.run("count") == ["1 1 1 1 1"]


def test_this_machine_can_confine():
    confine.check()


def offer_tools(folder, monkeypatch, bubblewrap=None):
    for tool in ("prlimit", "true"):
        (folder / tool).symlink_to(shutil.which(tool))
    if bubblewrap:
        (folder / "bwrap").write_text(f"#!/bin/sh\n{bubblewrap}\n")
        (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def pretend_setting(folder, monkeypatch, name, value):
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text(f"{value}\n")
    monkeypatch.setattr(confine, "_SETTINGS", folder)


def test_it_refuses_without_bubblewrap(platform_apk, tmp_path, monkeypatch):
    offer_tools(tmp_path, monkeypatch)
    with pytest.raises(TargetError, match="install the package bubblewrap"):
        SandboxProcess(platform_apk)


@pytest.mark.parametrize(
    ("setting", "value", "fix"),
    [
        ("kernel/apparmor_restrict_unprivileged_userns", 1, "AppArmor"),
        ("kernel/unprivileged_userns_clone", 0, "unprivileged_userns_clone=1"),
        ("user/max_user_namespaces", 0, "max_user_namespaces=15000"),
        ("user/max_user_namespaces", 100, "container"),
    ],
)
def test_it_refuses_and_names_the_fix_when_bubblewrap_fails(platform_apk, tmp_path, monkeypatch, setting, value, fix):
    offer_tools(tmp_path, monkeypatch, "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    pretend_setting(tmp_path, monkeypatch, setting, value)
    with pytest.raises(TargetError, match=f"refusing.*uid map.*{fix}"):
        confine.check()
    with pytest.raises(TargetError, match=f"refusing.*{fix}"), closing(SandboxProcess(platform_apk)) as process:
        process.await_attachable()


def test_it_says_when_yama_forbids_attaching(tmp_path, monkeypatch):
    pretend_setting(tmp_path, monkeypatch, "kernel/yama/ptrace_scope", 3)
    with pytest.raises(TargetError, match="ptrace_scope=1"):
        confine.check()


def test_it_is_out_of_the_terminals_reach_and_dies_with_its_parent(platform_apk):
    script = (
        "import sys, pathlib; from droidconc.targets.sandbox.process import SandboxProcess\n"
        "print(SandboxProcess(pathlib.Path(sys.argv[1])).await_attachable(), flush=True); input()"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", script, platform_apk]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as parent:
        pid = int(parent.stdout.readline())
        bubblewrap = int(Path(f"/proc/{pid}/stat").read_text().split()[3])
        assert os.getsid(parent.pid) not in (os.getsid(pid), os.getsid(bubblewrap))
        sandbox = psutil.Process(pid)
        parent.kill()
        sandbox.wait(30)
        assert not sandbox.is_running()
