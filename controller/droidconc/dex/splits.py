"""Finds the APKs of one app in what the user has: an APK, a folder of splits, or an .apks, .xapk or .apkm file."""

import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePath
from zipfile import ZipFile

from droidconc.cache import cached, sha256_of
from droidconc.dex.archives import MANIFEST, MEBIBYTE, check_size, open_archive, read_manifest
from droidconc.dex.manifest import Manifest
from droidconc.errors import InputError

MAX_APKS = 1000
MAX_SET_BYTES = 4096 * MEBIBYTE
# bundletool also writes whole APKs for old devices, and instant apps. They repeat what these folders hold.
_SPLIT_FOLDERS = ("splits", "asset-slices")


def find_apks(path: Path) -> dict[Path, Manifest]:
    """The base APK, then its splits by name."""
    if path.is_dir():
        found = (file for folder in (".", *_SPLIT_FOLDERS) for file in (path / folder).glob("*"))
        names = _chosen(path, (str(file.relative_to(path)) for file in found))
        return _one_app(path, {name: path / name for name in names})
    with open_archive(path) as archive:
        if "BundleConfig.pb" in archive.namelist():
            raise InputError(
                f"{path} is an app bundle, which Android cannot install; make an APK set of it with "
                "`bundletool build-apks --bundle=APP.aab --output=APP.apks`, and give that"
            )
        if MANIFEST in archive.namelist() or not any(map(_is_apk, archive.namelist())):
            return _one_app(path, {path.name: path})
        names = _chosen(path, archive.namelist())
        check_size(str(path), sum(archive.getinfo(name).file_size for name in names), MAX_SET_BYTES)
        folder = cached(f"apks/{sha256_of(path)}", partial(_unpack, archive, names))
    files = {name: folder / f"{number}.apk" for number, name in enumerate(names)}
    try:
        return _one_app(path, files)
    except InputError as error:
        message = str(error)
        for name, file in files.items():
            message = message.replace(str(file), f"{name} in {path}")
        raise InputError(message) from error


def _is_apk(name: str) -> bool:
    """macOS adds a hidden file beside each one that it copies."""
    return name.lower().endswith(".apk") and not PurePath(name).name.startswith(".")


def _chosen(source: Path, names: Iterable[str]) -> list[str]:
    apks = sorted({*filter(_is_apk, names)})
    if not apks:
        raise InputError(f"{source} is a folder with no APK in it")
    apks = [name for name in apks if PurePath(name).parent.name in _SPLIT_FOLDERS] or apks
    if len(apks) > MAX_APKS:
        raise InputError(f"{source} holds {len(apks):,} APKs, over the limit of {MAX_APKS:,}")
    return apks


def _unpack(archive: ZipFile, names: list[str], scratch: Path) -> Path:
    """The files are numbered, since a name in an archive can lead anywhere."""
    (folder := scratch / "apks").mkdir()
    for number, name in enumerate(names):
        with archive.open(name) as source, (folder / f"{number}.apk").open("wb") as target:
            shutil.copyfileobj(source, target)
    return folder


def _one_app(source: Path, files: dict[str, Path]) -> dict[Path, Manifest]:
    """A split may be there several times, for different versions of Android. The first suits all of them."""
    splits: dict[str, tuple[str, Manifest]] = {}
    for name, file in files.items():
        manifest = read_manifest(file)
        first_name, first = next(iter(splits.values()), (name, manifest))
        if (manifest.package, manifest.version) != (first.package, first.version):
            what = "apps" if manifest.package != first.package else "versions"
            raise InputError(f"{source} holds different {what}, {first_name} and {name}; give the files of one")
        splits.setdefault(manifest.split, (name, manifest))
    if "" not in splits:
        raise InputError(f"{source} is only a part of an app; give a folder that holds its base APK and its splits")
    if len(splits) == 1 and splits[""][1].needs_splits:
        raise InputError(f"{source} cannot run without its splits; give a folder that holds them all with the base APK")
    return {files[name]: manifest for _, (name, manifest) in sorted(splits.items())}
