"""A run folder."""

import fcntl
import os
import re
import time
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.results.files import PARTIAL, read_json, write_bytes, write_json
from droidconc.results.result import Result, result_of
from droidconc.results.trace import Trace, save_trace

SUMMARY, REPORT, JUNIT = "summary.json", "report.html", "junit.xml"
RUNS = Path("droidconc-runs")
_GROUPS = ("tests", "crashes")


class RunFolder:
    def __init__(self, path: Path | None, package: str, *, resumes: bool = False) -> None:
        """Makes the folder, by default a new one under droidconc-runs. A run never writes over another."""
        self.path = path or new_folder(package)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            raise InputError(f"cannot make the run folder {error.filename}: {error.strerror}") from error
        try:
            self.earlier = self._claim(resumes)
        except BaseException:
            self.close()
            raise
        self._last = {group: max(map(_number, self.path.glob(f"{group}/*.json")), default=0) for group in _GROUPS}

    def add(self, trace: Trace) -> str:
        """Saves a trace, and gives its name relative to the folder."""
        group = "crashes" if trace.crash else "tests"
        self._last[group] += 1
        name = f"{group}/{self._last[group]}.json"
        save_trace(self.path / name, trace)
        return name

    def add_picture(self, data: bytes) -> str:
        name = f"pictures/{sha256(data).hexdigest()[:16]}.webp"
        if not (self.path / name).exists():
            write_bytes(self.path / name, data)
        return name

    def save_summary(self, summary: dict[str, Any]) -> None:
        write_json(self.path / SUMMARY, summary)

    def close(self) -> None:
        os.close(self._lock)

    def _claim(self, resumes: bool) -> Result | None:
        """Gives the run that is to be resumed. The kernel lifts the lock however this process ends."""
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing to {self.path}") from None
        if all(each.name == f".{SUMMARY}{PARTIAL}" for each in self.path.iterdir()):
            return None
        if resumes:
            return read_result(self.path)
        other = ", or add --resume" if (self.path / SUMMARY).exists() else ""
        raise InputError(f"{self.path} is not empty; give --out a new folder{other}")


def read_result(folder: Path) -> Result:
    if not os.path.isfile(folder / SUMMARY):  # noqa: PTH113 (pathlib's raises if it may not look)
        raise InputError(f"{folder} is not a run folder: it has no {SUMMARY}")
    return result_of(read_json(folder / SUMMARY), folder)


def traces_in(folder: Path) -> list[Path]:
    """A run's tests, then its crashes, in the order in which they were found."""
    result = read_result(folder)
    for name in (each.trace for each in (*result.crashes, *result.tests)):
        if not os.path.isfile(folder / name):  # noqa: PTH113 (as above)
            raise InputError(f"{folder} lacks {name}, which its {SUMMARY} lists")
    groups = (folder.glob(f"{group}/[!.]*.json") for group in _GROUPS)
    return [path for group in groups for path in sorted(group, key=lambda path: (len(path.name), path.name))]


def new_folder(package: str, suffix: str = "") -> Path:
    # The package name comes from the APK, so it must not be able to name another place.
    stem = re.sub(r"[^\w.]", "_", package, flags=re.ASCII)[:100] + time.strftime("-%Y%m%d-%H%M%S") + suffix
    for attempt in count(1):
        path = RUNS / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            path.mkdir(parents=True)
        except OSError as error:
            if isinstance(error, FileExistsError) and RUNS.is_dir():
                continue
            raise InputError(f"cannot make the run folder {path}: {error.strerror}") from error
        break
    return path


def _number(path: Path) -> int:
    return int(path.stem) if path.stem.isdecimal() else 0
