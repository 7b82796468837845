from pathlib import Path
from typing import Annotated

from typer import Argument

from droidconc.cli import devices, options


def replay(
    target: options.Target,
    sources: Annotated[list[Path], Argument(metavar="TRACE_OR_RUN...", help="Traces, or run folders full of them.")],
    screen: options.Screen = None,
    scope: options.Scope = None,
    mapping: options.MappingFile = None,
    config: options.ConfigFile = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Run saved traces again, without shadowing."""
    from droidconc import api
    from droidconc.cli import running

    app = api.App(target, scope, config, devices.chosen, mapping=mapping)
    result = api.replay(app, sources, screen=options.size_in(screen), out=out, watch=running.watch)
    running.conclude(result, as_json=as_json, goal_missed=not all(each.reproduced for each in result.replays))
