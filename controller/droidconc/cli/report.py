import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from droidconc.cli import options


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders. Several of one APK are merged.")],
    against: Annotated[
        list[Path] | None, Option(metavar="RUN", help="Compare with this run, which may be of another build.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write. By default, a single run's own folder, or a new one.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Rebuild a run's HTML and JUnit files, or merge or compare runs."""
    from droidconc import api
    from droidconc.ui.outcome import print_report

    summary = api.report(runs, against=against or (), out=out)
    if as_json:
        print(json.dumps(summary))
    else:
        print_report(summary)
    raise typer.Exit(int(bool(summary.get("comparison", {}).get("new_crashes"))))
