"""Fetches Android 10 from Debian 11 (bullseye), the one release whose ART and core library match. Installs nothing."""

import getpass
import os
import re
from pathlib import Path

from scripts.build.tools import BuildError, run

MIRROR_VARIABLE = "DROIDCONC_DEBIAN_MIRROR"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

BINARIES = [
    "p7zip-full",  # libunwind links to its LZMA decoder.
    "android-platform-system-core-headers",
    *(f"android-lib{name}" for name in ["art", "backtrace", "nativebridge", "nativeloader", "unwind"]),
    *(
        f"android-lib{name}{flavour}"
        for name in ["base", "boringssl", "log", "nativehelper", "ziparchive"]
        for flavour in ["", "-dev"]
    ),
]
SOURCES = ["art", "libcore"]


def fetch(work: Path) -> None:
    """Unpacks the binary packages into `work/root`, and the sources into `work/art` and `work/libcore`."""
    apt = _private_apt(work / "apt")
    run(*apt, "update", "--error-on=any")
    run(*apt, "download", *BINARIES, cwd=work)
    run(*apt, "source", "--download-only", *(f"android-platform-{name}" for name in SOURCES), cwd=work)
    for package in sorted(work.glob("*.deb")):
        run("dpkg", "--extract", package, work / "root")
    for name in SOURCES:
        [description] = work.glob(f"android-platform-{name}_*.dsc")
        # apt has checked these files against the signed index. Checking again would need the uploader's own key.
        run("dpkg-source", "--no-check", "--extract", description, name, cwd=work)


def _private_apt(state: Path) -> list[str]:
    """An apt-get command that sees only bullseye, and keeps its state in a folder of its own."""
    (state / "lists/partial").mkdir(parents=True)
    (state / "empty").mkdir()
    (state / "status").touch()
    mirror = os.environ.get(MIRROR_VARIABLE) or _system_mirror()
    sources = (f"{kind} [signed-by={KEYRING}] {mirror} bullseye main\n" for kind in ["deb", "deb-src"])
    (state / "sources.list").write_text("".join(sources))
    settings = {
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
        "Dir::Etc::sourcelist": state / "sources.list",
        "Dir::Etc::sourceparts": state / "empty",
        "APT::Sandbox::User": getpass.getuser(),  # apt's own user cannot write to the cache.
    }
    return ["apt-get", "-qq", *(f"--option={name}={value}" for name, value in settings.items())]


def _system_mirror() -> str:
    for uri in run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)").split():
        if re.search(r"/debian/?$", uri):
            return uri
    raise BuildError(f"apt knows no Debian mirror; set {MIRROR_VARIABLE} to the URL of one that has bullseye")
