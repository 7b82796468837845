"""A run folder."""

import re
import time
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.results.files import read_json, write_json
from droidconc.results.trace import Trace, save_trace

SUMMARY = "summary.json"


class RunFolder:
    def __init__(self, path: Path | None, package: str) -> None:
        """Makes the folder, by default a new one under droidconc-runs. A run never writes over another."""
        self._saved: Counter[str] = Counter()
        try:
            self.path = _claim(path) if path else _new_folder(package)
        except OSError as error:
            raise InputError(f"cannot make the run folder {error.filename}: {error.strerror}") from error

    def add(self, trace: Trace) -> str:
        """Saves a trace, and gives its name relative to the folder."""
        group = "crashes" if trace.crash else "tests"
        self._saved[group] += 1
        name = f"{group}/{self._saved[group]}.json"
        save_trace(self.path / name, trace)
        return name

    def save_summary(self, summary: dict[str, Any]) -> None:
        write_json(self.path / SUMMARY, summary)


def traces_in(folder: Path) -> list[Path]:
    """A run's tests, then its crashes, in the order in which they were found."""
    if not (folder / SUMMARY).exists():
        raise InputError(f"{folder} is not a run folder: it has no {SUMMARY}")
    read_json(folder / SUMMARY)
    groups = (folder.glob(f"{group}/[!.]*.json") for group in ("tests", "crashes"))
    return [path for group in groups for path in sorted(group, key=lambda path: (len(path.name), path.name))]


def _claim(path: Path) -> Path:
    path.mkdir(parents=True, exist_ok=True)
    if any(path.iterdir()):
        raise InputError(f"{path} is not empty; give --out a new folder")
    return path


def _new_folder(package: str) -> Path:
    # The package name comes from the APK, so it must not be able to name another place.
    stem = re.sub(r"[^\w.]", "_", package)[:100] + time.strftime("-%Y%m%d-%H%M%S")
    for attempt in count(1):
        path = Path("droidconc-runs", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return path
