import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidconc.cli import options
from droidconc.errors import InputError


def export(
    source: Annotated[Path, Argument(metavar="TRACE", help=options.TRACE, show_default=False)],
    kind: Annotated[
        str, Option("--format", metavar="NAME", help="monkey, adb, pytest, or steps: words for a bug report.")
    ] = "steps",
    package: Annotated[str | None, Option(metavar="NAME", help="The app, if the trace does not name it.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="The script first erases the app's data on the device.")] = False,
    screen: options.Screen = None,
) -> None:
    """Print a trace as a script that needs no root, or in words."""
    from droidconc.interchange.reading import read_trace
    from droidconc.interchange.writing import FORMATS, caveats
    from droidconc.text import warn

    kind = kind.strip().lower()
    if kind not in FORMATS:
        raise InputError(f"--format takes {', '.join(FORMATS)}; not {kind!r}")
    imported = read_trace(source, options.size_in(screen))
    trace = replace(imported.trace, package=package or imported.trace.package)
    text = FORMATS[kind](trace, fresh)
    warn(source, [*imported.warnings(), *(caveats(trace) if kind != "steps" else ())])
    sys.stdout.buffer.write(text.encode())  # A script is UTF-8, whatever the terminal is.
