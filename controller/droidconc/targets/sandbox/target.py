import mmap
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import frida
from frida import Session

from droidconc.errors import TargetError
from droidconc.targets.sandbox.process import SandboxProcess

_REFUSALS = (
    frida.PermissionDeniedError,
    frida.ProcessNotFoundError,
    frida.ProcessNotRespondingError,
    frida.NotSupportedError,
)
# Native memory creeps up over many lives. The age keeps an app that needs this much anyway from paying at each restart.
WORN_BYTES, WORN_SECONDS = 900 << 20, 240


class Sandbox:
    """The confined JVM as a Target. It starts at once, so that it boots while the controller gets ready."""

    spawned = True
    unseen = frozenset[str]()

    def __init__(self, *apks: Path, check_jni: bool = False, denied: Sequence[str] = ()) -> None:
        self._start = partial(SandboxProcess, *apks, check_jni=check_jni, denied=denied)
        self._process = self._start()
        self._used = False
        self._pid, self._since = 0, time.monotonic()

    @property
    def is_worn(self) -> bool:
        """Whether the next life is better begun in a new process."""
        with suppress(OSError):  # It has gone, which the next command finds.
            if time.monotonic() - self._since >= WORN_SECONDS:
                return int(Path(f"/proc/{self._pid}/statm").read_text().split()[1]) * mmap.PAGESIZE > WORN_BYTES
        return False

    def attach(self) -> Session:
        if self._used:
            self._process.close()
            self._process = self._start()
        self._used = True
        self._pid, self._since = self._process.await_attachable(), time.monotonic()
        try:
            return frida.attach(self._pid)
        except _REFUSALS as error:
            raise TargetError(f"Frida cannot attach to the sandbox: {error}") from error

    def log(self) -> str:
        return self._process.log()

    def last_failure(self) -> str | None:
        return self._process.last_failure()

    def close(self) -> None:
        self._process.close()
