"""Where the backward search starts: the paths within one handler that run the target."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from droidconc.model.expr import Expr, conjuncts, negate
from droidconc.reach.model import Model
from droidconc.reach.search import Goal
from droidconc.reach.summary import Arms, Summary, arm_id
from droidconc.reach.terms import rewrite
from droidconc.solver.slicing import connected

_MAX_GOALS = 24


def goals_for(places: Collection[str], model: Model, arms: Arms) -> list[Goal]:
    """The paths through any of `places`. A known path that turns away at the last branch gives one too."""
    return [goal for place in sorted(places) for goal in _relaxed(place, [*_goals_at(place, model, arms)], model)]


def _goals_at(place: str, model: Model, arms: Arms) -> Iterator[tuple[Goal, Expr | None]]:
    """Each with the condition of the branch itself, where that is symbolic."""
    for summary in _best(model.passing.get(place, ())):
        depth = _depth(summary, place)
        last = None if depth is None else rewrite(summary.decisions[depth].condition, {})
        yield Goal(summary, summary.conditions if depth is None else summary.conditions_to(depth + 1)), last
    site, _, arm = place.rpartition(":")
    others = sorted({*arms.get(site, ["ok"])} - {arm})
    turning = dict.fromkeys(each for other in others for each in model.passing.get(f"{site}:{other}", ()))
    for summary in _best([each for each in turning if place not in each.trail]):
        for flip in summary.flips(arms):
            if flip.branch == place:
                last = rewrite(flip.condition, {})
                yield Goal(summary, (*summary.conditions_to(flip.depth), *conjuncts(last))), last


def _relaxed(place: str, found: Sequence[tuple[Goal, Expr | None]], model: Model) -> Iterator[Goal]:
    """Each goal, after one with only the conditions that seem to matter. If that fails, its run is a new rival."""
    held: dict[tuple[str, Expr | None], set[Expr]] = defaultdict(set)
    for (summary, conditions), last in found:
        held[summary.action, last].update(conditions)
    for goal, last in found:
        # A condition is probably beside the point if another path comes to the same test with its opposite.
        kept = [each for each in goal.conditions if negate(each) not in held[goal.summary.action, last]]
        handler = model.handlers[goal.summary.source, goal.summary.action]
        rivals = [frozenset(each.conditions) for each in handler if place not in each.trail]
        telling = _telling(kept, [*conjuncts(last)] if last else [], rivals)
        needed = tuple(connected(kept, (variable for each in telling for variable in each.variables)))
        if needed != goal.conditions:
            yield Goal(goal.summary, needed)
        yield goal


def _telling(conditions: Sequence[Expr], chosen: list[Expr], rivals: Sequence[frozenset[Expr]]) -> list[Expr]:
    """`chosen`, and as few more of the conditions as rule out all the rivals that can be ruled out."""
    while rivals := [rival for rival in rivals if rival.isdisjoint(map(negate, chosen))]:
        scores = {each: sum(negate(each) in rival for rival in rivals) for each in conditions}
        if not any(scores.values()):
            break
        chosen.append(max(scores, key=scores.__getitem__))
    return chosen


def _best(summaries: Collection[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda each: (each.failures, not each.witness, len(each.decisions)))[:_MAX_GOALS]


def _depth(summary: Summary, place: str) -> int | None:
    """That of the decision for the arm. What the handler decides afterwards does not matter."""
    return next((depth for depth, (site, arm, _) in enumerate(summary.decisions) if arm_id(site, arm) == place), None)
