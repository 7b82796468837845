"""The options that say where a TARGET runs. Every command that takes a TARGET gets them."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from droidconc.errors import InputError
from droidconc.targets.device.options import DeviceOptions, is_package

Serials = Annotated[
    list[str] | None, Option("--device", metavar="SERIAL", help="The device, as `adb devices` names it.")
]
FridaServer = Annotated[
    Path | None, Option(metavar="FILE", help="The frida-server to start on the device. By default, it is downloaded.")
]
Fresh = Annotated[bool, Option("--fresh", help="On a device, start from empty data, not from the app's own.")]
Yes = Annotated[bool, Option("--yes", help="On a device, do not ask before tapping in an app for the first time.")]

# One for each device that the running command was given. It is empty for the sandbox.
chosen: list[DeviceOptions] = []


def _choose(
    target: str, serials: Serials = None, fresh: Fresh = False, yes: Yes = False, frida_server: FridaServer = None
) -> list[DeviceOptions]:
    options = DeviceOptions(None, frida_server, fresh, yes)
    if serials:
        return [replace(options, serial=serial) for serial in dict.fromkeys(serials)]
    if is_package(target):
        return [options]
    if frida_server:
        raise InputError("--frida-server is for a device; add --device, or give a package name")
    return []


def with_device_options(command: Callable[..., None]) -> Callable[..., None]:
    signature = inspect.signature(command)
    if "target" not in signature.parameters:
        return command
    added = list(inspect.signature(_choose).parameters.values())[1:]

    @wraps(command)
    def run(**arguments: Any) -> None:
        chosen[:] = _choose(arguments["target"], *(arguments.pop(each.name) for each in added))
        command(**arguments)

    run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), *added])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | {each.name: each.annotation for each in added}
    return run
