"""A computer and a phone in namespaces of their own.

adbd gives a shell to anyone who connects, so it runs where there is no network but a private loopback, and no vsock.
"""

import errno
import os
import shutil
import socket
import stat
import struct
import subprocess
import sys
from pathlib import Path

import frida

from droidconc.cache import cache_folder
from droidconc.dex.apk import open_apk
from phone import parts
from phone.computer import Computer, wait_until
from scripts import ROOT

SERIAL = "127.0.0.1:5555"
COMMANDS = "am app_process chcon cmd dumpsys getprop id input logcat pidof pm screencap settings su wm zygote"
PROPERTIES = {
    "ro.build.version.sdk": "29",
    "ro.build.version.release": "10",
    "ro.product.cpu.abi": "x86_64",
    "ro.product.model": "Simulated",
}
# A seccomp filter for x86-64: socket(AF_VSOCK) fails, and all else is allowed.
_LOAD, _JUMP_IF, _RETURN, _SOCKET = 0x20, 0x15, 0x06, 41
NO_VSOCK = [
    (_LOAD, 0, 0, 0),
    (_JUMP_IF, 0, 3, _SOCKET),
    (_LOAD, 0, 0, 16),
    (_JUMP_IF, 0, 1, socket.AF_VSOCK),
    (_RETURN, 0, 0, 0x50000 | errno.EAFNOSUPPORT),
    (_RETURN, 0, 0, 0x7FFF0000),
]


