"""Fetches and builds what the simulated phone is made of, once, into the cache."""

from pathlib import Path

from droidconc.cache import cached
from droidconc.targets.sandbox import jars
from scripts.art import debian, rig
from scripts.build.dex import convert
from scripts.build.java import android_api, compile_java, pack
from scripts.build.stamps import files_under, fingerprint
from scripts.build.tools import java, run, tool

HERE = Path(__file__).parent
BACKPORTS = ["adb", "adbd", *(f"android-lib{name}" for name in ["base", "boringssl", "cutils", "log", "ziparchive"])]
# What they need that a bare Debian 12 lacks.
LIBRARIES = ["libbrotli1", "libbsd0", "libprotobuf32", "libusb-1.0-0"]


def adb_tools():
    """A folder with Debian's `adb` and `adbd` unpacked in it. Nothing is installed: adbd would start as a service."""

    def make(scratch):
        apt = debian._private_apt(scratch / "apt")
        sources = scratch / "apt/sources.list"
        line = sources.read_text().splitlines(keepends=True)[0]
        sources.write_text("".join(line.replace("bullseye", suite) for suite in ["bookworm", "bookworm-backports"]))
        run(*apt, "update", "--error-on=any")
        run(*apt, "download", *(f"{name}/bookworm-backports" for name in BACKPORTS), *LIBRARIES, cwd=scratch)
        for package in scratch.glob("*.deb"):
            run("dpkg", "--extract", package, scratch / "root")
        return scratch / "root"

    return cached("phone/adb", make)


def framework():
    """Android 10's classes as DEX, hollowed out but for the looper, with the stand-ins of `framework/` laid over."""

    def make(scratch):
        classes, asm = scratch / "classes", [jar for jar in jars.classpath() if jar.name.startswith("asm")]
        compile_java(files_under(HERE / "framework", "*.java"), [android_api(), tool("sandbox")], classes, "-10")
        compile_java([HERE / "Hollow.java"], asm, scratch / "tool", "-17")
        java([scratch / "tool", *asm], "Hollow", tool("android-all"), classes)
        dex = convert("D8", [pack(classes, scratch / "classes.jar")], scratch / "dex", rig.API_LEVEL)
        return pack(dex, scratch / "framework.jar")

    return cached(f"phone/framework-{fingerprint([HERE / 'framework', HERE / 'Hollow.java'])}.jar", make)


def frida_server(version):
    source = HERE / "frida-server.c"

    def make(scratch):
        run("gcc", "-std=gnu23", f'-DVERSION="{version}"', source, "-o", scratch / "frida-server")
        return scratch / "frida-server"

    return cached(f"phone/{fingerprint([source])}-{version}/frida-server", make)
