"""Algorithm 1 of the paper. With no prunings it is Classic."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

from droidconc.explore.choices import Choices
from droidconc.explore.executor import Executor
from droidconc.explore.path import Path
from droidconc.explore.pruning import PRUNINGS
from droidconc.explore.symex import symex
from droidconc.model.step import WORLD, label_of
from droidconc.runner.protocol import Runner
from droidconc.solver.solver import Solver


@dataclass
class Level:
    """What happened among the sequences of one length."""

    paths: int = 0  # The paper's |Δ|.
    kept: int = 0  # Its |Π|.
    ended: int = 0  # They crashed or left the app.
    pruned: Counter[str] = field(default_factory=Counter)
    solver_calls: int = 0


class Contest:
    def __init__(
        self, runner: Runner, choices: Choices, prunings: Sequence[str], observe: Callable[[Path], None]
    ) -> None:
        """`observe` is shown every run."""
        self._runner = runner
        self._choices = choices
        self._prunings = {name: make() for name, make in PRUNINGS.items() if name in prunings}
        self._observe = observe
        self._executor: Executor | None = None
        self.solver = Solver()
        self.levels: list[Level] = []
        self.ignored: Counter[str] = Counter()  # For each irrelevant write, the paths that made it.
        self.blocking: Counter[str] = Counter()  # For each other write, the paths that it kept from being read-only.

    @property
    def divergences(self) -> int:
        return self._executor.divergences if self._executor else 0

    def search(self, bound: int, each: Callable[[Callable[[Path], None], list[Path]], None] | None = None) -> None:
        """`each` extends the prefixes of one length at the same time, in lives of their own."""
        executor = self._executor = Executor(self._runner, skips_resets="read-only" in self._prunings)
        self._observe(executor.root)
        frontier = [] if executor.root.step.ends_run else [self._keep(executor.root)]

        def extend(prefix: Path) -> None:
            level = self.levels[-1]
            with executor.apart() if each else nullcontext(executor) as lane:
                for choice in self._choices(prefix.step):
                    for path, is_new in symex(lane, self.solver, prefix, choice):
                        if is_new and self._survives(path, level) and len(self.levels) < bound:
                            frontier.append(path)
                        self._observe(path)
                    level.solver_calls = self.solver.calls - sum(earlier.solver_calls for earlier in self.levels[:-1])

        while frontier and len(self.levels) < bound:
            self.levels.append(Level())
            prefixes, frontier = frontier, []
            (each or _in_turn)(extend, prefixes)

    def _survives(self, path: Path, level: Level) -> bool:
        level.paths += 1
        self.ignored.update(path.step.ignored)
        if path.step.ends_run:
            level.ended += 1
            return False
        if reason := next((name for name, pruning in self._prunings.items() if pruning.drops(path)), None):
            level.pruned[reason] += 1
            return False
        self.blocking.update({*map(label_of, path.changed), *path.step.effects, *path.step.opaque} - {WORLD})
        level.kept += 1
        self._keep(path)
        return True

    def _keep(self, path: Path) -> Path:
        for pruning in self._prunings.values():
            pruning.keep(path)
        return path


def _in_turn(extend: Callable[[Path], None], prefixes: list[Path]) -> None:
    for prefix in prefixes:
        extend(prefix)
