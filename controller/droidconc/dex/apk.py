"""Opens an app's package, or says in one line why it cannot be explored."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path

from droidconc.cache import sha256_of
from droidconc.dex.archives import MEBIBYTE, check_size, open_archive, read_manifest
from droidconc.dex.manifest import Manifest
from droidconc.dex.names import descriptor_of
from droidconc.dex.program import Program
from droidconc.dex.reader import DexFile
from droidconc.dex.splits import find_apks
from droidconc.errors import InputError

MAX_CODE_BYTES = 256 * MEBIBYTE


@dataclass(frozen=True)
class Apk:
    files: tuple[Path, ...]  # The base APK, then its splits.
    manifest: Manifest  # With the components of them all.
    program: Program

    @cached_property
    def sha256(self) -> str:
        """That of the file; with splits, a digest of them all."""
        first, *others = sorted(map(sha256_of, self.files))
        return hashlib.sha256("".join([first, *others]).encode()).hexdigest() if others else first


def open_apk(path: Path, splits: Sequence[Path] = ()) -> Apk:
    """`path` is anything that `find_apks` takes, or else the base APK of `splits`."""
    parts = {file: read_manifest(file) for file in (path, *splits)} if splits else find_apks(path)
    components = tuple(component for part in parts.values() for component in part.components)
    manifest = replace(next(iter(parts.values())), components=components)
    program = read_program(*parts, source=path)
    if manifest.launcher is None:
        raise InputError(f"{path} has no launcher activity, so there is no screen to start from")
    if descriptor_of(name := manifest.launcher.implementation) not in program.classes:
        if name.startswith("android."):
            raise InputError(f"{path} starts with {name}, so its screens are native code, which cannot be explored")
        raise InputError(
            f"{path} lacks the code of its activity {name}, so it is packed or a split is missing; "
            "give a build from before the packer ran, or a folder with all the splits"
        )
    return Apk(tuple(parts), manifest, program)


def read_program(*paths: Path, source: Path | None = None) -> Program:
    """The DEX files of some archives, in the order in which Android loads them. Messages name `source`."""
    files: list[DexFile] = []
    source = source or paths[0]
    size = 0
    for path in paths:
        with open_archive(path) as archive:
            numbered = (f"classes{number if number > 1 else ''}.dex" for number in count(1))
            names = list(takewhile(set(archive.namelist()).__contains__, numbered))
            size += sum(archive.getinfo(name).file_size for name in names)
            check_size(f"the code of {source}", size, MAX_CODE_BYTES)
            for name in names:
                try:
                    files.append(DexFile(archive.read(name), len(files)))
                except ValueError as error:
                    raise InputError(f"{source} has a damaged {name}: {error}") from error
    if not files:
        raise InputError(f"{source} has no classes.dex, so there is no code to explore")
    return Program(files)
