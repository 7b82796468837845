"""Why a target was not reached."""

from collections.abc import Callable
from typing import NamedTuple

from droidconc.reach.flow import Flow
from droidconc.reach.model import Model
from droidconc.reach.pursuit import Pursuit
from droidconc.reach.screens import activity_of
from droidconc.reach.summary import arm_id

NO_HANDLER, UNSATISFIABLE, UNMODELLED, BUDGET = "no handler", "unsatisfiable", "unmodelled", "budget"
_NAMES_SHOWN = 3


class Reason(NamedTuple):
    kind: str
    detail: str


class Explainer:
    def __init__(self, model: Model, flow: Flow, pursuit_of: Callable[[str], Pursuit | None], *, ran_out: bool) -> None:
        self._model = model
        self._flow = flow
        self._pursuit_of = pursuit_of
        self._ran_out = ran_out
        self._ran = {*model.passing, *model.launch}
        offered = {(activity_of(state), action) for state, actions in model.actions.items() for action in actions}
        self._untried = len(offered - {(activity_of(state), action) for state, action in model.handlers})
        self._decided = {arm_id(each.site, "") for summary in model.summaries for each in summary.decisions}

    def explain(self, pursuit: Pursuit) -> Reason:
        kind, detail = self._find(pursuit)
        if self._ran_out and self._untried and kind == UNSATISFIABLE:
            return Reason(BUDGET, f"{detail}, but {self._untried:,} of the UI model's actions were still untried")
        return Reason(kind, detail)

    def _find(self, pursuit: Pursuit) -> Reason:
        target = pursuit.target
        if pursuit.searches or pursuit.unmodelled:
            return _of_search(pursuit)
        if self._is_met(target.location):
            return self._of_arm(target.location)
        if target.points and all(self._flow.is_dead(method) for method, _ in target.points):
            return Reason(NO_HANDLER, f"nothing calls {target.points[0][0].ref.dotted}")
        outermost = target.location
        for lead, _ in self._flow.leads(target.points):
            if self._is_met(lead) and lead not in self._ran:
                kind, detail = self._of_arm(lead)
                return Reason(kind, f"it lies behind {lead}, and there {detail}")
            if lead in self._ran:
                break
            if "@" not in lead:
                outermost = lead
        if self._ran_out:
            return Reason(BUDGET, f"no event had run {outermost} when the budget ran out")
        return Reason(NO_HANDLER, f"no event that was found runs {outermost}")

    def _is_met(self, branch: str) -> bool:
        """Whether some path has come to its instruction."""
        site = branch.rpartition(":")[0]
        return any(f"{site}:{arm}" in self._ran for arm in self._flow.arms.get(site, ()))

    def _of_arm(self, branch: str) -> Reason:
        if (pursuit := self._pursuit_of(branch)) and pursuit.searches:
            return _of_search(pursuit)
        if branch in self._ran or f"{branch.rpartition(':')[0]}:" in self._decided:
            return Reason(BUDGET, "the search had not started when the budget ran out")
        return Reason(UNMODELLED, f"the branch depends on {self._flow.source_of(self._flow.point_of(branch))}")


def _of_search(pursuit: Pursuit) -> Reason:
    if pursuit.failed or pursuit.unmodelled:
        names = ", ".join(sorted(pursuit.unmodelled)[:_NAMES_SHOWN]) or "state that the framework or a library keeps"
        return Reason(UNMODELLED, f"the sequences that were solved for went astray; they depend on {names}")
    if pursuit.gave_up:
        return Reason(BUDGET, "the solver ran out of time")
    if pursuit.is_exhausted:
        return Reason(UNSATISFIABLE, f"no sequence of the known paths gives {pursuit.needs or 'its condition'}")
    return Reason(BUDGET, f"the search stopped after {pursuit.effort.iterations:,} iterations")
