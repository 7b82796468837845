"""Commands that run a DEX jar on a bare JVM through the translator, or on ART."""

import math
import os
import random
import struct
import subprocess

from droidconc.targets.sandbox import jars, jvm
from scripts.build import products

INTS = [0, 1, -1, 2, 3, 4, 5, 7, 31, 32, 63, 64, -100, 127, 128, 255, 1000, 32768, 65535, 2**31 - 1, -(2**31)]
LONGS = [0, 1, -1, 6, 5000, 2**31, -(2**31) - 1, 2**53 + 1, 2**63 - 1, -(2**63)]
REALS = [0.0, -0.0, 1.0, -1.5, 0.1, 3.5, 1e-45, 2.0**31, -(2.0**63), 3e38, math.inf, -math.inf, math.nan]


def edge_inputs(count):
    """Lines of inputs for the cases in fixtures/opcodes."""
    chance = random.Random(0)
    floats = [struct.unpack("i", struct.pack("f", real))[0] for real in REALS]
    doubles = [struct.unpack("q", struct.pack("d", real))[0] for real in [*REALS, 5e-324, 1.7e308]]
    kinds = (INTS, LONGS, floats, doubles)
    rows = [[0] * 8, [-(2**31), -1, -(2**63), -1, *floats[-2:], *doubles[-2:]]]
    rows += [[value for kind in kinds for value in chance.choices(kind, k=2)] for _ in range(count)]
    return [" ".join(map(str, row)) for row in rows]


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
