from collections.abc import Sequence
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


class Sandbox:
    """The confined JVM as a Target. It starts at once, so that it boots while the controller gets ready."""

    spawned = True
    unseen = frozenset[str]()

    def __init__(self, *apks: Path, check_jni: bool = False, denied: Sequence[str] = ()) -> None:
        self._start = partial(SandboxProcess, *apks, check_jni=check_jni, denied=denied)
        self._process = self._start()
        self._used = False

    def attach(self) -> Session:
        if self._used:
            self._process.close()
            self._process = self._start()
        self._used = True
        pid = self._process.await_attachable()
        try:
            return frida.attach(pid)
        except _REFUSALS as error:
            raise TargetError(f"Frida cannot attach to the sandbox: {error}") from error

    def log(self) -> str:
        return self._process.log()

    def last_failure(self) -> str | None:
        return self._process.last_failure()

    def close(self) -> None:
        self._process.close()
