"""Workers on a Ray cluster. A sandbox takes one of a node's CPUs; a device is the node's resource `device:SERIAL`."""

import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from droidconc.errors import InputError, TargetError
from droidconc.pool.local import CLOSE_SECONDS, OwnWorker
from droidconc.pool.pool import Pool
from droidconc.pool.recipe import Recipe

_PLACING_SECONDS = 60


class _Host:
    """Runs on a node, which need not see the user's files."""

    def __init__(self, recipe: Recipe, files: dict[str, bytes]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="droidconc-")
        self._worker = OwnWorker(recipe.unpacked(files, Path(self._folder.name)))

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        return self._worker.call(task, *arguments)

    def close(self) -> None:
        self._worker.close()
        self._folder.cleanup()


class RayWorker:
    def __init__(self, recipe: Recipe, files: Any, needs: dict[str, Any]) -> None:
        self._actor: Any = ray.remote(_Host).options(**needs).remote(recipe, files)
        self._is_placed = False

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        try:
            if not self._is_placed:  # Ray would wait for ever for a node that has gone.
                ray.get(self._actor.__ray_ready__.remote(), timeout=_PLACING_SECONDS)
                self._is_placed = True
            return ray.get(self._actor.call.remote(task, *arguments))
        except RayTaskError as error:
            raise error.cause from error
        except RayError as error:
            raise TargetError(f"a worker on the Ray cluster was lost: {type(error).__name__}") from error

    def close(self) -> None:
        if self._is_placed:
            with suppress(RayError):
                ray.get(self._actor.close.remote(), timeout=CLOSE_SECONDS)
        ray.kill(self._actor)


@contextmanager
def open_cluster(address: str, recipes: Sequence[Recipe], jobs: int | None) -> Iterator[Pool]:
    """One recipe without a device stands for `jobs` sandboxes: by default, one for each CPU."""
    if address.strip() in ("", "local"):  # With these Ray would start a cluster, and listen on the network.
        raise InputError("--ray takes the address of a running cluster; for this host alone, use --jobs")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RayError) as error:
        raise TargetError(f"cannot join the Ray cluster at {address}: {' '.join(str(error).split())}") from error
    try:
        files = ray.put(recipes[0].files())
        starts = [partial(RayWorker, recipe, files, needs) for recipe, needs in _places(recipes, jobs)]
        with closing(Pool(starts)) as pool:
            yield pool
    finally:
        ray.shutdown()


def _places(recipes: Sequence[Recipe], jobs: int | None) -> list[tuple[Recipe, dict[str, Any]]]:
    resources = ray.cluster_resources()
    if recipes[0].device is None:
        cpus = int(resources.get("CPU", 0))
        if (jobs or 1) > cpus:
            raise InputError(f"the cluster has CPUs for {cpus} sandboxes, not for {jobs or 1}")
        return [(recipes[0], {"num_cpus": 1, "scheduling_strategy": "SPREAD"})] * (jobs or cpus)
    places = []
    for recipe in recipes:
        name = f"device:{recipe.device and recipe.device.serial}"
        if name not in resources:
            offered = [each.removeprefix("device:") for each in sorted(resources) if each.startswith("device:")]
            raise InputError(f"give --device one of the cluster's devices: {', '.join(offered) or 'it has none'}")
        places.append((recipe, {"num_cpus": 0, "resources": {name: 1}}))
    return places
