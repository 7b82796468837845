"""Runs droidconc's command line with a stand-in for Frida's connection to its server.

Processes are reached by the real Frida of this machine, but only while a connection to the server, through adb's
forwarded port and with the right token, holds.
"""

import os
import socket
import threading
from contextlib import suppress

import adbutils
import frida

from droidconc.cli import main
from droidconc.targets.device import keeper, phone


class RemoteSession:
    def __init__(self, session):
        self._session, self._reason = session, None

    def __getattr__(self, name):
        return getattr(self._session, name)

    def on(self, signal, callback):
        self._session.on(signal, lambda reason, crash: callback(self._reason or reason, crash))

    def cut(self):
        if not self._session.is_detached:
            self._reason = "connection-terminated"
            self._session.detach()


class RemoteDevice:
    """As Frida's does, it connects when it is first used."""

    def __init__(self, address, token=""):
        self._address, self._token = address.split(":"), token
        self._is_connected = False
        self._session = None

    def spawn(self, package):
        return int(self._shell(f"am force-stop {package}; zygote {package}"))

    def resume(self, pid):
        self._shell(f"echo >/phone/fifo-{pid}")

    def attach(self, pid):
        self._connect()
        self._session = RemoteSession(frida.attach(pid))
        return self._session

    def _connect(self):
        if self._is_connected:
            return
        try:
            connection = socket.create_connection(self._address)
        except OSError as error:
            raise frida.ServerNotRunningError("unable to connect to remote frida-server") from error
        connection.sendall(f"{self._token}\n".encode())
        if connection.recv(2) != b"ok":
            raise frida.TransportError("connection closed")
        self._is_connected = True
        threading.Thread(target=self._watch, args=[connection], daemon=True).start()

    def _watch(self, connection):
        with connection, suppress(OSError):
            connection.recv(1)
        self._is_connected = False
        if self._session:
            self._session.cut()

    def _shell(self, line):
        self._connect()
        try:
            return adbutils.adb.device().shell2(line, v2=True).output
        except (adbutils.AdbError, EOFError, OSError) as error:
            raise frida.TransportError("the connection is closed") from error


if __name__ == "__main__":
    frida.DeviceManager.add_remote_device = staticmethod(RemoteDevice)
    frida.DeviceManager.remove_remote_device = lambda *_: None
    if seconds := os.environ.get("PHONE_PATIENCE"):
        keeper.LEASE_SECONDS = phone.RECONNECT_SECONDS = int(seconds)
    main()
