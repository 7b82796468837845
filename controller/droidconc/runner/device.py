"""The Runner of an app on a device. The agent's end is `agent/src/hosts/device.ts`."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from droidconc.compiler.summaries import Summaries
from droidconc.dex.apk import Apk, open_apk
from droidconc.dex.mapping import Mapping as NameMapping
from droidconc.dex.names import descriptor_of
from droidconc.dex.scope import Scope, choose_scope
from droidconc.errors import InputError, TargetError
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value
from droidconc.model.screen import Trait, Widget
from droidconc.model.step import Step
from droidconc.runner.agent import Agent, AgentLostError
from droidconc.runner.app import AppRunner
from droidconc.runner.protocol import Mode
from droidconc.steering.rules import UNSTEERED, Steering
from droidconc.targets.device import logcat, packages
from droidconc.targets.device.consent import ask_consent
from droidconc.targets.device.keeper import claimed, keeping
from droidconc.targets.device.options import DeviceOptions, check_package, is_package
from droidconc.targets.device.phone import connect
from droidconc.targets.device.target import FRIDA_ERRORS, Device, explain

SPLASH_SECONDS = 15
_ATTEMPTS = 3
_DETACH_SECONDS = 2
_BACK = ["input", "keyevent", "KEYCODE_BACK"]


class DeviceRunner(AppRunner):
    """A device has no branch probes, so here "off" runs the app's methods through the agent with concrete inputs."""

    target: Device

    def __init__(
        self, apk: Apk, scope: Scope, target: Device, summaries: Summaries, seed: int, steering: Steering = UNSTEERED
    ) -> None:
        super().__init__(apk, scope, target, summaries, seed, steering)
        self._mode: Mode = "inputs"
        self._events: list[Event] = []  # Since the restart.
        self._splash_seconds = 0 if target.passive else SPLASH_SECONDS

    def restart(self, mode: Mode = "inputs") -> Step:
        self._mode, self._events = mode, []
        return self._surviving(lambda: AppRunner.restart(self, mode))

    def fire(self, event: Event) -> Step:
        if self._forget:
            self._events.pop()
        self._events.append(event)
        return self._surviving(lambda: AppRunner.fire(self, event))

    def assume(self, values: Mapping[Expr, Value]) -> None:
        raise InputError(
            "this would put the app in made-up states, which is safe only in the sandbox; give an APK file"
        )

    def replay(self, events: Sequence[Event], mode: Mode = "off") -> list[Step]:
        """A crash counts as it happens with no hook at all, where the agent cannot be to blame."""
        steps = super().replay(events, mode)
        if mode != "off" or steps[-1].crash is None or not self.needs_branches:
            return steps
        self.needs_branches = False
        try:
            plain = super().replay(events, mode)
        finally:
            self.needs_branches = True
        seen = [replace(ours, crash=None, activity=theirs.activity) for ours, theirs in zip(steps, plain, strict=False)]
        steps = [*seen, *plain[len(seen) :]]
        return [*steps[:-1], replace(steps[-1], crash=plain[-1].crash)]

    def detach(self) -> None:
        """Removes the hooks. If a thread stays inside one, the agent stays in the process, idle, for its sake."""
        agent, self._agent = self._agent, None
        if agent is None or not self.target.passive:
            return
        with suppress(TargetError, *FRIDA_ERRORS):
            agent.call("watch", "off")
            deadline = time.monotonic() + _DETACH_SECONDS
            while (busy := agent.call("busy")) and time.monotonic() < deadline:
                time.sleep(0.05)
            agent.leave(stay_loaded=busy)

    def _capture(self) -> bytes:
        return self.target.phone.screenshot()

    def _launch(self, mode: Mode) -> Step:
        self.detach()
        target = self.target
        services: dict[str, Callable[..., None]] = {"resume": target.resume, "shell": self._perform}
        self._agent = Agent(target.attach(), self._linker, services)
        settings = {"passive": target.passive, "spawned": target.spawned, "splashMillis": 1000 * self._splash_seconds}
        self._agent.call("drive", settings)
        started = time.monotonic()
        mode = "inputs" if self._mode == "off" and self.needs_branches else self._mode
        first = not self._has_run
        step = self._command({"restart": mode, "seed": self.seed})
        if first and not step.crash and not step.activity and not target.passive:
            raise TargetError(f"{target.package} does not come to the front; unlock {target.phone.serial}")
        if mode != "off" and target.spawned:
            self._test_hooks(step)
        if time.monotonic() - started > self._splash_seconds and not any(map(_takes_taps, step.screen.widgets)):
            self._splash_seconds = 0  # That was no splash screen, but the app itself.
        return step

    def _test_hooks(self, launch: Step) -> None:
        """The framework has constructed the activity in front. If that is in scope, a hook has seen it."""
        activity = descriptor_of(launch.activity)
        seen = (*launch.entries, *launch.opaque)
        if activity in self.scope and not any(f"{activity}-><init>" in each or "budget" in each for each in seen):
            raise TargetError(
                f"{launch.activity} started without entering a hook, so nothing can be followed: the app runs other "
                f"code than its APK's, or hooks do not work on the ART of {self.target.phone.serial}; "
                "try the APK file in the sandbox"
            )

    def _surviving(self, work: Callable[[], Step]) -> Step:
        """Does the work. If the connection breaks, starts the app again and fires all the events since the restart."""
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                return work()
            except (*FRIDA_ERRORS, TargetError) as error:
                is_ours = isinstance(error, TargetError) and not isinstance(error.__cause__, FRIDA_ERRORS)
                if is_ours and not self.target.disconnected:
                    raise
                if self.target.passive or not attempts_left:
                    raise (
                        error if isinstance(error, TargetError) else explain(error, self.target.phone.serial)
                    ) from None
            self.target.reconnect()
            work = self._catch_up
        raise AssertionError

    def _catch_up(self) -> Step:
        step = AppRunner.restart(self, self._mode)
        for event in self._events:
            if step.ends_run:
                break
            step = AppRunner.fire(self, event)
        return step

    def _command(self, body: dict[str, Any]) -> Step:
        if "actions" in body:
            body = body | {"actions": _in_real_time(body["actions"])}
            if self._mode == "off":
                body["inputs"] = {}
        self._actions = body.get("actions", [])
        return super()._command(body)

    def _perform(self, command: list[str]) -> None:
        """The request comes from the app's process, which must not get a root shell by it."""
        if command != _BACK and ("system", *command) not in self._actions:
            raise TargetError(f"the app's process asked for a command that was not planned: {command}")
        self.target.perform(command)

    def _lost(self, lost: AgentLostError) -> Step:
        if self.target.disconnected:
            raise TargetError(f"the connection to {self.target.phone.serial} broke")
        log = logcat.recent_log(self.target.phone)
        crash = logcat.cause_of_death(log, self.target.pid, lambda name: descriptor_of(name) in self.scope)
        # Before the first report, a native crash is more likely the hooks' doing than the app's.
        return Step(crash=crash) if crash and self._has_run else super()._lost(lost)


