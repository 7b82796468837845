"""Leaves the device as it was found.

Each change is written down on the device before it is made, beside `keeper.sh`, which undoes it. So a run is undone by
itself, by the device once the computer falls silent, or by the next command from any computer.
"""

import fcntl
import secrets
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from urllib.parse import quote

from droidconc.cache import cache_folder
from droidconc.errors import TargetError
from droidconc.targets.device.options import PACKAGE
from droidconc.targets.device.phone import DisconnectedError, Phone

HOME = "/data/local/droidconc"  # Only root can enter it, as it holds copies of private data.
KEPT = f"{HOME}-kept"
LEASE_SECONDS = 90  # Longer than a run waits for a device that has been disconnected.
_COPY_SECONDS = 1800


class Keeper:
    def __init__(self, phone: Phone, package: str) -> None:
        self.phone = phone
        self.folder = f"{HOME}/{package}-{secrets.token_hex(4)}"
        self.has_saved = False
        self._changed: set[tuple[str, str]] = set()

    def begin(self) -> None:
        script = shlex.quote(files(__package__).joinpath("keeper.sh").read_text())
        self.phone.check(f"umask 077; mkdir -p {self.folder} && touch {self.folder}/undo", root=True)
        place = f"{self.folder}/keeper"
        written = self.phone.run(f"printf %s {script} >{place}.new && mv {place}.new {place}.sh", root=True)
        if written.status != 0:
            raise TargetError(f"cannot write to {HOME} on {self.phone.serial}: {written.output}")
        self.phone.check(["sh", f"{place}.sh", "begin", str(LEASE_SECONDS)], root=True)

    def at_the_end(self, line: str) -> None:
        """Has a shell line run when the device is restored."""
        self.phone.check(f"printf '%s\\n' {shlex.quote(line)} >>{self.folder}/undo", root=True)

    def is_unset(self, namespace: str, key: str) -> bool:
        return self.phone.check(["settings", "get", namespace, key]) == "null"

    def change_setting(self, namespace: str, key: str, value: str) -> None:
        if (namespace, key) not in self._changed:
            old = self.phone.check(["settings", "get", namespace, key])
            undo = ["delete", namespace, key] if old == "null" else ["put", namespace, key, old]
            self.at_the_end(shlex.join(["settings", *undo]))
            self._changed.add((namespace, key))
        self.phone.check(["settings", "put", namespace, key, value], root=True)

    def has_changed(self, namespace: str, key: str) -> bool:
        return (namespace, key) in self._changed

    def save_data(self) -> None:
        self._do("back up", "save")
        self.has_saved = True

    def reset_data(self, *, fresh: bool) -> None:
        """Stops the app, and gives it the saved data again, or none."""
        self._do("reset", "reset", *["fresh"] * fresh)

    def _do(self, verb: str, *action: str) -> None:
        status, output = _act(self.phone, self.folder, *action)
        if status != 0:
            raise TargetError(f"cannot {verb} the app's data on {self.phone.serial}: {output}")


@contextmanager
def claimed(phone: Phone) -> Iterator[None]:
    """Keeps this computer's other commands off the device, and undoes what an earlier run left behind."""
    path = cache_folder() / "devices" / f"{quote(phone.serial, safe='')}.lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TargetError(f"another droidconc command is using {phone.serial}; wait for it to end") from None
        for name in phone.run(f"ls {HOME} 2>/dev/null", root=True).output.split():
            package, _, token = name.rpartition("-")
            if PACKAGE.fullmatch(package) and token.isalnum():
                print(f"Restoring {package} after a run that was cut short.", file=sys.stderr)
                _restore(phone, f"{HOME}/{name}")
        yield


@contextmanager
def keeping(phone: Phone, package: str) -> Iterator[Keeper]:
    """The device must have been claimed."""
    keeper = Keeper(phone, package)
    finished = threading.Event()

    def renew_lease() -> None:
        while not finished.wait(LEASE_SECONDS / 6):
            phone.try_once(["touch", f"{keeper.folder}/lease"], root=True)

    threading.Thread(target=renew_lease, daemon=True).start()
    try:
        keeper.begin()
        yield keeper
    finally:
        finished.set()
        with _uninterrupted():
            _restore(phone, keeper.folder)
        if keeper.has_saved:
            advice = "Open it once: until then, Android gives it no alarms or notifications."
            print(f"{package} has its data back. {advice}", file=sys.stderr)


def _act(phone: Phone, folder: str, *action: str) -> tuple[int, str]:
    status, output = phone.run(["sh", f"{folder}/keeper.sh", *action], root=True, timeout=_COPY_SECONDS)
    return status, (output.splitlines() or [f"exit status {status}"])[-1]


def _restore(phone: Phone, folder: str) -> None:
    try:
        _, said = _act(phone, folder, "restore")
        # With no script, the folder either has been restored already or holds no record of a change yet.
        undone = phone.run(f"[ ! -e {folder}/keeper.sh ] && rm -rf {folder}", root=True).status == 0
    except DisconnectedError as error:
        raise DisconnectedError(
            f"{error}; plug it in and run `droidconc doctor`, to make sure that the app's data is restored"
        ) from error
    if not undone:
        raise TargetError(
            f"cannot restore {phone.serial}: {said}. `droidconc doctor` tries again; the backup stays in {folder}"
        )
    if KEPT in said:
        print(said, file=sys.stderr)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C does nothing until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
