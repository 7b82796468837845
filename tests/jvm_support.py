"""Commands that run a DEX jar on a bare JVM through the translator, or on ART."""

import os
import subprocess

from droidconc.targets.sandbox import jars, jvm
from scripts.build import products


def hotspot_command(classes, *arguments):
    """`classes` is a folder from the `build_classes` fixture. The framework is left out."""
    classpath = os.pathsep.join(map(str, [classes, products.build("host"), *jars.classpath()[:-1]]))
    return [jvm.java(), *jvm.options(), "-cp", classpath, *arguments]


def art_command(art, jar, *arguments):
    return [art / "bin/art", jar, *arguments]


def output_lines(command, lines=()):
    text = "".join(f"{line}\n" for line in lines)
    result = subprocess.run(command, input=text, capture_output=True, text=True, timeout=180, check=False)
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stdout.splitlines()
