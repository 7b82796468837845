import json
from typing import Annotated

import typer
from typer import Argument

from droidconc.cli import devices, options
from droidconc.errors import TargetError


def doctor(
    package: Annotated[str | None, Argument(metavar="[PACKAGE]", help="An app to look for on each device.")] = None,
    serials: devices.Serials = None,
    frida_server: devices.FridaServer = None,
    as_json: options.Json = False,
) -> None:
    """Check this computer, the sandbox and each device.

    It also restores what a killed run left on a device.
    """
    from rich.console import Console
    from rich.text import Text

    from droidconc.doctor import examine
    from droidconc.ui.text import plain

    console = Console(soft_wrap=True)
    checks = []
    for check in examine(serials or (), package, frida_server):
        checks.append(check)
        if not as_json:
            mark = plain("ok    ", "green") if check.ok else plain("FAIL  ", "bold red")
            console.print(Text.assemble(mark, plain(f"{check.subject}: {check.name}: ", "bold"), plain(check.detail)))
    healthy = all(check.ok for check in checks)
    if as_json:
        print(json.dumps({"ok": healthy, "checks": [check._asdict() for check in checks]}))
    raise typer.Exit(0 if healthy else TargetError.status)
