"""Confinement by bubblewrap: no network, none of the user's files, and caps on memory, disk and time."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from droidconc.errors import TargetError

MEBIBYTE = 1 << 20
MEMORY_BYTES = 4096 * MEBIBYTE
FOLDER_BYTES = 256 * MEBIBYTE  # For each folder that can be written, all of which live in memory.
CPU_SECONDS = 24 * 3600
OPEN_FILES = 4096

# Each is a mount, so that an app can no more delete or rename it than on a phone.
_WRITABLE = ("/tmp", "/data/data", "/data/user_de", "/storage/emulated/0")
# The JVM's own needs, the C library above all. /usr/bin, /usr/local, /usr/share and /etc stay out of sight.
_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64")
_SETTINGS = Path("/proc/sys")


def command(
    program: Sequence[str], readable: Mapping[str, Path], writable: Mapping[str, Path] | None = None
) -> list[str]:
    """The command that runs `program` confined. The mappings give the files that it sees, by their paths inside."""
    arguments = [_tool("prlimit", "util-linux"), f"--data={MEMORY_BYTES}", f"--cpu={CPU_SECONDS}", "--core=0"]
    arguments += [f"--nofile={min(OPEN_FILES, os.sysconf('SC_OPEN_MAX'))}", _tool("bwrap", "bubblewrap")]
    arguments += ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
    arguments += ["--hostname", "localhost", "--clearenv", "--setenv", "LANG", "C.UTF-8"]
    arguments += ["--setenv", "MALLOC_ARENA_MAX", "2"]  # An arena for each thread would each keep its peak.
    arguments += ["--setenv", "EXTERNAL_STORAGE", "/sdcard", "--proc", "/proc", "--dev", "/dev"]
    for folder in _LIBRARIES:
        arguments += ["--ro-bind-try", folder, folder]
    for folder in _WRITABLE:
        arguments += ["--size", str(FOLDER_BYTES), "--tmpfs", folder]
    arguments += ["--symlink", "/data/data", "/data/user/0"]
    for alias in ("/sdcard", "/mnt/sdcard"):
        arguments += ["--symlink", "/storage/emulated/0", alias]
    for inside, outside in readable.items():
        arguments += ["--ro-bind", str(outside), inside]
    for inside, outside in (writable or {}).items():
        arguments += ["--bind", str(outside), inside]
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--", *program]


def check() -> None:
    """Raises a TargetError that names the fix, unless an app can be confined here and the agent can attach to it."""
    probe = command(["/true"], {"/true": Path(_tool("true", "coreutils"))})
    result = subprocess.run(probe, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise refusal(result.stderr)
    check_tracing()


def check_tracing() -> None:
    """Frida attaches with ptrace. Yama's level 1 allows that, as the sandbox lies in a user namespace that we own."""
    if _setting("kernel/yama/ptrace_scope") == "3":
        raise TargetError(
            "Yama forbids ptrace, which Frida needs; set kernel.yama.ptrace_scope=1 in /etc/sysctl.d and reboot"
        )


def failure(output: str) -> TargetError:
    """Explains why a confined program did not start, given what was printed."""
    if output.startswith("bwrap:"):
        return refusal(output)
    return TargetError(f"the sandbox did not start: {' '.join(output.split())[:300]}")


def refusal(complaint: str) -> TargetError:
    """Explains why bubblewrap failed, given what it printed."""
    if _setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
        fix = (
            "AppArmor blocks its user namespace: enable the profile bwrap-userns-restrict (package apparmor-profiles), "
            "or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`"
        )
    elif _setting("kernel/unprivileged_userns_clone") == "0":
        fix = "user namespaces are off: run `sudo sysctl kernel.unprivileged_userns_clone=1`"
    elif _setting("user/max_user_namespaces") == "0":
        fix = "user namespaces are off: run `sudo sysctl user.max_user_namespaces=15000`"
    else:
        fix = "it needs version 0.7 or later and user namespaces, which a container must be started to allow"
    said = complaint.strip().splitlines()[-1] if complaint.strip() else "bwrap failed"
    return TargetError(f"refusing to run the app, as bubblewrap cannot confine it ({said}); {fix}")


def _tool(name: str, package: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise TargetError(f"refusing to run the app unconfined: {name} is missing; install the package {package}")
    return path


def _setting(name: str) -> str | None:
    file = _SETTINGS / name
    return file.read_text().strip() if file.exists() else None
