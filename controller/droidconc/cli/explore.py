from importlib.resources import files
from typing import Annotated

import typer
from typer import Option

from droidconc.cli import devices, options


def explore(
    target: options.Target,
    strategy: Annotated[
        str | None,
        Option(metavar="NAME", help="auto (the default), contest, classic, or the baselines crawl and monkey."),
    ] = None,
    bound: Annotated[
        int | None, Option("-k", min=1, metavar="N", help="Try every sequence up to this length, with contest.")
    ] = None,
    prune: Annotated[
        str | None, Option(metavar="LIST", help="For contest: any of read-only, independence, merge and views.")
    ] = None,
    kinds: Annotated[
        str | None,
        Option(metavar="LIST", help="Kinds of event, such as tap,text,back. By default all; for contest, tap."),
    ] = None,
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
    """Search the app for new branches and crashes."""
    from droidconc import api
    from droidconc.cli import running

    result = api.explore(
        api.App(target, scope, config, devices.chosen, jobs, ray, mapping),
        strategy=strategy,
        k=bound,
        prune=options.listed(prune),
        kinds=options.listed(kinds),
        seconds=options.seconds_in(time),
        events=events,
        seed=seed,
        shorten=False if no_minimize else None,
        out=out,
        resume=resume,
        watch=running.watch,
    )
    running.conclude(result, as_json=as_json)


def demo(out: options.Out = None, as_json: options.Json = False) -> None:
    """Explore the bundled demo app, which hides a crash."""
    try:
        explore(str(files("droidconc").joinpath("_built", "demo.apk")), bound=3, out=out, as_json=as_json)
    except typer.Exit as end:
        if end.exit_code != 1:  # Finding the crash is the demo's success.
            raise
