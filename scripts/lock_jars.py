"""Regenerates the lock files of the pinned jars: `python -m scripts.lock_jars`. Versions are chosen here."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from jgo.maven import MavenContext

from droidconc.cache import sha256_of
from droidconc.targets.sandbox import jars
from scripts import ROOT
from scripts.build import tools

# With their dependencies. Guava is named because dexlib2 and Robolectric ask for different versions.
SANDBOX = [
    "com.google.guava:guava:33.8.0-jre",
    "org.smali:dexlib2:2.5.2",
    "junit:junit:4.13.2",
    "org.apache.httpcomponents:httpclient:4.0.3",  # Old apps expect it of the platform.
    "org.robolectric:robolectric:4.19",
]
# Not on Maven Central, and not needed by the parts of Robolectric that the sandbox uses.
EXCLUDED_GROUPS = ["androidx.test", "androidx.test.espresso"]
FRAMEWORK = "org.robolectric:android-all-instrumented:15-robolectric-14663667-2-i7"

# Without their dependencies.
TOOLS = [
    "org.eclipse.jdt:ecj:3.47.0",
    "com.android.tools:r8:9.6.3",
    "com.android.tools.build:apksig:9.5.3",
    "org.apktool:apktool-lib:3.0.3",  # For the aapt2 binaries and the framework's resources.
    "org.smali:smali:2.5.2",
    "org.smali:util:2.5.2",  # This and the next two are what smali needs beyond the sandbox's jars.
    "org.antlr:antlr-runtime:3.5.2",
    "com.beust:jcommander:1.64",
    "org.robolectric:android-all:10-robolectric-5803371",  # For the ICU classes of the ART rig.
    "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.5.0",  # The rest are for fixtures in Kotlin.
    "org.jetbrains.kotlin:kotlin-stdlib:2.5.0",
    "org.jetbrains.kotlin:kotlin-build-tools-api:2.5.0",
    "org.jetbrains.kotlin:kotlin-reflect:1.6.10",
    "org.jetbrains.kotlin:kotlin-daemon-embeddable:2.5.0",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.0",
    "org.jetbrains:annotations:13.0",
]
# For the tests of the UI driver: the oldest and the newest Android that Robolectric offers.
FRAMEWORKS_LOCK = ROOT / "tests/frameworks.lock"
FRAMEWORKS = [
    "org.robolectric:android-all:7.0.0_r1-robolectric-r1",
    "org.robolectric:android-all:17-robolectric-16653203",
]


def with_dependencies(coordinates: Sequence[str], folder: Path) -> list[str]:
    context = MavenContext(repo_cache=folder, timeout=60)
    exclusions = [context.project(group, "*") for group in EXCLUDED_GROUPS]
    # The "!" keeps a root's own dependency management from overriding the versions that the others ask for.
    roots = [context.create_dependency(f"{coordinate}!", exclusions) for coordinate in coordinates]
    _, needed = context.resolver.resolve(roots)
    found = {f"{each.groupId}:{each.artifactId}:{each.version}" for each in needed if each.type == "jar"}
    return sorted(found | set(coordinates))


def write_lock(lock: Path, coordinates: Sequence[str], folder: Path) -> None:
    lines = ["# SHA-256, size and coordinate. Written by `python -m scripts.lock_jars`."]
    for coordinate in coordinates:
        jar = jars.download(coordinate, folder)
        lines.append(f"{sha256_of(jar)} {jar.stat().st_size:>9} {coordinate}")
    lock.write_text("\n".join(lines) + "\n")
    print(f"{lock}: {len(coordinates)} jars")


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_lock(jars.LOCK, [*with_dependencies(SANDBOX, folder), FRAMEWORK], folder)
        write_lock(tools.LOCK, TOOLS, folder)
        write_lock(FRAMEWORKS_LOCK, FRAMEWORKS, folder)


if __name__ == "__main__":
    main()
