"""Compiles Java with ecj, which needs no JDK."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo
from zlib import crc32

from droidconc.cache import cached
from droidconc.targets.sandbox import jars
from scripts.build.stamps import files_under, fingerprint
from scripts.build.tools import java, search_path, tool

UNUSABLE_PACKAGES = re.compile(
    r"java/|javax/xml/|org/w3c/|org/xml/"  # The compiler refuses a package that the JRE has too.
    r"|.*/(guava_common|com/google/common)/"  # R8 refuses the annotations in Android's private copies of Guava.
)


def android_api() -> Path:
    """The sandbox's framework as a jar to compile against."""
    framework = tool("android-all-instrumented")

    def make(scratch: Path) -> Path:
        copy = shutil.copyfile(framework, scratch / "android.jar")
        # Rewriting only the zip's directory saves recompressing 60,000 classes. Setting the comment forces the write.
        with ZipFile(copy, "a") as jar:
            jar.filelist = [entry for entry in jar.filelist if not UNUSABLE_PACKAGES.match(entry.filename)]
            jar.comment = b"For compiling only"
        return copy

    return cached(f"build/{framework.stem}-{crc32(UNUSABLE_PACKAGES.pattern.encode()):08x}.jar", make)


def sandbox_api() -> list[Path]:
    """All that the sandbox's host may use."""
    return [*jars.classpath()[:-1], android_api()]


def compile_java(sources: Sequence[Path], classpath: Sequence[Path], classes: Path, *options: str | Path) -> None:
    classes.mkdir(parents=True, exist_ok=True)
    common = ["-g", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-cp", search_path([classes, *classpath])]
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


def compiled_helper(name: str, classpath: Sequence[Path] = (), release: str = "-25") -> Path:
    """The classes of one of the files in `helpers`."""
    source = Path(__file__).with_name("helpers") / f"{name}.java"

    def make(scratch: Path) -> Path:
        compile_java([source], classpath, scratch / "classes", release)
        return scratch / "classes"

    return cached(f"build/{name}-{fingerprint([source])}", make)


def run_helper(name: str, classpath: Sequence[Path], *arguments: str | Path) -> None:
    """Runs one of the single-file programs in `helpers`."""
    java([compiled_helper(name, classpath), *classpath], name, *arguments)
