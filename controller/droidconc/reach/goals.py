"""Where the backward search starts: the paths within one handler that run the target."""

from collections.abc import Collection

from droidconc.model.expr import conjuncts
from droidconc.reach.model import Model
from droidconc.reach.search import Goal
from droidconc.reach.summary import Arms, Summary, arm_id
from droidconc.reach.terms import rewrite

_MAX_GOALS = 24


def goals_for(places: Collection[str], model: Model, arms: Arms) -> list[Goal]:
    """The paths through any of `places`. A known path that turns away at the last branch gives one too."""
    goals: list[Goal] = []
    for place in sorted(places):
        goals += (Goal(each, each.conditions_to(_depth(each, place))) for each in _best(model.passing.get(place, ())))
        site = place.rpartition(":")[0]
        others = {*arms.get(site, ["ok"])} - {place.rpartition(":")[2]}
        turning = (each for arm in sorted(others) for each in model.passing.get(f"{site}:{arm}", ()))
        for summary in _best([each for each in dict.fromkeys(turning) if place not in each.trail]):
            for flip in summary.flips(arms):
                if flip.branch == place:
                    turn = conjuncts(rewrite(flip.condition, {}))
                    goals.append(Goal(summary, (*summary.conditions_to(flip.depth), *turn)))
    return goals


def _best(summaries: Collection[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda each: (each.failures, not each.witness, len(each.decisions)))[:_MAX_GOALS]


def _depth(summary: Summary, place: str) -> int:
    """What the handler decides after the target does not matter."""
    depths = (depth for depth, (site, arm, _) in enumerate(summary.decisions, 1) if arm_id(site, arm) == place)
    return next(depths, len(summary.decisions))
