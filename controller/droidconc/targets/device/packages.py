"""The app as the device's package manager holds it."""

import re
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from droidconc.cache import cached, sha256_of
from droidconc.dex.apk import Apk
from droidconc.errors import InputError, TargetError, closest, did_you_mean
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
    near = closest(package, names, 0.8) or " or ".join([name for name in names if word in name.lower()][:3])
    hint = did_you_mean(near) or "; `adb shell pm list packages -3` lists the apps"
    raise InputError(f"{package} is not installed on {phone.serial}{hint}")


def pull_apks(phone: Phone, package: str) -> list[Path]:
    def pull(path: str, checksum: str | None, scratch: Path) -> Path:
        phone.pull(path, copy := scratch / "copy.apk")
        if sha256_of(copy) != checksum:
            raise TargetError(f"the copy of {path} differs from the one on {phone.serial}; try again")
        return copy

    checksums = {path: phone.checksum(path) for path in apk_paths(phone, package)}
    return [cached(f"apks/{checksum}.apk", partial(pull, path, checksum)) for path, checksum in checksums.items()]


def install(phone: Phone, apk: Apk) -> None:
    """Installs the files as they are, unless the device has them already. An earlier version's data is kept."""
    installed = _listed(phone, ["pm", "path", apk.manifest.package])
    if {*map(phone.checksum, installed)} == {*map(sha256_of, apk.files)}:
        return
    print(f"Installing {apk.manifest.package} on {phone.serial}. It stays installed.", file=sys.stderr)

    def pm(*words: str) -> str:
        last = (phone.run(["pm", *words], timeout=_SLOW_SECONDS).output.splitlines() or ["no reason given"])[-1]
        if not last.startswith("Success"):
            raise TargetError(f"{phone.serial} refuses {apk.manifest.package}: {last}")
        return last

    session = pm("install-create", "-r", "-t").rpartition("[")[2].partition("]")[0]
    try:
        for number, file in enumerate(apk.files):
            phone.push(file, _STAGED_APK)
            pm("install-write", "-S", str(file.stat().st_size), session, f"{number}.apk", _STAGED_APK)
        pm("install-commit", session)
    except BaseException:
        phone.try_once(["pm", "install-abandon", session])
        raise
    finally:
        phone.try_once(["rm", "-f", _STAGED_APK])


def set_permissions(keeper: Keeper, package: str, permissions: Sequence[str], denied: Sequence[str]) -> None:
    """Only those that a person can grant when the app asks: `pm grant` would give a developer's permissions too."""
    phone = keeper.phone
    state = phone.check(["dumpsys", "package", package])
    askable = re.findall(r"permission:(\S+)", phone.check(["pm", "list", "permissions", "-g", "-d"]))
    for permission in permissions:
        is_wanted = permission not in denied
        if is_wanted == (f" {permission}: granted=true" in state):
            continue
        # Packages that share a user share their permissions too.
        if permission in askable and "sharedUser=" not in state:
            change, undo = ("grant", "revoke") if is_wanted else ("revoke", "grant")
            keeper.at_the_end(f"{shlex.join(['pm', undo, package, permission])} || true")
            if phone.run(["pm", change, package, permission], root=True).status == 0:
                continue
        if not is_wanted:
            raise InputError(
                f"{permission} cannot be denied to {package} on a device: "
                "Android grants it at installation, or other apps share it"
            )


def compiler_filter(phone: Phone, package: str) -> str | None:
    """How the app has been compiled ahead of time, if it has. In such code, inlined calls pass hooks by."""
    state = phone.check(["dumpsys", "package", package])
    found = re.search(r"(?:status|compilation_filter)=((?:speed|space|everything)[\w-]*)", state)
    return found[1] if found else None


def drop_compiled_code(keeper: Keeper, package: str) -> None:
    phone = keeper.phone

    def compile_as(mode: str) -> list[str]:
        # From Android 14, the default takes in the packages that this one uses as libraries.
        return ["cmd", "package", "compile", "-m", mode, "-f", *["--primary-dex"] * (phone.api >= 34), package]

    if before := compiler_filter(phone, package):
        keeper.at_the_end(f"{shlex.join(compile_as(before))} || true")
        output = phone.run(compile_as("verify"), root=True, timeout=_SLOW_SECONDS).output
        if "Success" not in output.splitlines():  # Android 14 exits with 0 after a failure.
            raise TargetError(f"{phone.serial} cannot drop the compiled code of {package}: {output}")


def _listed(phone: Phone, command: list[str]) -> list[str]:
    return re.findall(r"^package:(.+)$", phone.run(command).output, re.MULTILINE)
