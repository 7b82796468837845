import sys

from droidconc.cache import cache_folder
from droidconc.errors import InputError

_WARNING = """\
droidconc is about to use {package} on {serial}, and will tap whatever it finds.
The taps are real: they can send messages, make purchases or delete things from an account.
The app's data on the device is backed up now and restored at the end. Nothing else can be undone."""


def ask_consent(package: str, serial: str) -> None:
    """Asks before the first run on a package, and remembers a yes."""
    record = cache_folder() / "consent" / package
    if record.exists():
        return
    print(_WARNING.format(package=package, serial=serial), file=sys.stderr)
    if not sys.stdin.isatty():
        raise InputError("there is no terminal to ask in; pass --yes to go ahead")
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("stopped, with nothing changed")
    record.parent.mkdir(parents=True, exist_ok=True)
    record.touch()
