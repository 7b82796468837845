"""What the user says about devices. The command line imports this, so it must stay light."""

import re
from dataclasses import dataclass
from pathlib import Path

from droidconc.errors import InputError

PACKAGE = re.compile(r"[A-Za-z]\w*(\.[A-Za-z]\w*)+", re.ASCII)


@dataclass(frozen=True)
class DeviceOptions:
    serial: str | None = None
    frida_server: Path | None = None
    fresh: bool = False
    yes: bool = False


def is_package(target: str) -> bool:
    """Whether a TARGET names an installed app, as opposed to a file."""
    is_archive = target.lower().endswith((".apk", ".apks", ".xapk", ".apkm", ".aab", ".zip"))
    return PACKAGE.fullmatch(target) is not None and not is_archive and not _holds_apk(Path(target))


def check_package(target: str, package: str) -> None:
    """The name in an APK's manifest goes into a device's commands and into file names."""
    if not PACKAGE.fullmatch(package):
        raise InputError(f"{target} has the package name {package!r}, which Android refuses")


def _holds_apk(path: Path) -> bool:
    return path.is_file() or any(path.glob("*.apk"))
