"""The command line. A command imports what it needs when it runs, so that `--help` is quick."""

import gc
import io
import os
import sys
from typing import Annotated, NoReturn

import typer

from droidconc.cli.devices import with_device_options
from droidconc.cli.doctor import doctor
from droidconc.cli.explore import demo, explore
from droidconc.cli.export import export
from droidconc.cli.minimize import minimize
from droidconc.cli.reach import reach
from droidconc.cli.replay import replay
from droidconc.cli.report import report
from droidconc.cli.trace import trace
from droidconc.errors import DroidconcError, InputError

app = typer.Typer(
    help="A concolic tester for closed-source Android apps.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (demo, explore, reach, minimize, replay, report, export, trace, doctor):
    app.command()(with_device_options(command))


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"droidconc {version('droidconc')}")
        raise typer.Exit


@app.callback()
def _before_commands(
    _version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    # A search keeps many small objects and makes few cycles. At the usual rate, collecting takes a fifth of its time.
    gc.set_threshold(100_000)
    if not isinstance(sys.stdout, io.TextIOWrapper):
        _fail(InputError("standard output is closed"))
    sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="droidconc")
        finally:
            sys.stdout.flush()
    except DroidconcError as error:
        _fail(error)
    except OSError as error:  # Python's own status for it, 1, would say that a crash was found.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # It flushes once more as it exits.
        _fail(InputError(str(error)))


def _fail(error: DroidconcError) -> NoReturn:
    from droidconc.text import printable

    print(f"droidconc: {printable(error)}", file=sys.stderr)
    sys.exit(error.status)
