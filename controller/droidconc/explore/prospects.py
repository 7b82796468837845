"""How likely each action is to cover a new branch if it were fired now.

An action is tried for a reason: it is new, a forecast speaks for it, or something that it may read has changed. The
chance is learnt from how that reason has paid off for the action, for its family and for its role, each the prior of
the one before.
"""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from droidconc.explore.actions import Action, Family, handler_of, kin_of
from droidconc.explore.choices import Choice
from droidconc.explore.forecast import Forecast, Omen
from droidconc.explore.path import Path
from droidconc.explore.roles import PRIORS, role_of, ticked_by
from droidconc.model.event import ANYWHERE
from droidconc.model.step import LIBRARY, Step


class Motive(StrEnum):
    NEW = "it has not been tried"
    AWAITED = "it has not been tried, and a missed arm depends on its tick"
    UNFOLDING = "it has just shown what was never seen, as Next does in a wizard"
    SCREEN = "the screen holds something else"
    STORAGE = "storage has changed"
    AGAIN = "nothing is known to have changed"


Reason = Motive | Omen

_PRIORS: dict[Reason, float] = {
    Omen.NEW_ARM: 0.7,
    Omen.NEW_INPUT: 0.5,
    Omen.NEARER: 0.2,
    Omen.NEW_PATH: 0.2,
    Omen.FAILED_CHECK: 0.1,
    Motive.UNFOLDING: 1.5,  # Above all else, since another event would undo the progress.
    Motive.AWAITED: 0.9,  # Above a new arm, so that one press of a button takes in several ticks.
    Motive.SCREEN: 0.12,
    Motive.STORAGE: 0.1,
    Motive.AGAIN: 0.02,
}
_STORAGE = "storage"
_MOST_UNFOLDINGS = 12
_NEARING = 60  # The events spent on coming nearer to missed arms after which that is worth half as much.
# The gains from an event that covers no branch, but finds new things to try, or runs code that no sibling ran.
_NEW_KIN, _NEW_SIBLING, _NEW_BEHAVIOUR = 0.6, 0.1, 0.15
_NOVELTIES = 3  # After so many such gains in a row, those of a family count half, as in an endless tree of folders.
# The roles that often lead to another page, and so are worth something however little is left on their own.
_LEADING, _LEADS_ON = ("row", "scroll", "menu"), 0.7
_ECHO = 0.15  # What is left of the chance of an action that has been seen before under another title.


@dataclass
class _History:
    """Of one action."""

    fired: int = 0  # The time of the last firing.
    reads_library: bool = False
    contents: set[str] = field(default_factory=set)  # The digests of the screens on which it was fired.
    sites: set[str] = field(default_factory=set)  # The branches that it has run into which still lack an arm.
    unfoldings: int = 0
    acts: bool = False  # Whether it ever ran the app's code or changed anything.


