"""The sandbox's read-only files, and the JVM's command line over them."""

import hashlib
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from droidconc.cache import cached
from droidconc.targets.sandbox import confine, jars, jvm

API = 35  # The level of the framework that jars.lock pins.
HOST = Path(__file__).parents[2] / "_built/host.jar"

_HOST = "/system/host.jar"
_WARM = "/system/warm"
_WARM_SECONDS = 600
_WARM_KEPT = 6
_OPENED = ("java.io", "java.lang.reflect", "java.net", "java.nio")  # To Robolectric's shadows.
# Fonts for other scripts are most of 200 MB, and no test depends on the shape of a glyph.
_FONTS = re.compile(r"fonts/(?!Noto(?!Serif-)).+")


@dataclass(frozen=True)
class Image:
    files: dict[str, Path]  # By their paths inside the sandbox.
    options: list[str]

    def java(self, *arguments: str) -> list[str]:
        return ["/system/jre/bin/java", *self.options, *arguments]


def image(api: int = API) -> Image:
    """Fetches, unpacks and prepares what the cache lacks. The warm image starts in a third of the time."""
    cold = _cold(api)
    # The JVM ignores an archive if a jar's time has changed, so the host is copied and the rest are in the key.
    times = [(inside, str(path), path.stat().st_mtime_ns) for inside, path in cold.files.items() if path != HOST]
    key = hashlib.sha256(HOST.read_bytes() + repr((times, cold.options)).encode()).hexdigest()[:16]
    folder = cached(f"warm/{key}", partial(_warm_up, cold))
    files = cold.files | {_WARM: folder, _HOST: folder / HOST.name}
    return Image(files, [*cold.options, f"-XX:SharedArchiveFile={_WARM}/classes.jsa"])


def _cold(api: int) -> Image:
    *libraries, framework = jars.classpath()
    classpath = {_HOST: HOST} | {f"/system/lib/{jar.name}": jar for jar in libraries}
    native = cached(f"native/{framework.parent.name}", partial(_unpack_native, framework, libraries))
    files = {"/system/jre": jvm.java().parents[1], "/system/framework.jar": framework, "/system/native": native}
    files["/system/fonts"] = native / "fonts"
    options = [
        *jvm.options(),
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED),
        f"-Ddroidconc.api={api}",
        "-Ddroidconc.framework=/system/framework.jar",
        f"-Ddroidconc.linked={_WARM}/linked.jar",
        "-cp",
        ":".join(classpath),
    ]
    return Image(files | classpath, options)


def _warm_up(cold: Image, scratch: Path) -> Path:
    """Links the classes that a start needs, and has the JVM archive them. No app takes part."""
    print("Preparing the sandbox, once", file=sys.stderr)
    _forget_old(scratch.parent)
    folder = scratch / "warm"
    folder.mkdir()
    files = cold.files | {_HOST: Path(shutil.copy(HOST, folder))}
    listed = f"{_WARM}/classes.txt"
    for arguments in (
        ["droidconc.host.Main", "rehearse", f"{_WARM}/linked.jar"],
        [f"-XX:DumpLoadedClassList={listed}", "droidconc.host.Main", "rehearse", "/tmp/unused.jar"],
        ["-Xshare:dump", f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={_WARM}/classes.jsa"],
    ):
        command = confine.command(cold.java(*arguments), files, {_WARM: folder})
        result = subprocess.run(command, capture_output=True, text=True, timeout=_WARM_SECONDS, check=False)
        if result.returncode != 0:
            raise confine.failure(result.stderr + result.stdout)
    return folder


def _forget_old(shelf: Path) -> None:
    entries = sorted(shelf.glob("[!.]*"), key=lambda entry: entry.stat().st_mtime)
    for entry in entries[:-_WARM_KEPT]:
        shutil.rmtree(entry, ignore_errors=True)


def _unpack_native(framework: Path, libraries: list[Path], scratch: Path) -> Path:
    folder = scratch / "native"
    (fonts,) = (jar for jar in libraries if jar.name.startswith("nativeruntime-dist-compat"))
    with ZipFile(fonts) as jar:
        jar.extractall(folder, [name for name in jar.namelist() if _FONTS.fullmatch(name)])
    with ZipFile(framework) as jar:
        (icu,) = (name for name in jar.namelist() if name.startswith("icu/icudt"))
        library = f"native/linux/{platform.machine()}/libandroid_runtime.so"
        for entry, name in ((icu, "icu.dat"), (library, "libandroid_runtime.so")):
            with jar.open(entry) as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target)
    return folder
