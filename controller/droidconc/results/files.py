"""The files of a run. Each JSON file carries the version of its format."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from droidconc.errors import InputError, WriteError

T = TypeVar("T")

FORMAT = 1
MAX_BYTES = 256 << 20
PARTIAL = ".partial"


def write_bytes(path: Path, data: bytes) -> None:
    """The file appears whole or not at all."""
    partial = path.with_name(f".{path.name}{PARTIAL}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        with partial.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise WriteError(f"cannot write {path}: {error.strerror}") from error


def write_json(path: Path, content: dict[str, Any], *, indent: int | None = 2) -> None:
    write_bytes(path, json.dumps({"format": FORMAT, **content}, indent=indent).encode() + b"\n")


def write_record(path: Path, record: object) -> None:
    """Writes a dataclass, which `read_optional` reads."""
    write_json(path, msgspec.to_builtins(record), indent=None)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size  # A pipe has none.
            data = stream.read((size or limit) + 1) if size <= limit else b""
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"cannot read {path}: that is no file's name") from error
    if max(size, len(data)) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MiB")
    return data


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise InputError(f'{path} is not a file of droidconc: it has no "format" number')
    if content["format"] > FORMAT:
        raise InputError(f"{path} has format {content['format']}, and this droidconc reads up to {FORMAT}; upgrade it")
    return content


def read_optional[T](path: Path, kind: type[T]) -> T:
    """An empty record if the file is missing, as it is when a run was killed early."""
    return typed(read_json(path), kind, path) if path.exists() else kind()


def typed[T](content: object, kind: type[T], path: Path) -> T:
    """Members that `kind` does not have are passed over."""
    try:
        return msgspec.convert(content, kind)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from error
