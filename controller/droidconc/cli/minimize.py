from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from droidconc.cli import options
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
    config: options.ConfigFile = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Cut a trace down to the few events that reach a crash, an activity or a branch."""
    import json
    import math

    from droidconc.cli import pools, running
    from droidconc.interchange.reading import read_trace
    from droidconc.minimize.command import MinimizeRun, Request
    from droidconc.minimize.parameters import Parameters
    from droidconc.minimize.session import Method
    from droidconc.results.files import FORMAT
    from droidconc.results.folder import RunFolder
    from droidconc.runner.budget import Budget
    from droidconc.ui.minimizing import print_minimized, show_minimizing
    from droidconc.ui.text import warn

    if crash + (activity is not None) + (branch is not None) > 1:
        raise InputError("give only one of --crash, --activity and --branch")
    parameters = Parameters(parts, trials, threshold or -(-9 * trials // 10), round_size, confidence)
    method = Method(scheduler.strip().lower(), parameters, not black_box, input_threshold)
    budget = Budget(math.inf if time is None else options.seconds_in(time), events or math.inf)
    imported = read_trace(source, options.size_in(screen))
    with pools.open_pool(target, scope, config, 0, jobs, ray) as pool:
        run = MinimizeRun(pool, imported, Request(method, activity, branch, seed, vary_seed), budget)
        warn(source, run.imported.warnings())
        folder = RunFolder(out, run.trace.package)
        running.catch_interrupts(budget)
        with show_minimizing(run):
            summary = run.perform(folder)
    if as_json:
        print(json.dumps({"format": FORMAT, **summary, "folder": str(folder.path)}))
    else:
        print_minimized(run, summary, folder.path, target)
    is_missed = not (summary["successes"] if summary["trials"] else summary["input_successes"])
    raise typer.Exit(running.INTERRUPTED if summary["stopped"] == "interrupted" else int(is_missed))
