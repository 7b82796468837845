"""A traced event in words, for the full-screen view and for JSON lines alike."""

from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from droidconc.dex.names import MethodRef, descriptor_of
from droidconc.dex.program import Program
from droidconc.model.expr import Expr, Value
from droidconc.model.formula import formula, literal, object_name, place_name, short_name
from droidconc.model.step import SCREEN, WIDGETS, WORLD, Write, label_of
from droidconc.results.files import FORMAT
from droidconc.results.trace import event_to_json
from droidconc.trace.journal import Entry

_DIGESTS = {SCREEN: "the layout", WIDGETS: "what the widgets show", WORLD: "library state"}


class Constraint(NamedTuple):
    decision: int  # Its index in the Step.
    text: str
    site: str
    arm: str
    flippable: bool


class Change(NamedTuple):
    location: str
    old: str
    new: str
    formula: str  # What the new value was computed from, if from an input.


@lru_cache(maxsize=4096)
def method_name(reference: str) -> str:
    """Such as com.example.Main.onClick, for a method or a site in one."""
    return MethodRef.parse(reference).dotted


def site_name(site: str) -> str:
    return f"{place_name(method_name(site))}@{site.rpartition('@')[2].replace('!', ' ')}"


_formula = lru_cache(maxsize=4096)(formula)


def constraints(entry: Entry) -> list[Constraint]:
    """Each once, however often a loop came by it. A check that passed counts only if an input decides it."""
    found: dict[tuple[str, Expr], Constraint] = {}
    for index, (site, arm, condition) in enumerate(entry.step.decisions):
        flippable = entry.depends_on_input(condition)
        if (site, condition) not in found and (flippable or arm != "ok"):
            found[site, condition] = Constraint(index, _formula(condition), site, arm, flippable)
    return list(found.values())


def values_read(entry: Entry, condition: Expr) -> str:
    """Such as `amount = 5, deduction = 9`."""
    values = entry.step.values
    return ", ".join(sorted(f"{short_name(each)} = {literal(each.sort, values[each])}" for each in condition.variables))


def effect(entry: Entry) -> str:
    if entry.step.crash:
        return entry.step.crash.kind
    if not entry.step.activity:
        return "left app"
    return "read-only" if entry.is_read_only else "writes" if entry.step.writes else "unknown"


def matches(entry: Entry, glob: str) -> bool:
    """Whether the event, a handler, a method that branched or a written field has the glob in its name, in any case."""
    step = entry.step
    methods = {*step.entries, *(branch.partition("@")[0] for branch in step.branches)}
    names = [str(entry.cause), *map(method_name, methods), *map(label_of, step.writes)]
    return any(fnmatchcase(name.lower(), f"*{glob.lower()}*") for name in names)


class Describer:
    """Knows the app, and so the types of its fields."""

    def __init__(self, package: str, program: Program, total_branches: int) -> None:
        self.package = package
        self.total_branches = total_branches
        self._program = program
        self._type = lru_cache(maxsize=4096)(self._type_of)

    def changes(self, entry: Entry) -> tuple[list[Change], list[str]]:
        """The writes to fields and elements; and the names of all else that changed, which has no value to show."""
        fields, others = [], []
        for location, write in entry.step.writes.items():
            if kind := self._type(label_of(location)):
                fields.append(Change(location, _value(kind, write.old), _value(kind, write.new), _source(entry, write)))
            else:
                others.append(_DIGESTS.get(location) or place_name(location).removesuffix(".<state>"))
        return fields, list(dict.fromkeys(others))

    def to_json(self, entry: Entry) -> dict[str, Any]:
        step = entry.step
        fields, others = self.changes(entry)
        return {
            "format": FORMAT,
            "number": entry.number,
            "event": event_to_json(entry.event) if entry.event else {"kind": entry.cause},
            "activity": step.activity,
            "handlers": step.entries,
            "constraints": [
                {"text": each.text, "site": each.site, "arm": each.arm, "flippable": each.flippable}
                for each in constraints(entry)
            ],
            "writes": [change._asdict() for change in fields],
            "also_changed": others,
            "unseen": sorted(step.opaque),
            "read_only": entry.is_read_only,
            "crash": step.crash and {name: getattr(step.crash, name) for name in ("kind", "exception", "frame")},
            "branches": {"new": sorted(entry.new_branches), "covered": entry.covered, "total": self.total_branches},
        }

    def _type_of(self, label: str) -> str:
        """How the descriptor of a field, an element or a widget's value begins, or "" for any other location."""
        if label.startswith("["):
            return label[1] if label.endswith("]") else ""
        if label.startswith("widget."):
            return {"text": "L", "checked": "Z"}.get(label.rpartition(".")[2], "I")
        owner, _, name = label.rpartition(".")
        definition = self._program.classes.get(descriptor_of(owner))
        return next((field.type[0] for field in (definition.fields if definition else ()) if field.name == name), "")


def _value(kind: str, value: Value) -> str:
    if kind in "L[":
        return object_name(str(value))
    if kind == "C":
        return repr(chr(int(value) & 0xFFFF))
    return literal("Z", bool(value)) if kind == "Z" else literal(kind if kind in "FD" else "I", value)


def _source(entry: Entry, write: Write) -> str:
    return _formula(write.term) if write.term is not None and entry.depends_on_input(write.term) else ""
