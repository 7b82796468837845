"""The user's configuration file. docs/configuration.md describes it."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from droidconc.compiler.summaries import KINDS
from droidconc.errors import InputError, closest, did_you_mean
from droidconc.results.files import read_bytes
from droidconc.results.trace import Trace, load_trace
from droidconc.steering.rules import Config, Steering
from droidconc.steering.secrets import PLACEHOLDER, PREFIX, SHORTEST, field_secret, names_in

MAX_BYTES = 1 << 20
_KEYS = ("setup", "deny", "restarts", "screenshots", "irrelevant", "fields", "avoid", "summaries")


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config(steering=Steering(secrets=_from_environment([])))
    try:
        content = _table(tomllib.loads(read_bytes(path, MAX_BYTES).decode("utf-8-sig")), "the file", _KEYS)
        kinds = _table(content.get("summaries", {}), "[summaries]", KINDS)
        return Config(
            {kind: _names(kinds, kind) for kind in kinds}, _names(content, "irrelevant"), _steering(content, path)
        )
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error


def _steering(content: dict[str, Any], path: Path) -> Steering:
    avoid = _table(content.get("avoid", {}), "[avoid]", ["widgets", "activities"])
    fields = {name: _values(name, given) for name, given in _table(content.get("fields", {}), "[fields]").items()}
    setup = _setup(content.get("setup"), path.parent)
    typed = [name for values in fields.values() for value in values for name in PLACEHOLDER.findall(value)]
    secrets = _from_environment([*typed, *(name for event in setup.events for name in names_in(event))])
    for rule, values in fields.items():
        for index, value in enumerate(values):
            if secrets.setdefault(field_secret(rule, index), value) != value:
                raise ValueError(f"the field {rule!r} and another differ only in punctuation; name one by its id")
    return Steering(
        str(path),
        setup.events,
        setup.package,
        fields,
        _names(avoid, "widgets"),
        _names(avoid, "activities"),
        _names(content, "deny"),
        _switch(content, "restarts"),
        _switch(content, "screenshots"),
        secrets,
    )


def _setup(name: object, folder: Path) -> Trace:
    if name is None:
        return Trace("", ())
    if not isinstance(name, str):
        raise ValueError('setup must name a trace, such as "login.json"')
    return load_trace(folder / os.path.expanduser(name.strip()))  # noqa: PTH111 (pathlib's raises for an unknown user)


def _from_environment(names: Iterable[str]) -> dict[str, str]:
    secrets = {name: os.environ.get(name, "") for name in names}
    for name, value in secrets.items():
        if not value:
            raise ValueError(f"it needs the environment variable {name}, which is not set")
        if len(value) < SHORTEST:
            raise ValueError(f"{name} has fewer than {SHORTEST} characters, so it cannot be told from other text")
    return secrets | {name: value for name, value in os.environ.items() if name.startswith(PREFIX) and value}


def _table(value: object, what: str, known: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a table")
    for key, member in value.items():
        # TOML gives a key to the table above it, so a setting at the end of the file would be taken for a field.
        is_setting = key in _KEYS if known else key in ("deny", "irrelevant", "restarts", "screenshots")
        if known is not _KEYS and (is_setting or (key == "setup" and re.search(r"\.json$", str(member)))):
            raise ValueError(f"{key} is inside {what}; move it to the top of the file")
        if known and key not in known:
            hint = did_you_mean(closest(key, known)) or f"; it takes {', '.join(known)}"
            raise ValueError(f"{what} has the unknown key {key!r}{hint}")
    return value


def _names(table: Mapping[str, object], key: str) -> list[str]:
    value = table.get(key, [])
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) and name.strip() for name in names):
        raise ValueError(f'{key} must be a list of names, such as ["one", "another"]')
    return [name.strip() for name in names]


def _values(name: str, given: object) -> list[str]:
    """A fraction is refused, since TOML would make 1.50 into 1.5."""
    values = given if isinstance(given, list) else [given]
    if not values or not all(type(value) in (str, int) for value in values):
        raise ValueError(f"the value of the field {name!r} must be text in quotes, or a list of such")
    for value in map(str, values):
        if re.search(r"\$\{.*\}", PLACEHOLDER.sub("", value)):
            raise ValueError(f"in the field {name!r}, ${{…}} must hold a name of letters, digits and underscores")
    return [str(value) for value in values]


def _switch(table: Mapping[str, object], key: str) -> bool:
    if not isinstance(value := table.get(key, True), bool):
        raise ValueError(f"{key} must be true or false, without quotes")
    return value
