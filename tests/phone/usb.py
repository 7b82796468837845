"""Runs droidconc's command line with a stand-in for Frida's USB transport.

Processes are reached by the real Frida of this machine, but only while adb has the device and a server listens there.
"""

import os
import threading
import time

import adbutils
import frida

from droidconc.cli import main
from droidconc.targets.device import keeper, phone


class UsbSession:
    def __init__(self, session, device):
        self._session, self._reason = session, None
        threading.Thread(target=self._watch_cable, args=[device], daemon=True).start()

    def __getattr__(self, name):
        return getattr(self._session, name)

    def on(self, signal, callback):
        self._session.on(signal, lambda reason, crash: callback(self._reason or reason, crash))

    def _watch_cable(self, device):
        while device.is_plugged() and not self._session.is_detached:
            time.sleep(0.05)
        if not self._session.is_detached:
            self._reason = "device-lost"
            self._session.detach()


class UsbDevice:
    def __init__(self, serial, timeout=0):
        self._adb = adbutils.adb.device(serial)
        if not self.is_plugged():
            raise frida.InvalidArgumentError("device not found")

    def is_plugged(self):
        return (self._adb.serial, "device") in [(each.serial, each.state) for each in adbutils.adb.list()]

    def spawn(self, package):
        return int(self._shell(f"am force-stop {package}; zygote {package}"))

    def resume(self, pid):
        self._shell(f"echo >/phone/fifo-{pid}")

    def attach(self, pid):
        self._shell("true")
        return UsbSession(frida.attach(pid), self)

    def _shell(self, line):
        try:
            result = self._adb.shell2(f"pidof frida-server >/dev/null && {{ {line}; }}")
        except (adbutils.AdbError, EOFError, OSError) as error:
            raise frida.TransportError("the connection is closed") from error
        if result.returncode != 0:
            raise frida.ServerNotRunningError(f"unable to connect to remote frida-server: {result.output}")
        return result.output


if __name__ == "__main__":
    frida.get_device = UsbDevice
    if seconds := os.environ.get("PHONE_PATIENCE"):
        keeper.LEASE_SECONDS = phone.RECONNECT_SECONDS = int(seconds)
    main()
