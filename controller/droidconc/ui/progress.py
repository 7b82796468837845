"""Shows a run as it goes: a live panel on a terminal, and plain lines elsewhere. Both go to stderr."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar

from droidconc.results.run import Run, Summary
from droidconc.text import printable
from droidconc.ui.outcome import crash_line, headline, levels_table
from droidconc.ui.text import plain

_LINE_EVERY_SECONDS = 5


@contextmanager
def show_progress(run: Run) -> Iterator[None]:
    console = Console(stderr=True)
    if console.is_terminal:
        with Live(get_renderable=lambda: _panel(run), console=console, transient=True, refresh_per_second=4):
            yield
        return
    done = threading.Event()

    def print_lines() -> None:
        while not done.wait(_LINE_EVERY_SECONDS):
            console.out(printable(_status(run, run.summary())), highlight=False)

    printer = threading.Thread(target=print_lines, daemon=True)
    printer.start()
    try:
        yield
    finally:
        done.set()
        printer.join()


def _status(run: Run, summary: Summary) -> str:
    pending = run.findings.pending
    return headline(summary) + f"; {pending:,} more to confirm" * bool(pending)


def _panel(run: Run) -> RenderableType:
    summary = run.summary()
    branches = summary["branches"]
    parts: list[RenderableType] = [
        plain(_status(run, summary) if summary["events"] else "Starting the app"),
        ProgressBar(total=max(1, branches["total"]), completed=len(branches["covered"])),
    ]
    if summary.get("levels"):
        parts += ["", levels_table(summary)]
    parts += [plain(crash_line(crash), "red") for crash in summary["crashes"][-5:]]
    title = plain(f"{summary['package']}: {summary['strategy']}")
    return Panel(Group(*parts), title=title, subtitle="Ctrl-C stops, and keeps what was found")
