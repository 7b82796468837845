"""The `explore` command: a strategy's search, as a Run."""

from collections.abc import Sequence
from dataclasses import dataclass

from droidconc.errors import InputError
from droidconc.explore.choices import choices_among
from droidconc.explore.contest import Contest
from droidconc.explore.pruning import PRUNINGS
from droidconc.model.event import PARAMETERS
from droidconc.results.run import Run, Summary

STRATEGIES = ("contest", "classic")
# `views` acts before an event is run: views that pass a touch to the same handlers take one path between them.
PRUNING_NAMES = (*PRUNINGS, "views")


@dataclass(frozen=True)
class Plan:
    strategy: str
    bound: int
    prunings: Sequence[str]
    kinds: Sequence[str]


def make_plan(strategy: str, bound: int, prunings: Sequence[str] | None, kinds: Sequence[str] | None) -> Plan:
    """Checks the user's choices, and fills in the strategy's defaults."""
    (strategy,) = _among("--strategy", [strategy], STRATEGIES)
    if prunings is None:
        prunings = PRUNING_NAMES if strategy == "contest" else ["none"]
    prunings = _among("--prune", prunings, PRUNING_NAMES, all=PRUNING_NAMES, none=())
    if strategy == "classic" and prunings:
        raise InputError("classic is the search with no pruning; use --strategy contest with --prune")
    kinds = _among("--kinds", ["tap"] if kinds is None else kinds, list(PARAMETERS), all=list(PARAMETERS))
    return Plan(strategy, bound, prunings, kinds)


def _among(option: str, given: Sequence[str], known: Sequence[str], **groups: Sequence[str]) -> list[str]:
    names = [name.strip().lower() for name in given if name.strip()]
    for name in names or [""]:
        if name not in known and name not in groups:
            raise InputError(f"{option} takes {', '.join([*known, *groups])}; not {name!r}")
    return list(dict.fromkeys(member for name in names for member in groups.get(name, [name])))


def explore(run: Run, plan: Plan) -> Summary:
    choices = choices_among(plan.kinds, by_handlers="views" in plan.prunings)
    contest = Contest(run.runner, choices, plan.prunings, lambda path: run.findings.propose(path.events, path.step))
    run.details = lambda: {
        "k": plan.bound,
        "kinds": plan.kinds,
        "prune": plan.prunings,
        "paths": [level.paths for level in contest.levels],
        "levels": [{**vars(level), "pruned": dict(level.pruned)} for level in contest.levels],
        "divergences": contest.divergences,
        "solver_timeouts": contest.solver.timeouts,
        "writes": {"ignored": dict(contest.ignored.most_common()), "blocking": dict(contest.blocking.most_common())},
    }
    return run.perform(lambda: contest.search(plan.bound))
