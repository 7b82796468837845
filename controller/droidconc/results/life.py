"""A search with no restarts. The app runs without shadowing, so what it does needs no replay to be believed."""

from collections.abc import Callable
from dataclasses import replace

from droidconc.model.event import Event
from droidconc.model.step import Step
from droidconc.results.findings import Findings
from droidconc.results.shortening import Finding
from droidconc.runner.app import AppRunner
from droidconc.runner.protocol import Mode, Runner


class OneLife:
    """A Runner that starts the app again only when it has died. Each life has one test, which grows."""

    def __init__(self, runner: Runner, app: AppRunner, findings: Findings, after_step: Callable[[], None]) -> None:
        self._after_step = after_step
        self._runner = runner
        self._app = app
        self._findings = findings
        self._events: list[Event] = []
        self._last: Step | None = None
        self._test: Finding | None = None

    def restart(self, mode: Mode = "off") -> Step:
        if self._last is not None and self._last.crash is None:
            step = self.fire(Event.of("wait", ms=0) if self._last.activity else Event.of("home"))
            if not step.ends_run:
                return step
        self._events, self._last, self._test = [], None, None
        return self._take(self._runner.restart("off"))

    def fire(self, event: Event) -> Step:
        step = self._runner.fire(event)
        self._events.append(event)
        return self._take(step)

    def forget(self) -> None:
        """Every event stays in the test."""

    def _take(self, step: Step) -> Step:
        if self._app.steering.screenshots and self._findings.atlas.camera().wants(0, step):
            step = replace(step, picture=self._app.screenshot())
        steps, self._last = [*filter(None, [self._last]), step], step
        self._test = self._findings.extend(self._test, self._events, steps)
        self._after_step()
        return step
