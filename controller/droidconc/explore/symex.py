"""The paper's symex: every feasible way in which one event can extend a path."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from droidconc.explore.choices import Choice
from droidconc.explore.executor import Executor
from droidconc.explore.path import Path
from droidconc.model.expr import Expr, negate
from droidconc.solver.solver import Solver

# A loop on a symbolic bound, or a symbolic index into a large array, has paths without end.
MAX_ITERATIONS = 32
MAX_ARMS = 128


@dataclass(eq=False)
class _Fork:
    """A decision in the tree of all the runs of one event."""

    witness: Path  # A run that came here.
    depth: int
    arms: dict[str, Expr] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return len(self.arms) >= (2 if self.arms.keys() & {"taken", "ok"} else MAX_ARMS)


def symex(executor: Executor, solver: Solver, prefix: Path, choice: Choice) -> Iterator[tuple[Path, bool]]:
    """Each run that it makes, and whether that is a new extension of `prefix` rather than a run that went astray."""
    forks: dict[tuple[object, ...], _Fork] = {}
    leaves: set[tuple[object, ...]] = set()
    pending: list[_Fork] = []

    def insert(path: Path) -> bool:
        if len(path) <= len(prefix):
            return False
        trail: tuple[object, ...] = ()
        visits: Counter[str] = Counter()
        for depth, (site, arm, condition) in enumerate(path.decisions):
            visits[site] += 1
            if (trail, site) not in forks:
                forks[trail, site] = _Fork(path, depth)
                if visits[site] <= MAX_ITERATIONS:
                    pending.append(forks[trail, site])
            forks[trail, site].arms.setdefault(arm, condition)
            trail = (forks[trail, site], arm)
        is_new = trail not in leaves
        leaves.add(trail)
        return is_new

    first = executor.run(prefix, choice, {})
    yield first, insert(first)
    while pending:
        fork = pending.pop()
        witness = fork.witness
        holding = witness.condition[: len(witness.condition) - len(witness.decisions) + fork.depth]
        while not fork.is_complete:
            model = solver.solve(holding, [negate(arm) for arm in fork.arms.values()], witness.inputs)
            if model is None:
                break
            known = len(fork.arms)
            path = executor.run(witness.parent or prefix, choice, {**witness.inputs, **model})
            yield path, insert(path)
            if len(fork.arms) == known:
                executor.divergences += 1
                break
