"""The time to the first event of a large app: the first of the APKs, with the code of the others added to it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from droidconc.dex.apk import read_program
from droidconc.runner.budget import RESTART_COST
from scripts.bench.common import parser_for, print_head, print_row

METHODS = 100_000
# Runs the command line, and reports the moment at which the first event is fired.
_DRIVER = """
import json, resource, sys, time
from droidconc import cli
from droidconc.runner.app import AppRunner

def fire(*_):
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(json.dumps([time.monotonic(), time.process_time(), usage.ru_maxrss >> 10]), flush=True)
    sys.exit(0)

AppRunner.fire = fire
cli.main()
"""


def enlarge(apks: Sequence[Path], large: Path) -> int:
    """Gives the number of methods that have code."""
    shutil.copy(apks[0], large)
    others = iter(apks[1:])
    while True:
        program = read_program(large)
        count = sum(method.has_code for each in program.classes.values() for method in each.declared_methods)
        if count >= METHODS:
            return count
        apk = next(others, None) or sys.exit(f"these APKs have fewer than {METHODS:,} methods between them")
        with ZipFile(large, "a") as archive:
            for number, file in enumerate(read_program(apk).files, len(program.files) + 1):
                archive.writestr(f"classes{number}.dex", file.data)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--scope", action="append", default=[])
    arguments = parser.parse_args()
    apks = sorted(arguments.folder.glob("*.apk"), key=lambda apk: -apk.stat().st_size)
    apks.sort(key=lambda apk: not any(name in apk.name for name in arguments.names))
    with tempfile.TemporaryDirectory() as scratch:
        count = enlarge(apks, large := Path(scratch, "large.apk"))
        print(f"{count:,} methods, at a load of {os.getloadavg()[0]:.1f}")
        print_head("Run", "Seconds", "The controller's processor seconds", "Its megabytes")
        scope = [f"--scope={glob}" for glob in arguments.scope]
        for run in ("first", "second"):
            options = ["--events", str(2 * RESTART_COST), "--out", tempfile.mkdtemp(dir=scratch)]
            line = [sys.executable, "-c", _DRIVER, "explore", str(large), *options, *scope]
            started = time.monotonic()
            moment, processor, memory = json.loads(subprocess.check_output(line))
            print_row([run, f"{moment - started:.1f}", f"{processor:.1f}", memory])


if __name__ == "__main__":
    main()
