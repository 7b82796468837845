"""The sandbox's read-only files, and the JVM's command line over them."""

import platform
import re
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from droidconc.cache import cached
from droidconc.targets.sandbox import jars, jvm

API = 35  # The level of the framework that jars.lock pins.
HOST = Path(__file__).parents[2] / "_built/host.jar"

_OPENED = ("java.io", "java.lang.reflect", "java.net", "java.nio", "java.text")  # To Robolectric's shadows.
# Fonts for other scripts are most of 200 MB, and no test depends on the shape of a glyph.
_FONTS = re.compile(r"fonts/(?!Noto(?!Serif-)).+")


@dataclass(frozen=True)
class Image:
    files: dict[str, Path]  # By their paths inside the sandbox.
    options: list[str]

    def java(self, *arguments: str) -> list[str]:
        return ["/system/jre/bin/java", *self.options, *arguments]


def image(api: int = API) -> Image:
    """Fetches and unpacks what the cache lacks."""
    *libraries, framework = jars.classpath()
    classpath = {"/system/host.jar": HOST} | {f"/system/lib/{jar.name}": jar for jar in libraries}
    native = cached(f"native/{framework.parent.name}", partial(_unpack_native, framework, libraries))
    files = {"/system/jre": jvm.java().parents[1], "/system/framework.jar": framework, "/system/native": native}
    options = [
        *jvm.options(),
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED),
        f"-Ddroidconc.api={api}",
        "-Ddroidconc.framework=/system/framework.jar",
        "-Ddroidconc.linked=/system/warm/linked.jar",
        "-cp",
        ":".join(classpath),
    ]
    return Image(files | classpath, options)


def _unpack_native(framework: Path, libraries: list[Path], scratch: Path) -> Path:
    folder = scratch / "native"
    (fonts,) = (jar for jar in libraries if jar.name.startswith("nativeruntime-dist-compat"))
    with ZipFile(fonts) as jar:
        jar.extractall(folder, filter(_FONTS.fullmatch, jar.namelist()))
    with ZipFile(framework) as jar:
        (icu,) = (name for name in jar.namelist() if name.startswith("icu/icudt"))
        library = f"native/linux/{platform.machine()}/libandroid_runtime.so"
        for entry, name in ((icu, "icu.dat"), (library, "libandroid_runtime.so")):
            with jar.open(entry) as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target)
    return folder
