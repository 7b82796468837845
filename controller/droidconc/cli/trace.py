from pathlib import Path
from typing import Annotated

from typer import Option

from droidconc.cli import devices, options
from droidconc.errors import InputError


def trace(
    target: options.Target,
    glob: Annotated[
        str, Option("--filter", metavar="GLOB", help="Show only the events with such a widget, method or field.")
    ] = "",
    record: Annotated[Path | None, Option(metavar="FILE", help="Save what you do as a trace to replay.")] = None,
    seed: options.Seed = None,
    scope: options.Scope = None,
    mapping: options.MappingFile = None,
    config: options.ConfigFile = None,
) -> None:
    """Watch what each event does, and flip its branches.

    Piped, it prints JSON lines.
    """
    from droidconc.cli import tracing
    from droidconc.config import load_config
    from droidconc.dex.mapping import load_mapping
    from droidconc.pool.recipe import Recipe
    from droidconc.results.result import Options
    from droidconc.trace.sources import DrivenApp
    from droidconc.trace.watched import WatchedApp

    if any(device.fresh for device in devices.chosen):
        raise InputError("trace leaves the app's data as it is, so it does not take --fresh")
    if len(devices.chosen) > 1:
        raise InputError("this command uses one device; give --device once")
    tracing.check_record(record)
    recipe = Recipe(
        target, scope or (), load_config(config), seed or 0, next(iter(devices.chosen), None), load_mapping(mapping)
    )
    serials = [each.serial for each in devices.chosen if each.serial]
    given = Options("trace", target, serials, scope=scope, mapping=str(mapping) if mapping else None)
    with recipe(passive=True) as app:
        tracing.follow(app, WatchedApp(app) if devices.chosen else DrivenApp(app), given, glob, record)
