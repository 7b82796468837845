"""frida-server: finding the right one, and running it where only the device itself can reach it."""

import hashlib
import lzma
import os
import re
import secrets
import sys
from pathlib import Path

import frida
import requests

from droidconc.cache import cached
from droidconc.errors import InputError, TargetError
from droidconc.targets.device.keeper import Keeper
from droidconc.targets.device.phone import Phone

MIRROR_VARIABLE = "DROIDCONC_FRIDA_MIRROR"
_RELEASES = "https://github.com/frida/frida/releases/download"
_PATH = "/data/local/tmp/droidconc-server/frida-server"
_PORT = 27042
# Frida's name for each ABI, and its number in an ELF header.
_ARCHITECTURES = {"arm64-v8a": ("arm64", 183), "armeabi-v7a": ("arm", 40), "x86_64": ("x86_64", 62), "x86": ("x86", 3)}
# As /proc/net spells them: 127.0.0.1, ::1 and ::ffff:127.0.0.1.
_LOOPBACK = {"0100007F", "00000000000000000000000001000000", "0000000000000000FFFF00000100007F"}
_LISTENING = "0A"
# By its file, not by a number that may have gone to another process since. It waits until the port is free.
_STOP = f"""for p in $(pidof frida-server); do
  [ "$(readlink /proc/$p/exe)" = {_PATH} ] && kill $p || continue
  for n in $(seq 50); do [ -e /proc/$p/exe ] || break; sleep 0.1; done
done; true"""


class Server:
    """It is reached through a forwarded port. Frida's own way over USB has it open a port on every interface."""

    def __init__(self, keeper: Keeper, given: Path | None) -> None:
        self._keeper = keeper
        self._given = given
        self._credentials: dict[str, str] = {}
        self._port: int | None = None

    def connect(self) -> frida.Device:
        self.disconnect()
        self._port = self._keeper.phone.forward(_PORT)
        return frida.get_device_manager().add_remote_device(f"127.0.0.1:{self._port}", **self._credentials)

    def disconnect(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            frida.get_device_manager().remove_remote_device(f"127.0.0.1:{port}")
            self._keeper.phone.stop_forwarding(port)

    def start(self) -> None:
        """Unless one is running. It is stopped at the end."""
        phone, given = self._keeper.phone, self._given
        if running_version(phone) is not None:
            return
        program = read_server(phone, given)
        if phone.checksum(_PATH) != hashlib.sha256(program).hexdigest():
            phone.push(program, _PATH, 0o755)
        version = phone.check([_PATH, "--version"], root=True)
        _check_version(version, str(given or "the download"), "give another file")
        self._keeper.at_the_end(_STOP)
        # Without a token, any app on the device could use it to become root.
        self._credentials = {"token": (token := secrets.token_hex())}
        options = f"--listen 127.0.0.1:{_PORT} --token {token} --daemonize"
        phone.run(f"{_PATH} {options} </dev/null >/dev/null 2>&1", root=True)
        if running_version(phone) is None:
            raise TargetError(f"frida-server does not start on {phone.serial}; run {_PATH} there as root to see why")


def running_version(phone: Phone) -> str | None:
    """None if no server runs. Raises a TargetError if it must not be used."""
    rows = [line.split() for line in phone.run("cat /proc/net/tcp /proc/net/tcp6", root=True).output.splitlines()]
    sockets = [row for row in rows if row[3:4] == [_LISTENING] and row[1].endswith(f":{_PORT:04X}")]
    if not sockets:
        return None
    fix = "stop it, and droidconc starts its own"
    if any(row[1].partition(":")[0] not in _LOOPBACK for row in sockets):
        raise TargetError(f"frida-server on {phone.serial} offers root to the whole network; {fix}")
    owner, inode = sockets[0][7], sockets[0][9]
    # By its socket, as its file may have any name.
    search = f"ls -l /proc/[0-9]*/fd 2>/dev/null | grep -F -e /fd: -e 'socket:[{inode}]' | grep -B 1 socket:"
    holder = re.search(r"/proc/\d+", phone.run(search, root=True).output)
    if owner != "0" or holder is None:  # An app's program must not be run as root, even to ask for its version.
        raise TargetError(f"port {_PORT} on {phone.serial} is held by a program that is not root's; {fix}")
    version = phone.check([f"{holder[0]}/exe", "--version"], root=True)
    _check_version(version, f"frida-server on {phone.serial}", fix)
    return version


def read_server(phone: Phone, given: Path | None) -> bytes:
    """The program that suits the device: from the user's file, packed or not, or else from Frida's release."""
    name, machine = architecture(phone)
    release = f"frida-server-{frida.__version__}-android-{name}"
    if given is None:
        return cached(f"frida/{release}", lambda scratch: _download(release, machine, scratch)).read_bytes()
    try:
        data = given.read_bytes()
        program = lzma.decompress(data) if given.suffix == ".xz" else data
    except OSError as error:
        raise InputError(f"cannot read {given}: {error.strerror}") from error
    except lzma.LZMAError as error:
        raise InputError(f"{given} is damaged: {error}") from error
    if not _runs_on(program, machine):
        raise InputError(f"{given} is not a program for {phone.serial}, which is {name}; it needs {release}.xz")
    return program


def architecture(phone: Phone) -> tuple[str, int]:
    abi = phone.getprop("ro.product.cpu.abi")
    if abi not in _ARCHITECTURES:
        raise TargetError(f"Frida has no server for {abi}, the ABI of {phone.serial}; use an ARM or x86 device")
    return _ARCHITECTURES[abi]


def _runs_on(program: bytes, machine: int) -> bool:
    return program[:4] == b"\x7fELF" and int.from_bytes(program[18:20], "little") == machine


def _check_version(version: str, what: str, fix: str) -> None:
    if version.partition(".")[0] != frida.__version__.partition(".")[0]:
        raise TargetError(f"{what} is version {version}, which cannot talk to Frida {frida.__version__}; {fix}")


def _download(release: str, machine: int, scratch: Path) -> Path:
    url = f"{os.environ.get(MIRROR_VARIABLE, _RELEASES).rstrip('/')}/{frida.__version__}/{release}.xz"
    fix = "download it yourself, and give it with --frida-server"
    print(f"Downloading {release}, once.", file=sys.stderr)
    try:
        response = requests.get(url, timeout=60)
        response.raise_for_status()
        program = lzma.decompress(response.content, lzma.FORMAT_XZ)  # This checks the archive's checksum.
    except (requests.RequestException, lzma.LZMAError) as error:
        raise TargetError(f"cannot download {url} ({type(error).__name__}); {fix}") from error
    if not _runs_on(program, machine):
        raise TargetError(f"{url} is not the program that its name says; {fix}")
    (scratch / release).write_bytes(program)
    return scratch / release
