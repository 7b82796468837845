"""The few events of a long path that a decision in its last event depends on."""

from collections.abc import Iterable

from droidconc.explore.path import Path, indexed, position_of
from droidconc.model.expr import Expr
from droidconc.model.step import Step, label_of, location_of

_MOST_SETTERS = 10


def carriers(path: Path, variables: frozenset[Expr]) -> list[Path]:
    """The events that supplied the inputs `variables` or passed them on, and the last one."""
    first = min(map(position_of, variables))
    found = [path]
    each = path.parent
    while each is not None and len(each) >= first:
        supplied = {indexed(variable, len(each)) for variable in each.events[-1].inputs}
        terms = (slot.term for location in each.changed if (slot := each.store.get(location)) and slot.term)
        if supplied & variables or any(term.variables & variables for term in terms):
            found.append(each)
        each = each.parent
    return found[::-1]


def with_setters(path: Path, chosen: list[Path]) -> list[Path]:
    """Adds the events that last wrote what the chosen ones branched on, such as a tap on a check box."""
    found: list[Path] = []
    wanted: set[str] = set()
    for each in reversed(list(path.prefixes())):
        written = wanted.intersection(each.step.writes)
        if each in chosen or (written and len(found) < len(chosen) + _MOST_SETTERS):
            found.append(each)
            wanted -= written
            wanted |= _locations(each.step.writes[location].term for location in written) | _branched_on(each.step)
    return found[::-1]


def is_ticked_as(path: Path, setter: Path) -> bool:
    """Whether `setter` only ticked boxes that are already so after `path`, where a second tap would undo that."""
    writes = {location: write for location, write in setter.step.writes.items() if location.startswith("widget.")}
    if not writes or not all(label_of(box).endswith(".checked") and write.term for box, write in writes.items()):
        return False
    held = {box: each.step.writes[box].new for each in path.prefixes() for box in writes if box in each.step.writes}
    return all(held.get(box) == write.new for box, write in writes.items())


def _branched_on(step: Step) -> set[str]:
    return _locations(decision.condition for decision in step.decisions if "!" not in decision.site)


def _locations(terms: Iterable[Expr | None]) -> set[str]:
    return {location_of(variable) for term in terms if term for variable in term.variables} - {""}
