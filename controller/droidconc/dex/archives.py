"""Reads ZIP archives, turning each way in which they fail into one line."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from droidconc.dex.manifest import Manifest, parse_manifest
from droidconc.errors import InputError

MANIFEST = "AndroidManifest.xml"
MEBIBYTE = 1 << 20
MAX_MANIFEST_BYTES = 16 * MEBIBYTE


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        if not zipfile.is_zipfile(path):
            raise InputError(f"{path} {_why_no_archive(path)}")
        with zipfile.ZipFile(path) as archive:
            yield archive
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{what} unpacks to {-(-size // MEBIBYTE):,} MiB, over the limit of {limit // MEBIBYTE:,} MiB")


def read_manifest(path: Path) -> Manifest:
    with open_archive(path) as archive:
        if MANIFEST not in archive.namelist():
            raise InputError(f"{path} is not an APK: the archive has no {MANIFEST}")
        check_size(f"the manifest of {path}", archive.getinfo(MANIFEST).file_size, MAX_MANIFEST_BYTES)
        try:
            return parse_manifest(archive.read(MANIFEST))
        except ValueError as error:
            raise InputError(f"{path} has a damaged {MANIFEST}: {error}") from error


def _why_no_archive(path: Path) -> str:
    with path.open("rb") as stream:
        start = stream.read(4)
    if start == b"PK\x03\x04":
        return "is cut short: its ZIP directory is missing"
    if start and path.suffix.lower() == ".apkm":
        return "is no ZIP archive, so it may be an old, encrypted .apkm; install it on a device and give its package"
    return "is not an APK: it is no ZIP archive"
