"""Prunings. Each drops a path only if one that is kept, and no longer, can end in every state that it can."""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Protocol

from droidconc.explore.path import Path
from droidconc.model.expr import parts_of, substitute, var
from droidconc.model.step import LIBRARY, Step
from droidconc.solver.slicing import connected


class Pruning(Protocol):
    def drops(self, path: Path) -> bool: ...

    def keep(self, path: Path) -> None:
        """Is told of each path that will be extended, shorter ones first."""


class ReadOnly:
    """The paper's rprune: the last event changed nothing."""

    def drops(self, path: Path) -> bool:
        return path.is_read_only

    def keep(self, path: Path) -> None:
        pass


class Independence:
    """The paper's iprune (Appendix C): the path is a kept one with its last two independent parts swapped."""

    def __init__(self) -> None:
        self._kept: set[tuple[Hashable, ...]] = set()

    def drops(self, path: Path) -> bool:
        trace = _trace(path)
        steps = [prefix.step for prefix in path.prefixes()]
        return any(
            (*trace[:start], *trace[middle:], *trace[start:middle]) in self._kept
            and _independent(steps[start:middle], steps[middle:])
            for start, middle in combinations(range(len(trace)), 2)
        )

    def keep(self, path: Path) -> None:
        self._kept.add(_trace(path))


class Merge:
    """A kept path ends in the same symbolic state, whatever its inputs are called."""

    def __init__(self) -> None:
        self._states: set[Hashable] = set()

    def drops(self, path: Path) -> bool:
        return state_of(path) in self._states

    def keep(self, path: Path) -> None:
        self._states.add(state_of(path))


PRUNINGS: dict[str, type[Pruning]] = {"read-only": ReadOnly, "independence": Independence, "merge": Merge}


def _trace(path: Path) -> tuple[Hashable, ...]:
    return tuple((each.choice, each.step.decisions, each.step.branches, each.step.entries) for each in path.prefixes())


def _independent(first: Sequence[Step], second: Sequence[Step]) -> bool:
    def disturbs(writer: Step, other: Step) -> bool:
        return bool(writer.opaque) or any(
            location in other.reads or location in other.writes or (write.shared and LIBRARY in other.reads)
            for location, write in writer.writes.items()
        )

    return not any(disturbs(a, b) or disturbs(b, a) for a in first for b in second)


def state_of(path: Path) -> Hashable:
    """The store, and the constraints on the inputs that it still depends on."""
    terms = {location: slot.term for location, slot in sorted(path.store.items()) if slot.term}
    constraints = connected(path.condition, [variable for term in terms.values() for variable in term.variables])
    order = [part for part in parts_of([*terms.values(), *constraints]) if part.op == "var"]
    renamed = {variable: var(variable.sort, str(position)) for position, variable in enumerate(order)}
    store = frozenset(
        (location, substitute(slot.term, renamed) if slot.term else slot.value) for location, slot in path.store.items()
    )
    return store, frozenset(substitute(constraint, renamed) for constraint in constraints)
