"""The confined JVM that runs one app."""

import os
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from droidconc.errors import TargetError
from droidconc.targets.sandbox import confine
from droidconc.targets.sandbox.image import API, image

START_SECONDS = 60
_EXIT_SECONDS = 10
_STUCK_STATUS = 70  # As in Watchdog.java.
_LOG_LINES = 2000  # The JVM prints up to 1,024 frames of a stack.
_LINE_BYTES = 2000


class SandboxProcess:
    """Starts at once, and boots Android while the caller goes on. It ends with the caller's process."""

    def __init__(self, *apks: Path, check_jni: bool = False, api: int = API, denied: Sequence[str] = ()) -> None:
        """`apks` are the base APK and its splits."""
        confine.check_tracing()
        system = image(api)
        flags = [*["-Xcheck:jni"] * check_jni, f"-Ddroidconc.denied={','.join(denied)}"]
        files = {f"/data/app/{f'split_{at}' if at else 'base'}.apk": apk.absolute() for at, apk in enumerate(apks)}
        java = system.java(*flags, "droidconc.host.Main", "serve", *files)
        command = confine.command(java, system.files | files)
        self._lines: deque[str] = deque(maxlen=_LOG_LINES)
        self._attachable = False
        self._started = threading.Event()
        self._announced = threading.Event()
        self._reader = threading.Thread(target=self._run, args=[command], name="sandbox", daemon=True)
        self._reader.start()
        self._started.wait()

    def await_attachable(self) -> int:
        """The JVM's process id, once JNI can be used in it."""
        if not self._announced.wait(START_SECONDS):
            raise TargetError(f"the sandbox did not start within {START_SECONDS} s")
        if not self._attachable:
            raise confine.failure(self.log())
        # Bubblewrap's child is the first process of the namespace, and that one's child is the JVM.
        return _child(_child(self._process.pid))

    def log(self) -> str:
        """The end of what the JVM has printed."""
        return "".join(self._lines.copy())

    def last_failure(self) -> str | None:
        """Once the JVM has gone: the app's failure, if it left a main thread that only an exit could stop."""
        self._reader.join(_EXIT_SECONDS)
        _, found, failure = self.log().rpartition("The app's main thread cannot be stopped:\n")
        return failure if found and self._process.returncode == _STUCK_STATUS else None

    def close(self) -> None:
        # Just after its start, bubblewrap has a child that would outlive it and keep the pipe open.
        if self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._reader.join()

    def _run(self, command: list[str]) -> None:
        # The kernel kills the sandbox when the thread that started it ends, so that thread is this one. A session of
        # its own keeps the terminal's Ctrl-C from it.
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        finally:
            self._started.set()
        with self._process as process:
            assert process.stdout is not None
            while line := process.stdout.readline(_LINE_BYTES):
                if line == b"attachable\n" and not self._attachable:
                    self._attachable = True
                    self._announced.set()
                else:
                    self._lines.append(line.decode(errors="replace"))
        self._announced.set()


def _child(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])
    except (OSError, IndexError) as error:
        raise TargetError("the sandbox ended as it started") from error