class Lab(Computer):
    """`state` is the phone's /phone, in which `commands.sh` keeps Android's state, and `data` is its /data."""

    module, serial, root_form = "phone.transport", SERIAL, "su -c {}"

    def __init__(self, folder, art):
        self.folder, self.state, self.data = folder, folder / "state", folder / "data"
        self.frida_server = parts.frida_server(frida.__version__)
        self.options = ("--frida-server", self.frida_server)
        self._tools = parts.adb_tools()
        self._libraries = [self._tools / "usr/lib/x86_64-linux-gnu" / each for each in ("", "android")]
        self._furnish()
        self.env = {
            "PATH": os.pathsep.join([str(folder / "bin"), os.defpath]),
            "HOME": str(folder),
            "PYTHONPATH": os.pathsep.join([str(ROOT / "controller"), str(ROOT / "tests")]),
            "DROIDCONC_CACHE": str(folder / "cache"),
            "LANG": "C.UTF-8",
        }
        # Everything that runs in the lab ends with this process, which ends when its input is closed.
        holder = f"{sys.executable} -c '{_BRING_UP_LOOPBACK}' && echo && exec cat"
        unshare = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self._holder = subprocess.Popen([*unshare, "sh", "-c", holder], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._holder.stdout.readline(), "the lab needs user namespaces"
        self._init = Path(f"/proc/{self._holder.pid}/task/{self._holder.pid}/children").read_text().strip()
        self._adbd = self._start_adbd(art)
        self.plug_in()

    def close(self):
        self._holder.kill()
        self._holder.communicate()
        self._adbd.wait()

    def command(self, *words):
        spaces = ["--user", "--preserve-credentials", "--net", "--pid", "--mount", f"--wd={self.folder}"]
        return ["nsenter", "--target", self._init, *spaces, *map(str, words)]

    def signal(self, process, number):
        """Signals droidconc itself, which is the child of nsenter."""
        os.kill(int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()), number)

    def plug_in(self, serial=SERIAL):
        wait_until(lambda: "connected" in self.adb("connect", serial) and f"{serial}\tdevice" in self.adb("devices"))

    def pull_cable(self, serial=SERIAL):
        self.adb("disconnect", serial)

    def install(self, apk):
        manifest = open_apk(apk).manifest
        self.set(f"launchers/{manifest.package}", manifest.launcher.implementation)
        for place in ("app", "user/0", "user_de/0"):
            (self.data / place / manifest.package).mkdir(parents=True, exist_ok=True)
        for cache in ("cache", "code_cache"):
            (self.data / "user/0" / manifest.package / cache).mkdir()
        shutil.copy(apk, self.data / "app" / manifest.package / "base.apk")

    def set(self, name, value):
        (self.state / name).write_text(f"{value}\n")

    def history(self):
        return (self.state / "history").read_text().splitlines()

    def snapshot(self):
        """All that a run must leave as it was: each file's mode, time and bytes, and Android's settings."""
        files = [path for place in ("user", "user_de", "media") for path in (self.data / place).rglob("*")]
        found = {str(path): _describe(path) for path in files}
        for place in ("settings", "scales", "granted", "compiled"):
            found |= {str(path): path.read_text() for path in (self.state / place).iterdir()}
        return found

    def _furnish(self):
        for name in ("props", "pids", "settings", "scales", "granted", "compiled", "launchers"):
            (self.state / name).mkdir(parents=True)
        for name in ("data/local/tmp", "data/media/0/Android/data", "system/bin", "bin"):
            (self.folder / name).mkdir(parents=True)
        for name, value in {"root": "magisk", "log": "", **{f"props/{k}": v for k, v in PROPERTIES.items()}}.items():
            self.set(name, value)
        for name in ("window_animation", "transition_animation", "animator_duration"):
            self.set(f"scales/{name}_scale", 1)
        for name in COMMANDS.split():
            (self.folder / "system/bin" / name).symlink_to("commands.sh")
        shutil.copy(parts.HERE / "commands.sh", self.folder / "system/bin")
        adb, libraries = self.folder / "bin/adb", os.pathsep.join(map(str, self._libraries))
        settings = f"ADB_MDNS=0 ADB_USB=0 ADB_EMU=0 LD_LIBRARY_PATH={libraries}"
        adb.write_text(f'#!/bin/sh\n{settings} exec {self._tools}/usr/bin/adb "$@"\n')
        adb.chmod(0o755)

    def _start_adbd(self, art):
        rules = self.folder / "seccomp"
        rules.write_bytes(b"".join(struct.pack("HBBI", *rule) for rule in NO_VSOCK))
        readable = {"/usr": "/usr", "/etc": "/etc", cache_folder(): cache_folder()}
        readable |= {self.folder / "system/bin": "/system/bin", art: "/system/art"}
        readable[parts.framework()] = "/system/framework.jar"
        options = ["--tmpfs", "/tmp"]  # First, since the cache may lie in it.
        options += [word for source, place in readable.items() for word in ("--ro-bind", source, place)]
        options += [word for name in ("bin", "lib", "lib64") for word in ("--symlink", f"usr/{name}", f"/{name}")]
        options += ["--bind", self.data, "/data", "--bind", self.state, "/phone", "--bind", "/proc", "/proc"]
        options += ["--dev", "/dev", "--chdir", "/", "--cap-add", "ALL", "--seccomp", "0"]
        loader = ["/lib64/ld-linux-x86-64.so.2", "--library-path", os.pathsep.join(map(str, self._libraries))]
        command = self.command("bwrap", *options, *loader, next(self._tools.glob("usr/**/*bin/adbd")))
        with rules.open() as stdin, (self.folder / "adbd.log").open("w") as log:
            env = {"PATH": f"/system/bin:{os.defpath}", "ADBD_PORT": SERIAL.partition(":")[2]}
            return subprocess.Popen(command, env=env, stdin=stdin, stdout=log, stderr=log)


# SIOCSIFFLAGS with IFF_UP, which saves depending on iproute2.
_BRING_UP_LOOPBACK = (
    'import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sh22x", b"lo", 1))'
)


def _describe(path):
    status = path.lstat()
    if stat.S_ISREG(status.st_mode):
        return status.st_mode, status.st_mtime_ns, path.read_bytes()
    return status.st_mode, path.readlink() if path.is_symlink() else None
