"""The user's cache: what is slow to fetch or make, and safe to delete."""

import errno
import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from droidconc.errors import TargetError

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cache_folder() -> Path:
    """DROIDCONC_CACHE, or the platform's usual place. It may not exist yet."""
    return Path(os.environ.get("DROIDCONC_CACHE") or platformdirs.user_cache_dir("droidconc")).absolute()


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def cached(name: str, make: Callable[[Path], Path]) -> Path:
    """The file or folder at the relative path `name` in the cache, made first if it is missing.

    `make` gets an empty scratch folder and returns its product, which lies inside. An entry appears whole or not at
    all, however the run ends, and concurrent runs wait for the one that is making it.
    """
    entry, is_making = cache_folder() / name, False
    try:
        if entry.exists():
            return entry
        entry.parent.mkdir(parents=True, exist_ok=True)
        with entry.with_name(f".{entry.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not entry.exists():
                scratch = entry.with_name(f".{entry.name}.partial")
                shutil.rmtree(scratch, ignore_errors=True)  # A killed run leaves one behind.
                scratch.mkdir()
                is_making = True
                try:
                    make(scratch).rename(entry)
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        if is_making and error.errno not in _FULL:  # Such as a tool that is missing, or an input that cannot be read.
            raise
        raise TargetError(
            f"cannot write to the cache {cache_folder()}: {error.strerror}; DROIDCONC_CACHE chooses another folder"
        ) from error
    return entry
