import sys

from droidconc.cache import cache_folder
from droidconc.errors import InputError

_WARNING = """\
droidconc is about to use {package} on {serial}, and will tap whatever it finds.
The taps are real: they can send messages, make purchases or delete things from an account.
The app's files on the device are backed up now and restored at the end. Nothing else can be undone: a key that the app
deletes from Android's keystore, as it may on logging out, is gone, and so is all that was encrypted with it.
The app is stopped, so it loses its alarms and gets no notifications until you open it again."""
_FRESH = "With --fresh the app takes itself to be new, and is likely to replace its keys."


def ask_consent(package: str, serial: str, *, fresh: bool) -> None:
    """Asks before the first run on a package, and before the first fresh one. It remembers a yes."""
    record = cache_folder() / "consent" / f"{package}{'-fresh' * fresh}"
    if record.exists():
        return
    print(_WARNING.format(package=package, serial=serial), *[_FRESH] * fresh, sep="\n", file=sys.stderr)
    if not sys.stdin.isatty():
        raise InputError("there is no terminal to ask in; pass --yes to go ahead")
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("stopped, with nothing changed")
    record.parent.mkdir(parents=True, exist_ok=True)
    record.touch()
