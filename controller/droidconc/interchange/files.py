"""Reads the text of another tool's file, whatever a shell or an editor has done to it."""

import codecs
import json
from pathlib import Path
from typing import Any

from droidconc.results.files import read_bytes


def read_text(path: Path) -> str:
    data = read_bytes(path)
    # PowerShell's `>` writes UTF-16.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def lines_of(text: str) -> list[str]:
    """Numbered as an editor does. An old adb ends a line with two carriage returns."""
    return [line.strip(" \t\r") for line in text.split("\n" if "\n" in text else "\r")]


def read_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path))
    except ValueError, RecursionError:
        content = None
    if not isinstance(content, dict):
        raise ValueError("it is not a JSON object")
    return content