class Prospects:
    def __init__(self, branches: Collection[str]) -> None:
        """`branches` are all the arms that there are."""
        self._missing = Counter(_site(branch) for branch in branches)
        self.covered: set[str] = set()
        self.ticks: dict[Action, list[str]] = {}  # The locations that each toggle should write.
        self._roles: dict[Action, str] = {}
        self._widths: dict[Action, int] = {}  # All that tells a key from a drawer's row, where neither has an id.
        self._met: set[Hashable] = set()
        self._echoes: set[Action] = set()
        self._behaviours: set[Hashable] = set()
        self._histories: dict[Action, _History] = {}
        self._tries: Counter[Hashable] = Counter()
        self._gains: dict[Hashable, float] = {}
        self._hits: Counter[str] = Counter()  # How many events have run into each site that lacks an arm.
        self._novelties: Counter[Family] = Counter()  # Since the family last covered a branch.
        self._wordings: set[int] = set()
        self._unfolding: Action | None = None
        self._stored = self._time = self._nearing = 0

    def is_open(self, site: str) -> bool:
        return self._missing[site] > 0

    def role(self, action: Action) -> str:
        return self._roles[action]

    def meet(self, offered: Mapping[Action, Choice], cause: Action | None, step: Step) -> float:
        """Takes in what is on offer after a Step, and gives what coming across it was worth."""
        behaviour = hash((cause and cause.family, step.branches, step.entries, step.activity))
        # The same code again probably shows the same screen with other data, such as the menu of another row.
        is_rerun = bool(step.entries) and behaviour in self._behaviours
        self._behaviours.add(behaviour)
        worth = _NEW_BEHAVIOUR if step.entries and not is_rerun and cause and self._is_choice(cause) else 0
        new = [action for action in offered if action not in self._roles]
        for action in new:
            self._roles[action] = role_of(offered[action].event, step.screen)
            if action.family.widget.endswith("#") and (handler := handler_of(offered[action].event, step.screen)):
                self._widths[action] = handler.bounds.right - handler.bounds.left >> 3
            if self._roles[action] == "toggle":
                self.ticks[action] = ticked_by(offered[action].event, step.screen)
            if is_rerun and (action.family, action.label) in self._met:
                self._echoes.add(action)
            elif self._is_choice(action) and not is_rerun:
                worth = max(worth, _NEW_SIBLING if kin_of(action) in self._met else _NEW_KIN)
        self._met.update(each for action in new for each in (kin_of(action), (action.family, action.label)))
        if cause and worth:
            worth /= 1 + self._novelties[cause.family] / _NOVELTIES
            self._novelties[cause.family] += 1
        return worth

    def reason(self, action: Action, content: str | None, forecast: Forecast | None) -> Reason:
        """`content` is the digest of the screen, if the action is on the current one."""
        history = self._histories.get(action)
        if history is None:
            return Motive.NEW
        if content is not None and action == self._unfolding:
            return Motive.UNFOLDING
        if forecast is not None:
            return forecast.omen
        is_local = content is not None and action.family.kind not in ANYWHERE
        if history.reads_library and is_local and content not in history.contents:
            return Motive.SCREEN
        return Motive.STORAGE if history.reads_library and self._stored > history.fired else Motive.AGAIN

    def chance(self, action: Action, reason: Reason, forecast: Forecast | None, wealth: float) -> float:
        """`wealth` says how much is left to find on the action's page, where 1 is the usual."""
        if forecast is not None and reason is Omen.NEARER:  # It has a budget of its own.
            return _PRIORS[reason] / (1 + forecast.repeats / 12) / (1 + self._nearing / _NEARING)
        if reason in (Motive.UNFOLDING, Motive.AWAITED):
            return _PRIORS[reason]
        prior = PRIORS[self._roles[action]] if reason is Motive.NEW else _PRIORS[reason]
        estimate = prior
        for depth, (level, weight) in enumerate(self._levels(reason, action)):
            estimate = (self._gains.get(level, 0) + weight * estimate) / (self._tries.get(level, 0) + weight)
            if not depth and reason is Motive.NEW:
                estimate *= max(wealth, _LEADS_ON) if self._roles[action] in _LEADING else wealth
        if reason is Motive.NEW:
            return (estimate + prior / 20) * (_ECHO if action in self._echoes else 1)
        if isinstance(reason, Omen):
            return estimate
        history = self._histories[action]
        # A site that many events have passed in the same way will probably go on so.
        hope = math.fsum(2 / (2 + self._hits[site]) for site in history.sites if self._missing[site])
        return estimate * (min(hope, 1.5) + (0.1 if history.acts else 0.005))

    def encourage(self) -> None:
        """A guess has led nearer to a missed arm, so the next is worth more."""
        self._nearing = max(0, self._nearing - _NEARING // 2)

    def cover(self, cause: Action | None, path: Path) -> frozenset[str]:
        """Takes in a launch's or an event's branches, and gives those that were new."""
        new = path.step.branches - self.covered
        self.covered |= new
        self._missing.subtract(map(_site, new))
        if cause and new:
            self._novelties.pop(cause.family, None)
        return new

    def learn(self, action: Action, path: Path, reason: Reason, gain: float) -> None:
        """`path` ends in the action's event. `gain`, which is 1 for a few branches, is what that was worth."""
        assert path.parent is not None
        step, content = path.step, path.parent.step.screen.content
        for level, _ in self._levels(reason, action):
            self._tries[level] += 1
            self._gains[level] = self._gains.get(level, 0) + gain
        self._time += 1
        self._nearing += reason is Omen.NEARER
        sites = {site for site in map(_site, step.branches) if self._missing[site]}
        self._hits.update(sites)
        history = self._histories.setdefault(action, _History())
        history.fired = self._time
        history.reads_library |= LIBRARY in step.reads or bool(step.opaque)
        history.contents.add(content)
        history.sites = {site for site in history.sites if self._missing[site]} | sites
        history.acts |= bool(step.entries or _STORAGE in step.writes)
        wording = step.screen.wording
        unfolds = wording not in self._wordings and history.unfoldings < _MOST_UNFOLDINGS
        self._wordings.add(wording)
        self._unfolding = action if unfolds and self._roles[action] in ("button", "row") else None
        history.unfoldings += unfolds
        if _STORAGE in step.writes:
            self._stored = self._time

    def _is_choice(self, action: Action) -> bool:
        return PRIORS[self._roles[action]] >= PRIORS["long"]

    def _levels(self, reason: Reason, action: Action) -> list[tuple[Hashable, int]]:
        """Each with the number of tries that its prior counts as."""
        namesakes = action.family.kind, action.family.widget, action.label  # In any activity.
        levels = (self._roles[action], 8), (namesakes, 4), ((kin_of(action), self._widths.get(action)), 2), (action, 1)
        return [((reason, level), weight) for level, weight in levels]


def _site(branch: str) -> str:
    return branch.rpartition(":")[0]
