"""The Runner of a real app."""

from base64 import b64decode
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from droidconc.compiler.linker import Linker
from droidconc.compiler.summaries import Summaries
from droidconc.dex.apk import Apk, open_apk
from droidconc.dex.mapping import Mapping as NameMapping
from droidconc.dex.scope import Scope, choose_scope
from droidconc.errors import TargetError
from droidconc.model.crash import Crash
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value
from droidconc.model.screen import BLANK
from droidconc.model.step import Step
from droidconc.runner.agent import Agent, AgentLostError, Report
from droidconc.runner.crashes import retraced
from droidconc.runner.gestures import actions
from droidconc.runner.pictures import Camera, developed
from droidconc.runner.protocol import Mode
from droidconc.runner.screens import digest
from droidconc.runner.steps import StepReader
from droidconc.steering.guard import Guard
from droidconc.steering.rules import UNSTEERED, Steering
from droidconc.steering.secrets import Secrets
from droidconc.steering.setup import set_up
from droidconc.targets.sandbox.target import Sandbox
from droidconc.targets.target import Target

T = TypeVar("T")

# The target notices most hangs itself, much sooner. This catches a process that is stuck as a whole.
_TIMEOUT_SECONDS = 90


class AppRunner:
    lanes = 1  # How many lives `each` can run at once.
    needs_branches = True  # Whether a run with shadowing off must report them. On a device that takes hooks.
    _camera: Camera | None = None

    def __init__(
        self, apk: Apk, scope: Scope, target: Target, summaries: Summaries, seed: int, steering: Steering = UNSTEERED
    ) -> None:
        self.apk = apk
        self.scope = scope
        self.target = target
        self.is_sandboxed = isinstance(target, Sandbox)
        self.seed = seed
        self.steering = steering
        self.secrets = Secrets(steering.secrets)
        self.screen = BLANK
        self.pushed: deque[Report] = deque()
        self._guard = Guard(steering)
        self._unhidden = Step()  # The last, with its secrets.
        self._linker = Linker(scope, summaries)
        self._reader = StepReader(self._linker)
        self._agent: Agent | None = None
        self._has_run = False
        self._forget = False
        self._assumed: dict[str, tuple[str, str]] | None = None

    def restart(self, mode: Mode = "inputs") -> Step:
        return set_up(self.steering, self.secrets, partial(self._launch, mode), self._send)

    def fire(self, event: Event) -> Step:
        passed = self._guard.passed(event, self.screen, self._unhidden.activity)
        return self._send(passed, is_input=passed is event)

    def watch(self, events: Sequence[Event] = (), *, now: bool = False) -> Crash | None:
        """Has the agent notice events by itself, these among them, and add what they did to `pushed`.

        `now` ends the Step that is under way. The result says how the process went, if it has gone.
        """
        assert self._agent is not None, "a run that has ended takes no more events"
        self.pushed = self._agent.pushed
        injected = [
            action for event in events for action in actions(self.secrets.reveal(event), self.screen, self.apk.manifest)
        ]
        return self._command({"watch": "now" if now else "due", "actions": injected}).crash

    def read(self, report: Report) -> Step:
        """The Step in a pushed report. They have to be read in order."""
        self._unhidden = self._explained(self._reader.read(report))
        return self.secrets.hidden(self._unhidden)

    def forget(self) -> None:
        self._forget = True

    def assume(self, values: Mapping[Expr, Value]) -> None:
        """Has the next event read these values from its entry state. Until a restart, nothing may be reported."""
        self._assumed = {str(variable.value): (variable.sort, str(value)) for variable, value in values.items()}

    def replay(self, events: Sequence[Event], mode: Mode = "off") -> list[Step]:
        """The Steps of the launch and of each event, up to one that ends the run."""
        return list(self.steps(events, mode))

    def steps(self, events: Sequence[Event], mode: Mode = "off") -> Iterator[Step]:
        """The same one at a time, so that the caller can stop early."""
        yield self._pictured(0, step := self.restart(mode))
        # Another tool's trace may leave the app and open it again.
        last_return = max((position for position, event in enumerate(events) if event.kind == "home"), default=-1)
        for position, event in enumerate(events):
            if step.crash or (step.ends_run and position > last_return):
                break
            yield self._pictured(position + 1, step := self.fire(event.adapted(self.screen)))

    def filmed(self, events: Sequence[Event], camera: Camera) -> list[Step]:
        """A replay without shadowing, in which the Steps that the camera wants have pictures."""
        self._camera = camera if self.steering.screenshots else None
        try:
            return self.replay(events)
        finally:
            self._camera = None

    def screenshot(self) -> bytes:
        """Empty if there is none to be had. It runs none of the app's code."""
        data = self._capture() if self.screen.windows else b""
        return data and developed(data, self.screen)

    def each(self, work: Callable[[T], object], items: Iterable[T]) -> None:
        """Does pieces of work that each begin with a restart. A pool does several at once."""
        for item in items:
            work(item)

    def _launch(self, mode: Mode) -> Step:
        if self._agent is None or (isinstance(self.target, Sandbox) and self.target.is_worn):
            self._agent = Agent(self.target.attach(), self._linker)
            self._agent.call("drive")
        return self._command({"restart": mode, "seed": self.seed})

    def _send(self, event: Event, *, is_input: bool = False) -> Step:
        """Only an input's parameters are symbolic, and a secret never is one."""
        revealed = self.secrets.reveal(event)
        return self._command(
            {
                "actions": actions(revealed, self._unhidden.screen, self.apk.manifest),
                "inputs": dict(event.parameters) if is_input and revealed == event else {},
                "context": self.screen.layout + self.screen.content,
                "event": digest((event.kind, event.parameters)),
                "forget": self._forget,
                "assume": self._assumed,
            }
        )

    def _pictured(self, position: int, step: Step) -> Step:
        return replace(step, picture=self.screenshot()) if self._camera and self._camera.wants(position, step) else step

    def _capture(self) -> bytes:
        assert self._agent is not None, "a run that has ended has no screen"
        windows = [window.index for window in reversed(self.screen.windows)]
        try:
            return b64decode(self._agent.command({"screenshot": windows}, _TIMEOUT_SECONDS)["image"])
        except AgentLostError as lost:
            self._agent.lose(lost)
            return b""

    def _command(self, body: dict[str, Any]) -> Step:
        assert self._agent is not None, "a run that has ended takes no more events"
        self._forget, self._assumed = False, None
        try:
            report = self._agent.command(body, _TIMEOUT_SECONDS)
            step = self.read(report) if report else Step(screen=self.screen)
        except AgentLostError as lost:
            self._agent = None
            step = self.secrets.hidden(self._explained(self._lost(lost)))
        self._has_run = True
        self.screen = step.screen
        return step

    def _explained(self, step: Step) -> Step:
        if step.crash is None:
            return step
        crash = retraced(step.crash, self.scope.mapping, self.apk.manifest)
        return replace(step, crash=replace(crash, is_sandboxed=self.is_sandboxed))

    def _lost(self, lost: AgentLostError) -> Step:
        """The Step in which the process went."""
        if isinstance(self.target, Sandbox) and lost.kind == "killed" and (failure := self.target.last_failure()):
            return Step(crash=self._reader.parse_failure(failure))
        if not self._has_run:
            cause = (self.target.log().strip().splitlines() or ["it said nothing"])[-1]
            raise TargetError(f"the app's process failed while starting: {self.secrets.hide(cause)}") from lost
        return Step(crash=Crash(lost.kind, lost.kind, "", self.target.log()))


@contextmanager
def open_app(
    path: Path,
    *,
    scope: Sequence[str] = (),
    mapping: NameMapping | None = None,
    summaries: Summaries | None = None,
    steering: Steering = UNSTEERED,
    seed: int = 0,
    check_jni: bool = False,
) -> Iterator[AppRunner]:
    """An APK in the sandbox."""
    apk = open_apk(path)
    chosen = choose_scope(apk.program, apk.manifest, scope, mapping)
    steering = steering.fitted(apk.manifest)
    with closing(Sandbox(*apk.files, check_jni=check_jni, denied=steering.denied)) as target:
        yield AppRunner(apk, chosen, target, summaries or Summaries(), seed, steering)
