"""For an arm that depends on something unmodelled: comes to its branch again, with other rows and other text."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from droidconc.explore.values import vary
from droidconc.reach.goals import goals_for
from droidconc.reach.pursuit import Pursuer
from droidconc.reach.search import Effort
from droidconc.reach.sequences import Move
from droidconc.runner.budget import RESTART_COST

_FAMILIAR = 30  # A branch that has run this often, always the same way, is left alone.
_TRY = 4  # How many such runs a variation counts as.
_ITERATIONS = 60
_LONGEST = 40  # In events. A sequence that costs more is not worth a guess.
_CHANGE = 0.5  # The chance for each event that can vary.
_ENCORES = 10


class Variations:
    def __init__(self, pursuer: Pursuer, chance: Random) -> None:
        self._pursuer = pursuer
        self._recorder = pursuer.recorder
        self._chance = chance
        self._tries: Counter[str] = Counter()

    def work(self, missed: Iterable[str], allowance: int) -> None:
        """Spends about that many events on the arms' branches, first on those that have run least."""
        sites = dict.fromkeys(site for each in missed if (site := each.rpartition(":")[0]) in self._pursuer.arms)
        while allowance > 0:
            counts = {site: runs + _TRY * self._tries[site] for site in sites if (runs := self._runs(site))}
            site = min(counts, key=counts.__getitem__, default="")
            if not site or counts[site] > _FAMILIAR:
                return
            cost = self._attempt(site)
            self._tries[site] += 1 if cost else _FAMILIAR // _TRY // 2
            allowance -= max(cost, 1)

    def _runs(self, site: str) -> int:
        """In genuine lives. None count once every arm has been taken."""
        passing = self._recorder.model.passing
        arms = self._pursuer.arms[site]
        runs = [sum(each.runs for each in passing.get(f"{site}:{arm}", ()) if each.witness) for arm in arms]
        return 0 if all(runs) else sum(runs)

    def _attempt(self, site: str) -> int:
        """Gives what it cost."""
        pursuer, recorder = self._pursuer, self._recorder
        taken = [arm for each in pursuer.arms[site] if recorder.model.passing.get(arm := f"{site}:{each}")]
        goals = [goal for goal in goals_for(taken, recorder.model, pursuer.arms) if goal.summary.witness]
        candidate = next(pursuer.search(Effort(), recorder.present).candidates(goals, _ITERATIONS, pursuer.check), None)
        if candidate is None:
            return 0
        cost = len(candidate.moves) if recorder.is_at(candidate.prefix) else RESTART_COST + candidate.length
        if cost > RESTART_COST + _LONGEST:
            return 0
        pursuer.go_to(candidate.prefix)
        for move in candidate.moves:
            self._play(move)
        return cost + self._encore(site.rpartition("@")[0])

    def _encore(self, method: str) -> int:
        """Runs the method again, and again while that shows something new, as a wizard's pages do."""
        recorder, walk = self._recorder, self._pursuer.walk
        shown: set[str] = set()
        for count in range(_ENCORES):
            content = walk.path.step.screen.content
            paths = recorder.model.leaving[recorder.state]
            again = [each.action for each in paths if any(place.startswith(method) for place in each.trail)]
            if not (again := [each for each in again if each in recorder.offered]) or (count > 1 and content in shown):
                return count
            shown.add(content)
            recorder.perform(
                recorder.last.action if count and recorder.last.action in again else self._chance.choice(again), {}
            )
        return _ENCORES

    def _play(self, move: Move) -> None:
        """A page's rows may stand in for each other, unlike a dialog's items."""
        walk, offered = self._pursuer.walk, self._recorder.offered
        planned, family = offered.get(move.summary.action), move.summary.action.split(" ")[:2]
        alike = [each for each in offered.values() if [*each.family[1:]] == family and not each.window]
        options = [planned] if planned and (planned.window or planned.family.kind == "text") else alike
        if options and (planned is None or self._chance.random() < _CHANGE):
            action = self._chance.choice(options)
            walk.take(action, vary(walk.offered[action], self._chance))
        elif planned:
            self._recorder.perform(move.summary.action, move.parameters)
