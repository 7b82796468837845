"""What a search shows while it works."""

from contextlib import AbstractContextManager

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.progress_bar import ProgressBar

from droidconc.results.run import Run, Summary
from droidconc.ui.live import show_live
from droidconc.ui.outcome import crash_line, headline, levels_table
from droidconc.ui.text import plain


def show_progress(run: Run) -> AbstractContextManager[None]:
    return show_live(lambda: _panel(run), lambda: _status(run, run.summary()))


def _status(run: Run, summary: Summary) -> str:
    pending = run.findings.pending
    return headline(summary) + f"; {pending:,} more to confirm" * bool(pending) + "; minimising" * run.is_shortening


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
