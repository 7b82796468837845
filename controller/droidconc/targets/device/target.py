from collections.abc import Sequence
from contextlib import suppress

import frida
from frida import Session

from droidconc.dex.manifest import Manifest
from droidconc.errors import InputError, TargetError
from droidconc.targets.device import logcat, packages, server
from droidconc.targets.device.keeper import Keeper
from droidconc.targets.device.options import DeviceOptions

# Frida's exceptions have no base class of their own.
FRIDA_ERRORS = (
    frida.ExecutableNotFoundError,
    frida.InvalidArgumentError,
    frida.InvalidOperationError,
    frida.NotSupportedError,
    frida.PermissionDeniedError,
    frida.ProcessNotFoundError,
    frida.ProcessNotRespondingError,
    frida.ProtocolError,
    frida.ServerNotRunningError,
    frida.TimedOutError,
    frida.TransportError,
)
_INLINED = "calls that Android has inlined, if any; to see them, stop the app and let trace start it"
_SCALES = ("window_animation_scale", "transition_animation_scale", "animator_duration_scale")


class Device:
    """An installed app as a Target. A passive one takes the app's data and the device's settings as it finds them."""

    def __init__(
        self, keeper: Keeper, manifest: Manifest, options: DeviceOptions, *, passive: bool, denied: Sequence[str] = ()
    ) -> None:
        self.phone = keeper.phone
        self.package = manifest.package
        self.passive = passive
        self.pid = 0
        self.spawned = False  # Whether the process is ours, and waits for `resume`.
        self.unseen: frozenset[str] = frozenset()
        self.disconnected = False  # Whether the last session ended for want of a connection.
        self._keeper = keeper
        self._fresh = options.fresh
        self._process = main_process(manifest)
        self._session: Session | None = None
        self._server = server.Server(keeper, options.frida_server)
        self._frida: frida.Device | None = None
        self._is_interpreted = False
        self._server.start()
        if not passive:
            keeper.save_data()
            packages.set_permissions(keeper, self.package, manifest.permissions, denied)
            self._quieten()

    def attach(self) -> Session:
        """Raises FRIDA_ERRORS too, after which `reconnect` may help."""
        self._end_session()
        self.disconnected = False
        device = self._frida = self._frida or self._server.connect()
        if self.passive:
            status, running = self.phone.run(["pidof", self._process], root=True)
            self.spawned = status != 0
        else:
            self._keeper.reset_data(fresh=self._fresh)
            if self._keeper.has_changed("system", "user_rotation"):
                self._keeper.change_setting("system", "user_rotation", "0")
            self.spawned = True
        if self.spawned and not self._is_interpreted:
            packages.drop_compiled_code(self._keeper, self.package)
            self._is_interpreted = True
        is_compiled = not self.spawned and packages.compiler_filter(self.phone, self.package)
        self.unseen = frozenset([_INLINED] if is_compiled else [])
        self.pid = device.spawn(self.package) if self.spawned else int(running.split()[0])
        session = self._session = device.attach(self.pid)

        def on_detached(reason: str, _crash: object) -> None:
            if session is self._session:
                self.disconnected = reason in ("connection-terminated", "device-lost")

        session.on("detached", on_detached)
        return session

    def resume(self) -> None:
        assert self._frida is not None
        self._frida.resume(self.pid)

    def reconnect(self) -> None:
        """Waits for the device. Android may have stopped the server along with adbd."""
        self._frida = None
        self._server.start()

    def perform(self, command: Sequence[str]) -> None:
        """Has the system act on the app. A command that the system refuses is an event with no effect."""
        match command:
            case ["settings", "put", namespace, key, value]:
                self._keeper.change_setting(namespace, key, value)
            case ["emu", *words]:
                self.phone.tell_emulator(words)
            case _:
                self.phone.run(command, root=True)

    def log(self) -> str:
        return logcat.messages(logcat.recent_log(self.phone), pid=self.pid)

    def close(self) -> None:
        self._end_session()
        self._server.disconnect()

    def _quieten(self) -> None:
        """Turns animations off, and keeps the screen on."""
        keeper = self._keeper
        # When such a setting is deleted, the window manager keeps the scale that it has. So it must first see a 1.
        if unset := [key for key in _SCALES if keeper.is_unset("global", key)]:
            keeper.at_the_end("; ".join([*(f"settings put global {key} 1" for key in unset), "sleep 1"]))
        for key in _SCALES:
            keeper.change_setting("global", key, "0")
        keeper.change_setting("global", "stay_on_while_plugged_in", "7")
        self.phone.run("input keyevent KEYCODE_WAKEUP; wm dismiss-keyguard")

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session is None:
            return
        if not self.passive and not session.is_detached:
            # Unloading the agent would wait for threads that it has parked, or that are stuck in it.
            self.phone.try_once(["am", "force-stop", self.package])
        with suppress(*FRIDA_ERRORS):
            session.detach()


def main_process(manifest: Manifest) -> str:
    """Frida waits for this process when it starts the app, so the launcher activity has to be in it."""
    assert manifest.launcher is not None
    own = {each.process for each in manifest.components if each.name == manifest.launcher.implementation}
    if own - {"", manifest.process}:
        raise InputError(
            f"the launcher activity of {manifest.package} runs in a process of its own, which Frida cannot start; "
            "try the APK file in the sandbox"
        )
    name = manifest.process
    return manifest.package + name if name[:1] in ("", ":") else name


def explain(error: Exception, serial: str) -> TargetError:
    fix = "`droidconc doctor` checks the device"
    if isinstance(error, frida.TimedOutError):
        fix = "unlock the device, and take the app off Magisk's DenyList"
    return TargetError(f"Frida cannot run the app on {serial} ({error}); {fix}")
