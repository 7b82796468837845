"""Strings that give away a well-known library after its classes have been renamed."""

import tomllib
from collections.abc import Set
from functools import cache
from importlib.resources import files


def library_of(strings: Set[str]) -> str | None:
    """The package of the library that some code comes from, if one of its strings tells."""
    return min((_table()[each] for each in strings if each in _table()), default=None)


@cache
def _table() -> dict[str, str]:
    libraries = tomllib.loads(files("droidconc.dex").joinpath("fingerprints.toml").read_text())
    return {string: package for package, strings in libraries.items() for string in strings}
