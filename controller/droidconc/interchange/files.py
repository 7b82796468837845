"""Reads the text of another tool's file, whatever a shell or an editor has done to it."""

import codecs
import json
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.results.files import MAX_BYTES


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(min(path.stat().st_size or MAX_BYTES, MAX_BYTES) + 1)  # A pipe has no size.
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB")
    # PowerShell's `>` writes UTF-16.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def lines_of(text: str) -> list[str]:
    """Numbered as an editor does. An old adb ends a line with two carriage returns."""
    return [line.strip(" \t\r") for line in text.split("\n" if "\n" in text else "\r")]


def read_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise ValueError("it is not a JSON object")
    return content