def _takes_taps(widget: Widget) -> bool:
    return Trait.CLICKABLE in widget.traits


def _in_real_time(actions: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
    """The last pause of an event ends as soon as the app is idle. The others, and a wait, take their full time."""
    if actions and actions[-1][0] == "settle":
        *held, last = actions if len(actions) > 1 else [*actions, ("settle", 0)]
        return [*((*each, True) if each[0] == "settle" else each for each in held), last]
    return list(actions)


@contextmanager
def open_device(
    target: str,
    options: DeviceOptions,
    *,
    scope: Sequence[str] = (),
    mapping: NameMapping | None = None,
    summaries: Summaries | None = None,
    steering: Steering = UNSTEERED,
    seed: int = 0,
    passive: bool = False,
) -> Iterator[DeviceRunner]:
    """An installed package, or an APK file that is installed first. A passive run asks nothing and resets nothing."""
    file = None if is_package(target) else open_apk(Path(target))
    if file:
        check_package(target, file.manifest.package)
    phone = connect(options.serial)
    with claimed(phone):
        apk = file or _pulled(packages.pull_apks(phone, target), target)
        chosen = choose_scope(apk.program, apk.manifest, scope, mapping)
        steering = steering.fitted(apk.manifest).passive() if passive else steering.fitted(apk.manifest)
        if not (passive or options.yes):
            ask_consent(apk.manifest.package, phone.serial, fresh=options.fresh)
        if file:
            packages.install(phone, file)
        with (
            keeping(phone, apk.manifest.package) as keeper,
            closing(Device(keeper, apk.manifest, options, passive=passive, denied=steering.denied)) as device,
        ):
            runner = DeviceRunner(apk, chosen, device, summaries or Summaries(), seed, steering)
            try:
                yield runner
            finally:
                runner.detach()


def _pulled(files: Sequence[Path], package: str) -> Apk:
    try:
        apk = open_apk(files[0], files[1:])
    except InputError as error:
        raise InputError(str(error).replace(str(files[0]), package)) from error
    return replace(apk, manifest=replace(apk.manifest, package=package))
