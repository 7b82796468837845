"""The app as the device's package manager holds it."""

import difflib
import hashlib
import re
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from droidconc.cache import cached
from droidconc.dex.apk import Apk
from droidconc.errors import InputError, TargetError
from droidconc.targets.device.keeper import Keeper
from droidconc.targets.device.phone import Phone

_STAGED_APK = "/data/local/tmp/droidconc.apk"
_SLOW_SECONDS = 900


def apk_paths(phone: Phone, package: str) -> list[str]:
    """The base APK, then its splits."""
    if paths := _listed(phone, ["pm", "path", package]):
        return paths
    names = _listed(phone, ["pm", "list", "packages"])
    word = package.rpartition(".")[2].lower()
    near = difflib.get_close_matches(package, names, cutoff=0.8) or [name for name in names if word in name.lower()][:3]
    hint = f"did you mean {' or '.join(near)}?" if near else "`adb shell pm list packages -3` lists the apps"
    raise InputError(f"{package} is not installed on {phone.serial}; {hint}")


def pull_apks(phone: Phone, package: str) -> list[Path]:
    def pull(path: str, checksum: str | None, scratch: Path) -> Path:
        phone.pull(path, copy := scratch / "copy.apk")
        with copy.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != checksum:
                raise TargetError(f"the copy of {path} differs from the one on {phone.serial}; try again")
        return copy

    checksums = {path: phone.checksum(path) for path in apk_paths(phone, package)}
    return [cached(f"apks/{checksum}.apk", partial(pull, path, checksum)) for path, checksum in checksums.items()]


def install(phone: Phone, apk: Apk) -> None:
    """Installs the file as it is, unless the device has it already. An earlier version's data is kept."""
    installed = _listed(phone, ["pm", "path", apk.manifest.package])
    if installed and phone.checksum(installed[0]) == apk.sha256:
        return
    print(f"Installing {apk.manifest.package} on {phone.serial}. It stays installed.", file=sys.stderr)
    phone.push(apk.path, _STAGED_APK)
    output = phone.run(["pm", "install", "-r", "-t", _STAGED_APK], timeout=_SLOW_SECONDS).output
    phone.run(["rm", "-f", _STAGED_APK])
    if "Success" not in output.splitlines():
        raise TargetError(f"{phone.serial} refuses {apk.path}: {(output.splitlines() or ['no reason given'])[-1]}")


def prepare(keeper: Keeper, package: str, permissions: Sequence[str], denied: Sequence[str] = ()) -> None:
    """Grants what the app would ask for, and drops its compiled code, in which inlined calls pass hooks by."""
    phone = keeper.phone
    state = phone.check(["dumpsys", "package", package])
    # Packages that share a user share their permissions too.
    for permission in permissions if "sharedUser=" not in state else ():
        if f" {permission}: granted=true" not in state and permission not in denied:
            keeper.at_the_end(f"{shlex.join(['pm', 'revoke', package, permission])} || true")
            phone.run(["pm", "grant", package, permission], root=True)  # It fails for all but runtime permissions.
    for permission in denied:
        if f" {permission}: granted=true" in state:
            if "sharedUser=" in state:
                raise InputError(f"{permission} cannot be denied to {package}, which shares it with other apps")
            keeper.at_the_end(f"{shlex.join(['pm', 'grant', package, permission])} || true")
            if phone.run(["pm", "revoke", package, permission], root=True).status != 0:
                raise InputError(f"{permission} cannot be denied on a device, as Android grants it at installation")
    if compiled := re.search(r"(?:status|compilation_filter)=((?:speed|space|everything)[\w-]*)", state):
        keeper.at_the_end(f"{shlex.join(_compile(package, compiled[1]))} || true")
        phone.check(_compile(package, "verify"), root=True, timeout=_SLOW_SECONDS)


def _compile(package: str, mode: str) -> list[str]:
    return ["cmd", "package", "compile", "-m", mode, "-f", package]


def _listed(phone: Phone, command: list[str]) -> list[str]:
    return re.findall(r"^package:(.+)$", phone.run(command).output, re.MULTILINE)
