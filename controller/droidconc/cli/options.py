"""The arguments and options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from droidconc.errors import InputError

Target = Annotated[
    str, Argument(metavar="TARGET", help="A package on a device, or an APK file for the sandbox.", show_default=False)
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The run folder. By default, a new one under droidconc-runs.")]
Json = Annotated[bool, Option("--json", help="Print the summary as one JSON object.")]
Resume = Annotated[
    bool, Option("--resume", help="Go on with the run in --out, or this app's latest. A budget is the new total.")
]
Seed = Annotated[
    int | None, Option(min=0, max=2**31 - 1, metavar="N", help="Seeds the app's randomness and the search's.")
]
Time = Annotated[str | None, Option(metavar="90s|10m|2h", help="Stop after this long. With no budget, within 10m.")]
Events = Annotated[int | None, Option(min=1, metavar="N", help="Stop at this cost: 1 an event, and 20 a restart.")]
Scope = Annotated[
    list[str] | None,
    Option(metavar="GLOB", help="The classes to shadow and count, such as com.example.*; !GLOB leaves some out."),
]
MappingFile = Annotated[
    Path | None, Option("--mapping", metavar="FILE", help="The mapping.txt of a minified build, for readable names.")
]
ConfigFile = Annotated[Path | None, Option("--config", metavar="FILE", help="A TOML file of settings.")]
Jobs = Annotated[int | None, Option(min=1, max=1024, metavar="N", help="Run this many sandboxes at once.")]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Use the sandboxes or devices of this Ray cluster.")]
NoMinimize = Annotated[bool, Option("--no-minimize", help="Keep crashes and long tests as they were found.")]
Screen = Annotated[
    str | None, Option(metavar="WIDTHxHEIGHT", help="The screen on which the trace was made, such as 1080x1920.")
]

TRACE = "A trace of droidconc's, an export, a Monkey script or -v -v log, or DroidBot's folder."

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


def seconds_in(text: str | None) -> float | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([smh]?)", text.strip().lower())
    if match is None or not float(match[1]):
        raise InputError(f"--time takes a duration such as 90s, 10m or 2h; not {text!r}")
    return float(match[1]) * _UNITS[match[2]]


def size_in(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if (match := re.fullmatch(r"([1-9]\d{0,4}) *[x*] *([1-9]\d{0,4})", text.strip().lower())) is None:
        raise InputError(f"--screen takes a width and a height such as 1080x1920; not {text!r}")
    return int(match[1]), int(match[2])


def listed(text: str | None) -> list[str] | None:
    return None if text is None else text.split(",")
