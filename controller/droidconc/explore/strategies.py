"""The `explore` command: a strategy's search, as a Run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from droidconc.errors import InputError
from droidconc.explore.auto import Auto, Planner
from droidconc.explore.choices import choices_among
from droidconc.explore.contest import Contest
from droidconc.explore.crawl import crawl
from droidconc.explore.monkey import MONKEY_KINDS, monkey
from droidconc.explore.path import Path
from droidconc.explore.pruning import PRUNINGS
from droidconc.explore.walk import Walk
from droidconc.model.event import PARAMETERS
from droidconc.results.run import Run, Summary

_EXHAUSTIVE = ("contest", "classic")
STRATEGIES = ("auto", *_EXHAUSTIVE, "crawl", "monkey")
# `views` acts before an event is run: views that pass a touch to the same handlers take one path between them.
PRUNING_NAMES = (*PRUNINGS, "views")
_DEFAULT_BOUND = 4


@dataclass(frozen=True)
class Plan:
    strategy: str
    kinds: Sequence[str]
    bound: int
    prunings: Sequence[str]

    @property
    def is_exhaustive(self) -> bool:
        return self.strategy in _EXHAUSTIVE


def make_plan(
    strategy: str | None = None,
    bound: int | None = None,
    prunings: Sequence[str] | None = None,
    kinds: Sequence[str] | None = None,
) -> Plan:
    """Checks the user's choices, and fills in the strategy's defaults."""
    is_bounded = bound is not None or prunings is not None
    default = "contest" if is_bounded else "auto"
    (strategy,) = among("--strategy", [default if strategy is None else strategy], STRATEGIES)
    if is_bounded and strategy not in _EXHAUSTIVE:
        raise InputError(f"-k and --prune belong to contest and classic; limit {strategy} with --events or --time")
    if prunings is None:
        prunings = ["none" if strategy == "classic" else "all"]
    prunings = among("--prune", prunings, PRUNING_NAMES, all=PRUNING_NAMES, none=())
    if strategy == "classic" and prunings:
        raise InputError("classic is the search with no pruning; use --strategy contest with --prune")
    if kinds is None:
        kinds = ["tap" if strategy in _EXHAUSTIVE else "all"]
    kinds = among("--kinds", kinds, list(PARAMETERS), all=list(PARAMETERS))
    if strategy == "monkey" and set(kinds).isdisjoint(MONKEY_KINDS):
        raise InputError(f"monkey makes none of these --kinds; it makes {', '.join(MONKEY_KINDS)}")
    return Plan(strategy, kinds, bound or _DEFAULT_BOUND, prunings)


def among(option: str, given: Sequence[str], known: Sequence[str], **groups: Sequence[str]) -> list[str]:
    names = [name.strip().lower() for name in given if name.strip()]
    for name in names or [""]:
        if name not in known and name not in groups:
            raise InputError(f"{option} takes {', '.join([*known, *groups])}; not {name!r}")
    return list(dict.fromkeys(member for name in names for member in groups.get(name, [name])))


def explore(run: Run, plan: Plan, planner: Callable[[Run, Walk], Planner] | None = None) -> Summary:
    """`planner` makes what `auto` turns to when it stalls."""
    choices = choices_among(plan.kinds, by_handlers="views" in plan.prunings, app=run.app)
    chances = [Random(run.app.seed + (lane << 32) + (run.resumed << 48)) for lane in range(run.app.lanes)]
    each = run.app.each

    def observe(path: Path) -> None:
        run.findings.propose(path.events, path.step)

    run.details = lambda: {"kinds": plan.kinds}
    if plan.strategy == "monkey":
        return run.perform(
            lambda: each(lambda chance: monkey(run.runner, plan.kinds, chance, run.findings.propose), chances)
        )
    if plan.strategy == "crawl":
        return run.perform(
            lambda: each(lambda chance: crawl(Walk(run.runner, choices, "off", observe), chance), chances)
        )
    if plan.strategy == "auto":
        auto = Auto(run.runner, choices, run.app.scope.branches, chances[0], observe)
        run.details = lambda: {
            "kinds": plan.kinds,
            "solver_calls": auto.solver.calls + (run.earlier.summary.get("solver_calls", 0) if run.earlier else 0),
            "shadowed": auto.walk.mode != "off",
        }
        auto.planner = planner(run, auto.walk) if planner else None
        return run.perform(lambda: each(Auto.search, [auto, *map(auto.twin, chances[1:])]))
    run.start_over()
    contest = Contest(run.runner, choices, plan.prunings, observe)
    run.details = lambda: _details(contest, plan)
    return run.perform(lambda: contest.search(plan.bound, each if run.app.lanes > 1 else None))


def _details(contest: Contest, plan: Plan) -> Summary:
    return {
        "k": plan.bound,
        "kinds": plan.kinds,
        "prune": plan.prunings,
        "paths": [level.paths for level in contest.levels],
        "levels": [{**vars(level), "pruned": dict(level.pruned)} for level in contest.levels],
        "divergences": contest.divergences,
        "solver_calls": contest.solver.calls,
        "solver_timeouts": contest.solver.timeouts,
        "writes": {"ignored": dict(contest.ignored.most_common()), "blocking": dict(contest.blocking.most_common())},
    }
