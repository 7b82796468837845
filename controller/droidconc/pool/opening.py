"""Opens a TARGET as many times as --jobs, --device and --ray ask."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from droidconc.dex.apk import open_apk
from droidconc.errors import InputError
from droidconc.pool.app import PooledApp
from droidconc.pool.local import OwnWorker, ProcessWorker
from droidconc.pool.pool import Pool
from droidconc.pool.recipe import Recipe
from droidconc.runner.app import AppRunner
from droidconc.targets.device.consent import ask_consent
from droidconc.targets.device.options import DeviceOptions, check_package, is_package
from droidconc.text import warn

_SANDBOX_BYTES = 600 << 20  # What a small app takes, with its worker.


@contextmanager
def open_pool(
    recipe: Recipe, devices: Sequence[DeviceOptions] = (), jobs: int | None = None, ray: str | None = None
) -> Iterator[Pool]:
    if devices and jobs not in (None, len(devices)):
        raise InputError("--jobs counts sandboxes; a device runs one job, so give --device once for each")
    if jobs and ray is None and not devices and jobs > (room := _room_for_sandboxes()):
        raise InputError(f"--jobs is {jobs}, but this host has memory for {room}")
    if ray is not None and find_spec("ray") is None:
        raise InputError("--ray needs Ray: install droidconc with its extra, as droidconc[ray]")
    places = _agreed(recipe.target, devices) if len(devices) > 1 or ray is not None else devices
    recipes = [replace(recipe, device=device) for device in places] or [recipe]
    if ray is not None:
        from droidconc.pool.cluster import open_cluster

        opening: AbstractContextManager[Pool] = open_cluster(ray, recipes, jobs)
    else:
        recipes *= 1 if places else jobs or 1
        opening = closing(Pool([partial(ProcessWorker if len(recipes) > 1 else OwnWorker, each) for each in recipes]))
    with opening as pool:
        if pool.size > 1:
            pool.on_loss = lambda error: warn("a worker's share goes to the others", [str(error)])
            pool.greet()
        yield pool


@contextmanager
def open_lanes(
    recipe: Recipe, devices: Sequence[DeviceOptions] = (), jobs: int | None = None, ray: str | None = None
) -> Iterator[AppRunner]:
    """The same as one app. A single copy on this host needs no pool."""
    if (jobs or 1) == 1 and len(devices) <= 1 and ray is None:
        with replace(recipe, device=next(iter(devices), None))() as app:
            yield app
    else:
        with open_pool(recipe, devices, jobs, ray) as pool:
            yield PooledApp(pool, recipe.seed)


def _room_for_sandboxes() -> int:
    return max(1, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _SANDBOX_BYTES)


def _agreed(target: str, devices: Sequence[DeviceOptions]) -> list[DeviceOptions]:
    """A worker has no terminal, so the user is asked here, once for all the devices."""
    if not all(each.yes for each in devices):
        package = target if is_package(target) else open_apk(Path(target)).manifest.package
        check_package(target, package)
        ask_consent(package, ", ".join(each.serial or "the device" for each in devices), fresh=devices[0].fresh)
    return [replace(each, yes=True) for each in devices]
