"""What the benchmarks share."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# Some published benchmark builds carry a coverage harness, which is no part of the app.
SCOPE = ["!*.EmmaInstrument.*"]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="a folder of APKs")
    parser.add_argument("names", nargs="*", help="only the APKs whose names hold one of these")
    return parser


def apks_in(arguments: argparse.Namespace) -> list[Path]:
    found = sorted(arguments.folder.glob("*.apk"))
    chosen = [apk for apk in found if not arguments.names or any(name in apk.name for name in arguments.names)]
    return chosen or sys.exit(f"{arguments.folder} holds no such APK")


def droidconc(command: str, apk: Path, *options: object) -> dict[str, Any]:
    """Runs a command as a user would. Gives its summary, with the wall time as `wall`."""
    with tempfile.TemporaryDirectory() as out:
        scope = [word for glob in SCOPE for word in ("--scope", glob)]
        line = [sys.executable, "-m", "droidconc", command, apk, *scope, *options, "--json", "--out", out]
        started = time.monotonic()
        result = subprocess.run([str(word) for word in line], capture_output=True, text=True, check=False)
    if not result.stdout:
        sys.exit(f"{command} failed on {apk.name}: {result.stderr[-2000:]}")
    return {**json.loads(result.stdout), "wall": time.monotonic() - started}


def print_row(cells: Iterable[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(cells)
    print_row("---" for _ in cells)
