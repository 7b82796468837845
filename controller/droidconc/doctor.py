"""Checks the computer, the sandbox and each device. A check fails just as a run would, with the same advice."""

import platform
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import frida

from droidconc.errors import DroidconcError, TargetError
from droidconc.targets.device import packages, server
from droidconc.targets.device.keeper import KEPT, claimed
from droidconc.targets.device.phone import Phone, attached_devices, connect
from droidconc.targets.sandbox import confine


class Check(NamedTuple):
    subject: str  # computer, sandbox, or a serial.
    name: str
    ok: bool
    detail: str  # What was found; for a failure, with the fix.


def examine(serials: Sequence[str], package: str | None, frida_server: Path | None) -> Iterator[Check]:
    yield _check("computer", "droidconc", _installation)
    yield _check("sandbox", "confinement", _confinement)
    yield (adb := _check("computer", "adb", partial(_devices, needed=bool(serials or package))))
    for serial in (serials or attached_devices()) if adb.ok else ():
        yield from _examine_device(serial, package, frida_server)


def _examine_device(serial: str, package: str | None, frida_server: Path | None) -> Iterator[Check]:
    phone = Phone(serial)
    yield (connection := _check(serial, "connection", lambda: _describe(connect(serial))))
    if not connection.ok:
        return
    yield (root := _check(serial, "root", lambda: "through su" if "su" in phone.root_form else "adbd runs as root"))
    if root.ok:
        yield _check(serial, "earlier runs", partial(_recover, phone))
        yield _check(serial, "frida-server", partial(_server, phone, frida_server))
    if package:
        yield _check(serial, package, lambda: packages.apk_paths(phone, package)[0])


def _check(subject: str, name: str, probe: Callable[[], str]) -> Check:
    try:
        return Check(subject, name, True, probe())
    except DroidconcError as error:
        return Check(subject, name, False, str(error))


def _installation() -> str:
    if not files("droidconc").joinpath("_built", "agent.js").is_file():
        raise TargetError("the agent has not been built; run `make build`")
    return f"Python {platform.python_version()}, Frida {frida.__version__}"


def _confinement() -> str:
    confine.check()
    return "bubblewrap confines apps"


def _devices(*, needed: bool) -> str:
    devices = attached_devices()
    if not devices and needed:
        connect(None)
    if len(devices) > 1:
        return f"{len(devices)} devices; other commands need --device to choose among {', '.join(devices)}"
    return "1 device" if devices else "no device is attached; APK files run in the sandbox, which needs none"


def _describe(phone: Phone) -> str:
    model, release = (phone.getprop(name) for name in ("ro.product.model", "ro.build.version.release"))
    return f"{model}, Android {release} (API {phone.api})"


def _recover(phone: Phone) -> str:
    with claimed(phone):
        kept = phone.run(f"ls -d {KEPT}/* 2>/dev/null", root=True).output.split()
        return "; ".join(["nothing is left to restore", *(f"a copy of app data is kept in {each}" for each in kept)])


def _server(phone: Phone, given: Path | None) -> str:
    if (version := server.running_version(phone)) is not None:
        return f"{version} is running, and will be used"
    if given:
        server.read_server(phone, given)
        return f"{given} suits the device"
    return f"{frida.__version__} for {server.architecture(phone)[0]} will be fetched and started"
