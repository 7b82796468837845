"""A device as adb shows it. Every operation outlasts a cable that is pulled and plugged in again."""

import os
import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

import adbutils

from droidconc.errors import InputError, TargetError

OLDEST_API = 26
RECONNECT_SECONDS = 60
_ATTEMPTS = 3
# adbd that runs as root; Magisk and KernelSU; the su of AOSP's debug builds, which takes no -c.
_ROOT_FORMS = ("sh -c {}", "su -c {}", "su 0 sh -c {}")
_FIXES = {
    "unauthorized": "unlock it and accept the question about USB debugging",
    "offline": "plug it in again, or run `adb reconnect offline`",
    "no": "your user may not open it: install udev rules for Android, and join the group plugdev",
}
# The console takes a command from each line, and reads these escapes in a message.
_CONSOLE_ESCAPES = {ord("\\"): "\\\\"} | {code: f"\\x{code:02x}" for code in range(32)}
_ADB_ERRORS = (adbutils.AdbError, EOFError, OSError)

Result = TypeVar("Result")
Command = str | Sequence[str]


class DisconnectedError(TargetError):
    """The device went away and did not come back."""


class Reply(NamedTuple):
    status: int
    output: str


def attached_devices() -> dict[str, str]:
    """The state of each device, by serial. This starts adb's server if need be."""
    try:
        return {each.serial: each.state for each in adbutils.AdbClient().list()}
    except (*_ADB_ERRORS, subprocess.SubprocessError) as error:
        raise TargetError(
            f"adb does not run ({error}); install Android's platform tools, and put adb on PATH"
        ) from error


def connect(serial: str | None) -> Phone:
    """The device with that serial, or else ANDROID_SERIAL's, or else the only one."""
    devices = attached_devices()
    serial = serial or os.environ.get("ANDROID_SERIAL")
    if not devices:
        raise TargetError("no device is attached; plug one in and turn on USB debugging, or give an APK file")
    if not serial and len(devices) > 1:
        raise InputError(f"several devices are attached; choose one with --device: {', '.join(devices)}")
    serial = serial or next(iter(devices))
    if serial not in devices:
        raise InputError(f"there is no device {serial}; adb lists {', '.join(devices)}")
    if (state := devices[serial]) != "device":
        fix = _FIXES.get(state, "wait until Android has started")
        raise TargetError(f"{serial} is {'not accessible' if state == 'no' else state}; {fix}")
    phone = Phone(serial)
    if phone.api < OLDEST_API:
        raise TargetError(f"{serial} has API level {phone.api}; droidconc needs Android 8 (API {OLDEST_API}) or later")
    return phone


class Phone:
    def __init__(self, serial: str) -> None:
        self.serial = serial
        self._adb = adbutils.AdbClient().device(serial)
        self._gone = False

    @cached_property
    def api(self) -> int:
        level = self.getprop("ro.build.version.sdk")
        if not level.isdigit():
            raise TargetError(f"{self.serial} does not look like Android: it reports no API level")
        return int(level)

    @cached_property
    def root_form(self) -> str:
        """How a command is run as root here."""
        for form in _ROOT_FORMS:
            if self.run(form.format("'id -u'")).output.splitlines()[-1:] == ["0"]:
                return form
        raise TargetError(
            f"{self.serial} gives no root; allow Shell in Magisk's Superuser tab, or use an emulator image without "
            "Google Play. An APK file runs in the sandbox, with no device"
        )

    def getprop(self, name: str) -> str:
        return self.check(["getprop", name])

    def run(self, command: Command, *, root: bool = False, timeout: float = 120) -> Reply:
        """A list is quoted word by word. The command must be safe to repeat, as it is after a disconnection."""
        line = self._line(command, root)
        result = self._surviving(lambda: self._adb.shell2(line, timeout=timeout, v2=True))
        return Reply(result.returncode, result.output.strip())

    def check(self, command: Command, *, root: bool = False, timeout: float = 120) -> str:
        """The output of a command that has to succeed."""
        status, output = self.run(command, root=root, timeout=timeout)
        if status != 0:
            cause = " ".join(output.splitlines()[:2]) or f"exit status {status}"
            raise TargetError(f"`{self._line(command, False)}` failed on {self.serial}: {cause}")
        return output

    def try_once(self, command: Command, *, root: bool = False) -> None:
        """Neither waits for the device nor complains."""
        with suppress(*_ADB_ERRORS):
            self._adb.shell2(self._line(command, root), timeout=10, v2=True)

    def push(self, source: Path | bytes, destination: str, mode: int = 0o644) -> None:
        self._surviving(lambda: self._adb.sync.push(source, destination, mode, check=True))

    def pull(self, source: str, destination: Path) -> None:
        self._surviving(lambda: self._adb.sync.pull_file(source, destination))

    def screenshot(self) -> bytes:
        """A PNG, or else whatever the device has to say."""
        return bytes(self._surviving(lambda: self._adb.shell(["screencap", "-p"], encoding=None, timeout=30)))

    def checksum(self, path: str) -> str | None:
        status, output = self.run(["sha256sum", path])
        return output.split()[0] if status == 0 else None

    def tell_emulator(self, words: Sequence[str]) -> None:
        """A command for an emulator's console. Other devices have none."""
        if self.serial.startswith("emulator-"):
            self._adb.adb_output("emu", *(word.translate(_CONSOLE_ESCAPES) for word in words), raise_error=False)

    def forward(self, port: int) -> int:
        """A port on this computer's loopback that leads to one on the device's, until the device is disconnected."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            local: int = free.getsockname()[1]
        self._surviving(lambda: self._adb.forward(f"tcp:{local}", f"tcp:{port}"))
        return local

    def stop_forwarding(self, local: int) -> None:
        with suppress(*_ADB_ERRORS):
            self._adb.forward_remove(f"tcp:{local}")

    def _line(self, command: Command, root: bool) -> str:
        line = command if isinstance(command, str) else shlex.join(command)
        return self.root_form.format(shlex.quote(line)) if root else line

    def _surviving(self, operation: Callable[[], Result]) -> Result:
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                return operation()
            except adbutils.AdbTimeout as error:
                raise TargetError(f"{self.serial} stopped answering; plug it in again, or restart it") from error
            except _ADB_ERRORS as error:
                if not attempts_left:
                    raise TargetError(f"adb failed on {self.serial}: {error}") from error
                self._await_return()
        raise AssertionError

    def _await_return(self) -> None:
        deadline = time.monotonic() + RECONNECT_SECONDS
        for waited in count():
            if attached_devices().get(self.serial) == "device":
                self._gone = False
                return
            if self._gone or time.monotonic() > deadline:
                self._gone = True  # Tidying up must not wait all over again.
                raise DisconnectedError(f"{self.serial} was disconnected, and did not come back")
            if not waited:
                print(f"{self.serial} was disconnected. Plug it in again to go on.", file=sys.stderr)
            time.sleep(0.25)
