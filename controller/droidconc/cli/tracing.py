"""Runs a trace: full-screen on a terminal, and as JSON lines elsewhere."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import typer

from droidconc.errors import InputError
from droidconc.results.result import Options
from droidconc.results.trace import Trace, event_from_json, save_trace
from droidconc.runner.app import AppRunner
from droidconc.steering.passwords import variables_in
from droidconc.text import counted, printable
from droidconc.trace.journal import Entry
from droidconc.trace.session import Session
from droidconc.trace.sources import Source
from droidconc.ui.entries import Describer, matches
from droidconc.ui.tui.state import State
from droidconc.ui.tui.terminal import show


def check_record(path: Path | None) -> None:
    """Before the person has spent time on the app."""
    if path is None:
        return
    folder = next(parent for parent in (*path.absolute().parents, Path("/")) if os.path.exists(parent))  # noqa: PTH110
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise InputError(f"cannot write {path}: {folder} is not a folder that you can write to")
    if path.is_dir():
        raise InputError(f"--record takes a file, and {path} is a folder")


def follow(app: AppRunner, source: Source, options: Options, glob: str, record: Path | None) -> NoReturn:
    """However it ends, what was recorded is saved."""
    session = Session(source, records=record is not None, secrets=app.secrets)
    describer = Describer(app.apk.manifest.package, app.scope.program, len(app.scope.branches))
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            if sys.stdout.isatty():
                session.start()
                show(State(session, describer, glob))
            else:
                _print_lines(session, describer, glob)
    finally:
        try:
            session.stop()
        finally:
            if record is not None and session.journal.count:
                save_trace(
                    record,
                    Trace(
                        describer.package,
                        tuple(session.events),
                        app.seed,
                        crash=session.crash,
                        config=app.steering.needed,
                    ),
                )
                replay = replace(options, config=app.steering.needed).replay_command(record)
                _say(f"Saved {counted(len(session.events), 'event')}. To replay: {replay}")
                for name in variables_in(session.events):
                    _say(f"A password was left out. To replay, put it in the environment variable {name}.")
    if crash := session.crash:
        _say(f"The app ended with {crash.exception}{' in ' + crash.frame if crash.frame else ''}.")
    raise typer.Exit(int(session.has_crashed))


def _print_lines(session: Session, describer: Describer, glob: str) -> None:
    """A device's trace goes on until Ctrl-C. The sandbox's takes its events from stdin, and ends with it."""
    done = threading.Event()

    def print_line(entry: Entry) -> None:
        try:
            if not glob or matches(entry, glob):
                print(json.dumps(describer.to_json(entry)), flush=True)
        except BrokenPipeError:  # The reader, such as `head`, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            done.set()
        if session.source.has_ended:
            done.set()

    session.on_entry, session.on_refusal = print_line, _say
    session.start()
    if not session.source.is_driven:
        while session.is_running and not done.wait(0.2):
            pass
        return
    if sys.stdin.isatty():
        _say('Type an event on each line, such as {"kind": "tap", "x": 180, "y": 320}. Ctrl-D ends the trace.')
    session.wait()
    for number, line in enumerate(sys.stdin.buffer, 1):
        if done.is_set() or not session.is_running:
            if session.source.has_ended and session.is_running and line.strip():
                _say(f"The app has ended, so the events from line {number} on were not run.")
            return
        if line.strip():
            try:
                session.perform(event_from_json(json.loads(line.decode("utf-8-sig"))))
            except (ValueError, RecursionError) as error:
                raise InputError(f"line {number} of the input is not an event: {error}") from error
            session.wait()


def _say(text: str) -> None:
    with suppress(OSError):  # The terminal may have gone.
        print(printable(text), file=sys.stderr)
