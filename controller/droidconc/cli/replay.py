from pathlib import Path
from typing import Annotated

from typer import Argument

from droidconc.cli import options


def replay(
    target: options.Target,
    sources: Annotated[list[Path], Argument(metavar="TRACE_OR_RUN...", help="Traces, or run folders full of them.")],
    screen: options.Screen = None,
    scope: options.Scope = None,
    config: options.ConfigFile = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Run saved traces again, without shadowing."""
    from droidconc.cli import running
    from droidconc.results import replay as replaying
    from droidconc.results.run import Run
    from droidconc.runner.budget import Budget
    from droidconc.ui.text import warn

    imported = replaying.load_traces(sources, options.size_in(screen))
    with running.open_target(target, scope, config, 0) as app:
        traces = {}
        for path, each in replaying.fit_traces(imported, app).items():
            warn(path, each.warnings())
            traces[path] = each.trace
        run = Run(app, "replay", Budget(), out)
        summary = running.watch(run, lambda: replaying.replay(run, traces))
    missed = not all(each["reproduced"] for each in summary["replays"])
    running.conclude(run, summary, target, as_json=as_json, goal_missed=missed)
