from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidconc.cli import options

_LOCATION = "A branch id, pkg.Class.method, File.java:LINE, an activity, or a call such as SmsManager.sendTextMessage."
_HEURISTICS = "Any of equivalent-anchors, connectors and increment-decrement; or none. By default, all."


def reach(
    target: options.Target,
    locations: Annotated[list[str] | None, Argument(metavar="[LOCATION]...", help=_LOCATION)] = None,
    missed_by: Annotated[
        list[Path] | None, Option(metavar="RUN", help="Aim at the branches that all these runs missed.")
    ] = None,
    kinds: Annotated[str, Option(metavar="LIST", help="The kinds of event, as for explore.")] = "all",
    heuristics: Annotated[str, Option(metavar="LIST", help=_HEURISTICS, show_default=False)] = "all",
    relearn: Annotated[bool, Option("--relearn", help="Do not reuse what earlier runs learnt of this app.")] = False,
    time: options.Time = None,
    events: options.Events = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    ray: options.Ray = None,
    no_minimize: options.NoMinimize = False,
    scope: options.Scope = None,
    config: options.ConfigFile = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Find events that run given places in the code; with none given, the branches that a brief exploration misses."""
    from droidconc.cli import pools, running
    from droidconc.explore.strategies import among, make_plan
    from droidconc.reach import command
    from droidconc.reach.search import HEURISTICS
    from droidconc.results.run import Run

    chosen = among("--heuristics", heuristics.split(","), HEURISTICS, all=HEURISTICS, none=())
    plan = make_plan(kinds=kinds.split(","))
    budget = running.make_budget(time, events)
    with pools.open_lanes(target, scope, config, seed, jobs, ray) as app:
        request = command.make_request(app, locations or (), missed_by or ())
        run = Run(app, "reach", budget, out, shortens=not no_minimize)
        summary = running.watch(run, lambda: command.reach(run, request, plan.kinds, chosen, fresh=relearn))
    missed = not all(each["reached"] for each in summary["targets"])
    running.conclude(run, summary, target, as_json=as_json, goal_missed=missed)
