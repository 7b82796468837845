from collections.abc import Sequence
from contextlib import suppress

import frida
from frida import Session

from droidconc.dex.manifest import Manifest
from droidconc.errors import TargetError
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
_SETTINGS = {
    "window_animation_scale": "0",
    "transition_animation_scale": "0",
    "animator_duration_scale": "0",
    "stay_on_while_plugged_in": "7",
}


class Device:
    """An installed app as a Target. A passive one changes nothing, and takes the app as it finds it."""

    def __init__(
        self, keeper: Keeper, manifest: Manifest, options: DeviceOptions, *, passive: bool, denied: Sequence[str] = ()
    ) -> None:
        self.phone = keeper.phone
        self.package = manifest.package
        self.passive = passive
        self.pid = 0
        self.spawned = False  # Whether the process is ours, and waits for `resume`.
        self.disconnected = False  # Whether the last session ended for want of a connection.
        self._keeper = keeper
        self._options = options
        self._session: Session | None = None
        server.ensure_running(keeper, options.frida_server)
        if not passive:
            keeper.save_data()
            packages.prepare(keeper, self.package, manifest.permissions, denied)
            for key, value in _SETTINGS.items():
                keeper.change_setting("global", key, value)
            self.phone.run("input keyevent KEYCODE_WAKEUP; wm dismiss-keyguard")

    def attach(self) -> Session:
        """Raises FRIDA_ERRORS too, after which `reconnect` may help."""
        self.close()
        self.disconnected = False
        if self.passive:
            status, running = self.phone.run(["pidof", self.package], root=True)
            self.spawned = status != 0
        else:
            self._keeper.reset_data(fresh=self._options.fresh)
            if self._keeper.has_changed("system", "user_rotation"):
                self._keeper.change_setting("system", "user_rotation", "0")
            self.spawned = True
        self._frida = frida.get_device(self.phone.serial, timeout=10)
        self.pid = self._frida.spawn(self.package) if self.spawned else int(running.split()[0])
        session = self._session = self._frida.attach(self.pid)

        def on_detached(reason: str, _crash: object) -> None:
            if session is self._session:
                self.disconnected = reason in ("connection-terminated", "device-lost")

        session.on("detached", on_detached)
        return session

    def resume(self) -> None:
        self._frida.resume(self.pid)

    def reconnect(self) -> None:
        """Waits for the device. Android may have stopped the server along with adbd."""
        server.ensure_running(self._keeper, self._options.frida_server)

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
        session, self._session = self._session, None
        if session is None:
            return
        if not self.passive and not session.is_detached:
            # Unloading the agent would wait for threads that it has parked, or that are stuck in it.
            self.phone.try_once(["am", "force-stop", self.package])
        with suppress(*FRIDA_ERRORS):
            session.detach()


def explain(error: Exception, serial: str) -> TargetError:
    fix = "`droidconc doctor` checks the device"
    if isinstance(error, frida.TimedOutError):
        fix = "unlock the device, turn off Magisk's DenyList for the app, and see docs/devices.md"
    return TargetError(f"Frida cannot run the app on {serial} ({error}); {fix}")
