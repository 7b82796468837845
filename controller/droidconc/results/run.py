"""One run of any command that drives the app: its budget, its findings and its summary."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from droidconc.results.findings import Findings
from droidconc.results.folder import RunFolder
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget, BudgetSpentError, MeteredRunner

Summary = dict[str, Any]


class Run:
    def __init__(
        self, app: AppRunner, strategy: str, budget: Budget, out: Path | None, *, shortens: bool = False
    ) -> None:
        self._shortens = shortens
        self.app = app
        self.strategy = strategy
        self.budget = budget
        self.folder = RunFolder(out, app.apk.manifest.package)
        self.findings = Findings(app, self.folder, budget)
        self.runner = MeteredRunner(app, budget, self._settle)
        self.details: Callable[[], Summary] = dict  # What the command adds to the summary.
        self.stopped = "running"

    def perform(self, work: Callable[[], None]) -> Summary:
        """However the work ends, the folder is left with a summary of all that was confirmed."""
        self.folder.save_summary(self.summary())
        stopped = "failed"
        try:
            try:
                work()
                stopped = "done"
            except BudgetSpentError as reason:
                stopped = str(reason)
            self._settle(has_ended=True)
        except KeyboardInterrupt:
            stopped = "interrupted"
        finally:
            self.stopped = stopped
            summary = self.summary()
            self.folder.save_summary(summary)
        return summary

    def _settle(self, *, has_ended: bool = False) -> None:
        self.findings.confirm()
        if self._shortens:
            self.findings.shorten(has_ended=has_ended)

    def summary(self) -> Summary:
        return {
            "package": self.app.apk.manifest.package,
            "apk_sha256": self.app.apk.sha256,
            "strategy": self.strategy,
            "seed": self.app.seed,
            "stopped": self.stopped,
            "seconds": round(self.budget.seconds, 2),
            "events": self.budget.events,
            "restarts": self.budget.restarts,
            "paths": [],
            **self.findings.summary(),
            **self.details(),
        }
