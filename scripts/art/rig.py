"""Assembles the rig in the cache: Debian's libart, the core library built from source, and a launcher."""

import os
import platform
import re
import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

from droidconc.cache import cache_folder, cached
from scripts.art import debian, patches
from scripts.build.dex import build_dex_jar, convert
from scripts.build.java import compile_java, pack
from scripts.build.stamps import fingerprint
from scripts.build.tools import BuildError, run, tool

HERE = Path(__file__).parent
API_LEVEL = 29


def obstacle() -> str | None:
    """Why this machine can have no rig, or None if it can."""
    if (cache_folder() / _entry()).exists():
        return None
    if (sys.platform, platform.machine()) != ("linux", "x86_64") or not _is_debian_12():
        return "it needs Debian 12 on x86-64"
    listing = run("dpkg-query", "--show", "--showformat", "${Package} ${db:Status-Status}\n").splitlines()
    needed = [line for line in (HERE / "packages.txt").read_text().splitlines() if not line.startswith("#")]
    if missing := [name for name in needed if f"{name} installed" not in listing]:
        return f"it needs `apt-get install {' '.join(missing)}`"
    return None


def build() -> Path:
    """The rig's folder. The first call takes a minute or two."""
    return cached(_entry(), _assemble)


def _entry() -> str:
    return f"art/{fingerprint([HERE])}"


def _is_debian_12() -> bool:
    release = platform.freedesktop_os_release()
    return (release["ID"], release.get("VERSION_ID")) == ("debian", "12")


def _assemble(scratch: Path) -> Path:
    print("Building the ART rig, once. This takes a minute or two.", file=sys.stderr, flush=True)
    rig, work = scratch / "rig", scratch / "work"
    for folder in [work, rig / "bin", rig / "data", rig / "framework"]:
        folder.mkdir(parents=True)
    debian.fetch(work)
    patches.apply(work)
    _build_boot_classes(work, rig / "framework/core.jar")
    _copy_libraries(work / "root/usr/lib", rig / "lib")
    # make cannot cope with spaces in paths, so it is given only relative ones.
    shutil.copytree(HERE / "native", work / "native")
    run("make", "--silent", f"--jobs={os.cpu_count() or 1}", "--file=native/Makefile", cwd=work)
    Path(shutil.copyfile(HERE / "art.sh", rig / "bin/art")).chmod(0o755)
    _check(rig, work / "check")
    return rig


def _copy_libraries(unpacked: Path, lib: Path) -> None:
    shutil.copytree(unpacked / "x86_64-linux-gnu/android", lib, symlinks=True)
    (lib / "lib7z.so").unlink(missing_ok=True)
    shutil.copyfile(unpacked / "p7zip/7z.so", lib / "lib7z.so")
    # The bridge looks for a module whose real name is libart.so.
    (lib / "libart.so.0").replace(lib / "libart.so")
    (lib / "libart.so.0").symlink_to("libart.so")


def _build_boot_classes(work: Path, jar: Path) -> None:
    libcore, classes = work / "libcore", work / "classes"
    with ZipFile(tool("android-all")) as framework:
        icu = [name for name in framework.namelist() if re.fullmatch(r"android/icu/.*\.class", name)]
        framework.extractall(classes, icu)
    sources = [*_boot_sources(libcore), HERE / "java/android/os/Process.java"]
    compile_java(sources, [], classes, "-8", "-bootclasspath", classes)
    dex = convert("D8", [pack(classes, work / "classes.jar")], work / "dex", API_LEVEL, "--android-platform-build")
    shutil.copytree(libcore / "ojluni/src/main/resources", dex, dirs_exist_ok=True)
    (dex / "java/security").mkdir(parents=True, exist_ok=True)
    shutil.copy(libcore / "luni/src/main/java/java/security/security.properties", dex / "java/security")
    pack(dex, jar)


def _boot_sources(libcore: Path) -> list[Path]:
    """The files that Android's own build lists, less a test of Java 9 and the stubs that duplicate real classes."""
    lists = "".join((libcore / f"{kind}_java_files.bp").read_text("utf-8") for kind in ["openjdk", "non_openjdk"])
    unwanted = re.compile(r"Java9LanguageFeatures|src/lambda/.*/(CallSite|Method|LambdaConv)")
    names = set(re.findall(r'"([^"*\s]+\.java)"', lists))
    return [libcore / name for name in sorted(names) if not unwanted.search(name)]


def _check(rig: Path, scratch: Path) -> None:
    """Keeps a rig that does not run out of the cache."""
    scratch.mkdir()
    output = run("timeout", "--signal=KILL", "60", rig / "bin/art", build_dex_jar(HERE / "check", scratch), "Check")
    if output != "Dalvik 0042 [a, b]\n":
        raise BuildError(f"the new rig's check printed {output!r}")
