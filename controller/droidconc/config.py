"""The user's configuration file. docs/configuration.md describes it."""

import difflib
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from droidconc.compiler.summaries import KINDS, Summaries
from droidconc.errors import InputError


@dataclass(frozen=True)
class Config:
    summaries: Summaries = field(default_factory=Summaries)


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    try:
        content = _table(tomllib.loads(path.read_text(encoding="utf-8-sig")), "the file", ["irrelevant", "summaries"])
        kinds = _table(content.get("summaries", {}), "[summaries]", KINDS)
        irrelevant = _names(content.get("irrelevant", []), "irrelevant")
        return Config(Summaries({kind: _names(globs, kind) for kind, globs in kinds.items()}, irrelevant))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _table(value: object, what: str, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a table")
    for key in value:
        if key not in known:
            near = difflib.get_close_matches(key.lower(), known, 1)
            hint = f"did you mean {near[0]}?" if near else f"it takes {', '.join(known)}"
            raise ValueError(f"{what} has the unknown key {key!r}; {hint}")
    return value


def _names(value: object, key: str) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f'{key} must be a list of names, such as ["com.example.Class.member"]')
    return [name.strip() for name in names]
