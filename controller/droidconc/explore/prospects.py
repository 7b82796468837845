"""How likely each action is to cover a new branch if it were fired now.

An action is tried for a reason, such as that it is new or that something it reads has changed. The chance is learnt
from how that reason has paid off for the action, for its family and for its kind, each the prior of the one before.
"""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field

from droidconc.explore.actions import Action
from droidconc.explore.path import Path
from droidconc.model.step import LIBRARY, label_of

NEW, READS_CHANGED, SCREEN_CHANGED, STORAGE_CHANGED, AGAIN = range(5)
_PRIORS = (0.5, 0.3, 0.15, 0.1, 0.02)
_STORAGE = "storage"


@dataclass
class _History:
    """Of one action."""

    fired: int = 0  # The time of the last firing.
    reads: set[str] = field(default_factory=set)
    reads_library: bool = False
    contents: set[str] = field(default_factory=set)  # The digests of the screens on which it was fired.
    sites: set[str] = field(default_factory=set)  # The branches that it has run into which still lack an arm.
    acts: bool = False  # Whether it ever ran the app's code or changed anything.


class Prospects:
    def __init__(self, branches: Collection[str]) -> None:
        """`branches` are all the arms that there are."""
        self._missing = Counter(_site(branch) for branch in branches)
        self.covered: set[str] = set()
        self._histories: dict[Action, _History] = {}
        self._tries: Counter[Hashable] = Counter()
        self._gains: dict[Hashable, float] = {}
        self._changed: dict[str, int] = {}  # When each label last took a value.
        self._time = 0

    def chance(self, action: Action, content: str | None = None) -> float:
        """`content` is the digest of the screen, if the action is on the current one."""
        reason = self.reason(action, content)
        estimate = _PRIORS[reason]
        for level, weight in (((reason, action.family.kind), 6), ((reason, action.family), 2), ((reason, action), 1)):
            estimate = (self._gains.get(level, 0) + weight * estimate) / (self._tries[level] + weight)
        history = self._histories.get(action)
        if history is None:
            return estimate + _PRIORS[AGAIN]
        return estimate * (1 if history.sites else 0.3 if history.acts else 0.02)

    def reason(self, action: Action, content: str | None) -> int:
        history = self._histories.get(action)
        if history is None:
            return NEW
        if any(self._changed.get(label, 0) >= history.fired for label in history.reads):
            return READS_CHANGED
        if history.reads_library and content is not None and content not in history.contents:
            return SCREEN_CHANGED
        return STORAGE_CHANGED if history.reads_library and self._changed.get(_STORAGE, 0) > history.fired else AGAIN

    def cover(self, path: Path) -> int:
        """Takes in a launch's or an event's branches, and gives how many were new."""
        new = path.step.branches - self.covered
        self.covered |= new
        self._missing.subtract(map(_site, new))
        return len(new)

    def learn(self, action: Action, path: Path, gain: float) -> None:
        """`path` ends in the action's event. `gain`, from 0 to 1, is what that was worth."""
        assert path.parent is not None
        step, content = path.step, path.parent.step.screen.content
        reason = self.reason(action, content)
        for level in ((reason, action.family.kind), (reason, action.family), (reason, action)):
            self._tries[level] += 1
            self._gains[level] = self._gains.get(level, 0) + gain
        self._time += 1
        history = self._histories.setdefault(action, _History())
        history.fired = self._time
        history.reads.update(_steering(path, self._missing))
        history.reads_library |= LIBRARY in step.reads
        history.contents.add(content)
        history.sites = {site for site in (*history.sites, *map(_site, step.branches)) if self._missing[site] > 0}
        history.acts |= bool(step.entries or path.changed)
        self._changed.update((label_of(location), self._time) for location in path.changed)


def _site(branch: str) -> str:
    return branch.rpartition(":")[0]


def _steering(path: Path, missing: Counter[str]) -> set[str]:
    """The labels of the locations that decided a branch which still lacks an arm."""
    return {
        label_of(str(variable.value)[1:])
        for site, _, condition in path.step.decisions
        if missing[site] > 0
        for variable in condition.variables
    }
