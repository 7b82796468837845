"""What library methods do to the state, and which writes do not matter (Contest, section 5.1)."""

import fnmatch
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files

from droidconc.dex.names import name_of

# From the least effect to the most. docs/configuration.md explains each.
KINDS = ("pure", "makes", "reads", "local", "sets", "widget", "observed", "writes", "everything")
IGNORED = "ignored"


def _pattern(globs: Iterable[str]) -> re.Pattern[str]:
    """Brackets are literal, since names of arrays hold them."""
    return re.compile("|".join(fnmatch.translate(glob.replace("[", "[[]")) for glob in globs) or "(?!)")


def _expand(table: Mapping[str, str]) -> list[str]:
    return [f"{owner}.{name}" for owners, names in table.items() for owner in owners.split() for name in names.split()]


class Summaries:
    def __init__(self, kinds: Mapping[str, Sequence[str]] | None = None, irrelevant: Sequence[str] = ()) -> None:
        """The user's globs, over dotted names, come before the built-in ones."""
        built_in = tomllib.loads(files(__package__).joinpath("summaries.toml").read_text())
        own: Mapping[str, Sequence[str]] = {IGNORED: irrelevant, **(kinds or {})}
        tables: list[Mapping[str, Sequence[str]]] = [own, {kind: _expand(table) for kind, table in built_in.items()}]
        self._rules = [(kind, globs) for table in tables for kind, globs in table.items() if globs]
        self._own_rules = sum(map(bool, own.values()))
        self._irrelevant = _pattern([*irrelevant, *tables[1][IGNORED]])
        self._matching = cache(self._rules_for)

    def is_irrelevant(self, label: str) -> bool:
        """`label` names a field as pkg.Class.field, or a part of the world outside such as timer:pkg.Class."""
        return self._irrelevant.match(label) is not None

    def classify(self, lineage: Sequence[str], name: str) -> tuple[str, str]:
        """The kind of a method of the class whose supertypes are `lineage`, and the name that it is known by."""
        found = [
            (rank, position, kind, owner)
            for position, owner in enumerate(map(name_of, lineage))
            for rank, kind, names in self._matching(owner)
            if names.match(name)
        ]
        if not found:
            return "writes", f"{name_of(lineage[0])}.{name}"
        *_, kind, owner = min(found)
        return kind, f"{owner}.{name}"

    def _rules_for(self, owner: str) -> list[tuple[int, str, re.Pattern[str]]]:
        rules = []
        for rank, (kind, globs) in enumerate(self._rules):
            parts = [glob.rpartition(".") for glob in globs]
            parts += [(glob, "", "*") for glob in globs if rank < self._own_rules and glob.endswith("*")]  # A package.
            if names := [name for owners, _, name in parts if _covers(owners, owner)]:
                rules.append((rank, kind, _pattern(names)))
        return rules


def _covers(glob: str, owner: str) -> bool:
    return fnmatch.fnmatchcase(owner, glob) if "*" in glob else glob == owner
