"""Opens an APK, or says in one line why it cannot be explored."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path

from droidconc.dex.manifest import Manifest, parse_manifest
from droidconc.dex.program import Program
from droidconc.dex.reader import DexFile
from droidconc.errors import InputError

MAX_CODE_BYTES = 1 << 30
_MANIFEST = "AndroidManifest.xml"


@dataclass(frozen=True)
class Apk:
    path: Path
    manifest: Manifest
    program: Program

    @cached_property
    def sha256(self) -> str:
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


def open_apk(path: Path, splits: Sequence[Path] = ()) -> Apk:
    with _archive(path) as archive:
        if _MANIFEST not in archive.namelist():
            raise InputError(f"{path} is not an APK: the archive has no {_MANIFEST}")
        try:
            manifest = parse_manifest(_read(archive, _MANIFEST))
        except ValueError as error:
            raise InputError(f"{path} has a damaged {_MANIFEST}: {error}") from error
    program = read_program(path, *splits)
    if manifest.launcher is None:
        raise InputError(f"{path} has no launcher activity, so there is no screen to start from")
    return Apk(path, manifest, program)


def read_program(*paths: Path) -> Program:
    """The DEX files of some archives, in the order in which Android loads them."""
    files: list[DexFile] = []
    for path in paths:
        with _archive(path) as archive:
            names = (f"classes{number if number > 1 else ''}.dex" for number in count(1))
            for name in takewhile(set(archive.namelist()).__contains__, names):
                try:
                    files.append(DexFile(_read(archive, name), len(files)))
                except ValueError as error:
                    raise InputError(f"{path} has a damaged {name}: {error}") from error
    if not files:
        raise InputError(f"{paths[0]} has no classes.dex, so there is no code to explore")
    return Program(files)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_CODE_BYTES:
        raise InputError(f"{name} in {archive.filename} unpacks to more than the limit of 1 GiB")
    return archive.read(name)


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        if not zipfile.is_zipfile(path):
            with path.open("rb") as stream:
                starts_well = stream.read(4) == b"PK\x03\x04"
            cause = (
                "is cut short: its ZIP directory is missing" if starts_well else "is not an APK: it is no ZIP archive"
            )
            raise InputError(f"{path} {cause}")
        with zipfile.ZipFile(path) as archive:
            yield archive
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
