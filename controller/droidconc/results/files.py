"""The JSON files of a run, each of which carries the version of its format."""

import json
from pathlib import Path
from typing import Any

from droidconc.errors import InputError

FORMAT = 1
MAX_BYTES = 256 << 20


def write_json(path: Path, content: dict[str, Any], *, indent: int | None = 2) -> None:
    """The file appears whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(json.dumps({"format": FORMAT, **content}, indent=indent) + "\n")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB")
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise InputError(f'{path} is not a file of droidconc: it has no "format" number')
    if content["format"] > FORMAT:
        raise InputError(f"{path} has format {content['format']}, and this droidconc reads up to {FORMAT}; upgrade it")
    return content
