"""One run of any command that drives the app: its budget, its findings and its summary."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from droidconc.errors import InputError, WriteError
from droidconc.results.atlas import MAP
from droidconc.results.code import CODE, code_of
from droidconc.results.files import write_record
from droidconc.results.findings import Findings
from droidconc.results.folder import RunFolder
from droidconc.results.life import OneLife
from droidconc.results.result import Options, Result
from droidconc.results.shortening import Shortener, Shortening
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget, BudgetSpentError, MeteredRunner
from droidconc.runner.protocol import Runner

Summary = dict[str, Any]


_SAVING_SHARE = 0.01  # Of the time, that may go into saving the summary as the run goes.


class Run:
    def __init__(
        self,
        app: AppRunner,
        strategy: str,
        budget: Budget,
        out: Path | None,
        *,
        shortener: Shortener | None = None,
        options: Options | None = None,
        resumes: bool = False,
    ) -> None:
        self._restarts = app.steering.restarts or strategy == "replay"
        self._options = options or Options()
        self._next_save = 0.0
        self._settled_at: tuple[int, int, float] | None = None  # What was spent when all findings were last saved.
        self._scope = app.scope.summary()
        self.app = app
        self.strategy = strategy
        self.budget = budget
        self.folder = RunFolder(out, app.apk.manifest.package, resumes=resumes)
        self.earlier = self.folder.earlier
        self.resumed = self.earlier.resumed + 1 if self.earlier else 0  # How many times.
        self.findings = Findings(app, self.folder, budget)
        self._shortening = Shortening(app, self.folder, budget, self.findings.add, shortener) if shortener else None
        metered = MeteredRunner(app, budget, self._settle)
        self.runner: Runner = metered if self._restarts else OneLife(metered, app, self.findings, self._save_if_due)
        self.details: Callable[[], Summary] = dict  # What the command adds to the summary.
        self.stopped = "running"
        self.is_shortening = False
        try:
            if self.earlier:
                self._resume(self.earlier)
        except BaseException:
            self.close()
            raise

    def start_over(self) -> None:
        """For a search that cannot go on from the middle. If it is resumed, it gets its whole budget again."""
        if self.earlier:
            self.budget.max_seconds += self.earlier.seconds
            self.budget.max_cost += self.budget.cost

    def perform(self, work: Callable[[], None]) -> Summary:
        """However the work ends, the folder is left with a summary of all that was confirmed."""
        stopped = "failed"
        self._mark_settled()
        try:
            try:
                self._save()
                write_record(self.folder.path / CODE, code_of(self.app.scope, self.app.apk.manifest.activities))
                stopped = self._search(work)
            except KeyboardInterrupt:
                stopped = "interrupted"
            finally:
                if stopped == "failed" and self._settled_at:  # What came after is lost, and is to be done again.
                    self.budget.events, self.budget.restarts, seconds = self._settled_at
                    self.budget.started += self.budget.seconds - seconds
                self.stopped = stopped
                summary = self._save()
        except WriteError as error:
            if self._options.command not in ("explore", "reach"):
                raise
            raise WriteError(f"{error}; what was found is kept, and --resume goes on with the run") from error
        return summary

    def close(self) -> None:
        self.folder.close()

    def _resume(self, earlier: Result) -> None:
        if earlier.apk_sha256 != self.app.apk.sha256:
            other = "another build of " * (earlier.package == self.app.apk.manifest.package) + earlier.package
            raise InputError(f"{earlier.folder} is a run of {other}, so it cannot be resumed with this APK")
        self.budget.events, self.budget.restarts = earlier.events, earlier.restarts
        self.budget.started -= earlier.seconds
        self.findings.restore(earlier)

    def _search(self, work: Callable[[], None]) -> str:
        stopped = "done"
        try:
            work()
        except BudgetSpentError as reason:
            stopped = str(reason)
        self._settle(has_ended=True)
        if self._restarts:
            self.findings.illustrate()
        return stopped

    def _settle(self, *, has_ended: bool = False) -> None:
        self.findings.confirm()
        self._mark_settled()
        self._save_if_due()
        if self._shortening and self._restarts:
            self.is_shortening = True
            (self._shortening.after if has_ended else self._shortening.during)(self.findings.saved)
            self.is_shortening = False

    def _mark_settled(self) -> None:
        if self._restarts:  # Otherwise each finding is saved as it comes.
            self._settled_at = self.budget.events, self.budget.restarts, self.budget.seconds

    def _save_if_due(self) -> None:
        if self.budget.seconds >= self._next_save:
            self._save()

    def _save(self) -> Summary:
        started = self.budget.seconds
        self.folder.save_summary(summary := self.summary())
        write_record(self.folder.path / MAP, self.findings.atlas)
        self._next_save = started + min((self.budget.seconds - started) / _SAVING_SHARE, 60)
        return summary

    def summary(self) -> Summary:
        return {
            "package": self.app.apk.manifest.package,
            "apk_sha256": self.app.apk.sha256,
            "strategy": self.strategy,
            "seed": self.app.seed,
            "options": vars(self._options),
            "resumed": self.resumed,
            "stopped": self.stopped,
            "seconds": round(self.budget.seconds, 2),
            "events": self.budget.events,
            "restarts": self.budget.restarts,
            "paths": [],
            "scope": self._scope,
            **self.findings.summary(),
            **self.details(),
        }
