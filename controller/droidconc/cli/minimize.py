from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidconc.cli import devices, options
from droidconc.errors import InputError

_SCHEDULER = "adaptive (the default), or ND3MIN with greedy, round-robin, heuristic or mdp."


def minimize(
    target: options.Target,
    source: Annotated[Path, Argument(metavar="TRACE", help=options.TRACE, show_default=False)],
    crash: Annotated[
        bool, Option("--crash", help="The goal is the crash that the trace ends in (the default).")
    ] = False,
    activity: Annotated[str | None, Option(metavar="NAME", help="The goal is to open this activity.")] = None,
    branch: Annotated[str | None, Option(metavar="ID", help="The goal is to take this branch.")] = None,
    scheduler: Annotated[str, Option(metavar="NAME", help=_SCHEDULER, show_default=False)] = "adaptive",
    black_box: Annotated[bool, Option("--black-box", help="Never shadow the app's code.")] = False,
    trials: Annotated[int, Option(min=1, max=1000, metavar="N", help="The runs of a full test (nr).")] = 20,
    threshold: Annotated[
        int | None, Option(min=1, metavar="N", help="The successes that pass it (st). By default, 90% of the trials.")
    ] = None,
    input_threshold: Annotated[
        int | None, Option(min=1, metavar="N", help="Those that the input needs. By default 1; for ND3MIN, 75%.")
    ] = None,
    parts: Annotated[int, Option(min=2, metavar="N", help="ND3MIN first cuts a trace into so many (n).")] = 5,
    round_size: Annotated[int, Option(min=1, max=1000, metavar="N", help="The runs of one of its rounds (m).")] = 15,
    confidence: Annotated[
        float, Option(min=0, max=1, metavar="RATE", help="The heuristic expects a pass from this rate (c).")
    ] = 0.8,
    screen: options.Screen = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=2**31 - 1, metavar="N", help="Seeds the app's randomness. By default, the trace's."),
    ] = None,
    vary_seed: Annotated[
        bool, Option("--vary-seed", help="Give each run another seed, so that the result does not rely on one.")
    ] = False,
    time: Annotated[
        str | None, Option(metavar="90s|10m|2h", help="Stop after this long, and keep the shortest so far.")
    ] = None,
    events: options.Events = None,
    jobs: options.Jobs = None,
    ray: options.Ray = None,
    scope: options.Scope = None,
    mapping: options.MappingFile = None,
    config: options.ConfigFile = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Cut a trace down to the few events that matter.

    The goal is a crash, an activity or a branch.
    """
    from droidconc import api
    from droidconc.cli import running
    from droidconc.ui.minimizing import print_minimized, show_minimizing

    if crash + (activity is not None) + (branch is not None) > 1:
        raise InputError("give only one of --crash, --activity and --branch")
    parameters = api.Parameters(parts, trials, threshold or 0, round_size, confidence)
    result = api.minimize(
        api.App(target, scope, config, devices.chosen, jobs, ray, mapping),
        source,
        activity=activity,
        branch=branch,
        method=api.Method(scheduler.strip().lower(), parameters, not black_box, input_threshold),
        screen=options.size_in(screen),
        seed=seed,
        vary_seed=vary_seed,
        seconds=options.seconds_in(time),
        events=events,
        out=out,
        watch=lambda run: running.watch(run, show_minimizing),
    )
    is_reached = result.successes if result.trials else result.summary["input_successes"] or result.summary["crashed"]
    running.conclude(
        result, as_json=as_json, goal_missed=not is_reached and result.stopped != "interrupted", show=print_minimized
    )
