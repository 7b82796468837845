"""Compiles Kotlin, for the fixtures that show what its libraries do to an app."""

from collections.abc import Sequence
from pathlib import Path

from scripts.build.tools import java, search_path, tool

_LIBRARIES = ["kotlin-stdlib", "kotlinx-coroutines-core-jvm"]
_COMPILER = ["kotlin-compiler-embeddable", "kotlin-build-tools-api", "kotlin-reflect", "kotlin-daemon-embeddable"]


def compile_kotlin(sources: Sequence[Path], classpath: Sequence[Path], classes: Path) -> list[Path]:
    """Gives the jars that the app has to bundle."""
    libraries = [tool(name) for name in _LIBRARIES]
    java(
        [*map(tool, _COMPILER), *libraries, tool("annotations")],
        "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
        *("-no-stdlib", "-no-reflect", "-nowarn", "-jvm-target", "17"),
        *("-cp", search_path([*libraries, *classpath]), "-d", classes),
        *sources,
    )
    return libraries
