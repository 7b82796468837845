from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidconc.cli import devices, options

_LOCATION = "A branch id, pkg.Class.method, File.java:LINE, an activity, or a call such as SmsManager.sendTextMessage."
_HEURISTICS = "Any of equivalent-anchors, connectors and increment-decrement; or none. By default, all."


def reach(
    target: options.Target,
    locations: Annotated[list[str] | None, Argument(metavar="[LOCATION]...", help=_LOCATION)] = None,
    missed_by: Annotated[
        list[Path] | None, Option(metavar="RUN", help="Aim at the branches that all these runs missed.")
    ] = None,
    kinds: Annotated[
        str | None, Option(metavar="LIST", help="The kinds of event, as for explore. By default, all.")
    ] = None,
    heuristics: Annotated[str | None, Option(metavar="LIST", help=_HEURISTICS)] = None,
    relearn: Annotated[bool, Option("--relearn", help="Do not reuse what earlier runs learnt of this app.")] = False,
    time: options.Time = None,
    events: options.Events = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    ray: options.Ray = None,
    no_minimize: options.NoMinimize = False,
    scope: options.Scope = None,
    mapping: options.MappingFile = None,
    config: options.ConfigFile = None,
    out: options.Out = None,
    resume: options.Resume = False,
    as_json: options.Json = False,
) -> None:
    """Find events that run given places in the code.

    With none given, it takes the branches that a brief exploration misses.
    """
    from droidconc import api
    from droidconc.cli import running

    result = api.reach(
        api.App(target, scope, config, devices.chosen, jobs, ray, mapping),
        locations or (),
        missed_by=missed_by or (),
        kinds=options.listed(kinds),
        heuristics=options.listed(heuristics),
        relearn=relearn,
        seconds=options.seconds_in(time),
        events=events,
        seed=seed,
        shorten=False if no_minimize else None,
        out=out,
        resume=resume,
        watch=running.watch,
    )
    running.conclude(result, as_json=as_json, goal_missed=not all(each.reached for each in result.targets))
