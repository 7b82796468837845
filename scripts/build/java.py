"""Compiles Java with ecj, which needs no JDK."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from droidconc.cache import cached
from droidconc.targets.sandbox import jars
from scripts.build.stamps import files_under, fingerprint
from scripts.build.tools import java, search_path, tool

# Android's jar has parts of these packages, and the compiler refuses a package that the JRE has too.
JRE_PACKAGES = ("java/", "javax/xml/", "org/w3c/", "org/xml/")


def android_api() -> Path:
    """The sandbox's framework as a jar to compile against."""

    def make(scratch: Path) -> Path:
        copy = shutil.copyfile(tool("android-all-instrumented"), scratch / "android.jar")
        # Rewriting only the zip's directory saves recompressing 60,000 classes. Setting the comment forces the write.
        with ZipFile(copy, "a") as jar:
            jar.filelist = [entry for entry in jar.filelist if not entry.filename.startswith(JRE_PACKAGES)]
            jar.comment = b"Without the JRE's packages"
        return copy

    return cached(f"build/android-{fingerprint([jars.LOCK, Path(__file__)])}.jar", make)


def sandbox_api() -> list[Path]:
    """All that the sandbox's host may use."""
    return [*jars.classpath()[:-1], android_api()]


def compile_java(sources: Sequence[Path], classpath: Sequence[Path], classes: Path, *options: str | Path) -> None:
    classes.mkdir(parents=True, exist_ok=True)
    common = ["-g", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", search_path(classpath)]
    java([tool("ecj")], "org.eclipse.jdt.internal.compiler.batch.Main", *common, *options, "-d", classes, *sources)


def compile_for_sandbox(folder: Path, classes: Path, extra_classpath: Sequence[Path] = ()) -> Path:
    """Compiles a folder for the sandbox's JVM. Files other than Java sources are copied, as resources."""
    compile_java(files_under(folder, "*.java"), [*extra_classpath, *sandbox_api()], classes, "-25")
    shutil.copytree(folder, classes, ignore=shutil.ignore_patterns("*.java"), dirs_exist_ok=True)
    return classes


def pack(folder: Path, jar: Path) -> Path:
    """Zips a folder. The entries carry no date, so equal inputs give equal jars."""
    with ZipFile(jar, "w") as archive:
        for file in files_under(folder):
            archive.writestr(ZipInfo(file.relative_to(folder).as_posix()), file.read_bytes(), ZIP_DEFLATED)
    return jar
