"""droidconc for Python programs. The commands of the same names are a layer over this. docs/api.md describes it.

Each function raises a DroidconcError whose message is the line that the command would print.
"""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from droidconc.config import load_config
from droidconc.dex.mapping import load_mapping
from droidconc.errors import DroidconcError, GoalMissedError, InputError, TargetError
from droidconc.explore import strategies
from droidconc.interchange.reading import read_trace
from droidconc.minimize import quick
from droidconc.minimize.command import MinimizeRun, Request
from droidconc.minimize.parameters import Parameters
from droidconc.minimize.session import Method
from droidconc.pool.opening import open_lanes, open_pool
from droidconc.pool.recipe import Recipe
from droidconc.reach import command as reaching
from droidconc.reach.frontier import frontier_for
from droidconc.reach.search import HEURISTICS
from droidconc.report.command import write_report
from droidconc.results import replay as replaying
from droidconc.results.files import FORMAT
from droidconc.results.folder import RunFolder, read_result
from droidconc.results.result import Options, Result
from droidconc.results.resuming import resumed
from droidconc.results.run import Run
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget
from droidconc.targets.device.options import DeviceOptions, is_package
from droidconc.text import warn

__all__ = [
    "App",
    "DeviceOptions",
    "DroidconcError",
    "GoalMissedError",
    "InputError",
    "Method",
    "Parameters",
    "Result",
    "TargetError",
    "explore",
    "load",
    "minimize",
    "reach",
    "replay",
    "report",
]

File = str | os.PathLike[str]
# Is entered around the work. It may read the run's progress from another thread, or set `run.budget.interrupted`.
Watch = Callable[[Any], AbstractContextManager[object]]

_DEFAULT_SECONDS = 570  # It leaves time to confirm the last findings within ten minutes.


@dataclass(frozen=True)
class App:
    """What to test, and where. An APK file runs in the sandbox unless there are `devices`."""

    target: File
    scope: Sequence[str] | None = None
    config: File | None = None
    devices: Sequence[DeviceOptions] = ()
    jobs: int | None = None
    ray: str | None = None
    mapping: File | None = None


def explore(
    app: App | File,
    *,
    strategy: str | None = None,
    k: int | None = None,
    prune: Sequence[str] | None = None,
    kinds: Sequence[str] | None = None,
    seconds: float | None = None,
    events: int | None = None,
    seed: int | None = None,
    shorten: bool | None = None,
    out: File | None = None,
    resume: bool = False,
    watch: Watch = nullcontext,
) -> Result:
    """Searches the app's event sequences for new branches and crashes."""
    given = Options("explore", seed=seed, seconds=seconds, events=events, shorten=shorten, kinds=_listed(kinds))
    job = _Job(app, replace(given, strategy=strategy, k=k, prune=_listed(prune)), out, resume=resume)
    plan = strategies.make_plan(job.options.strategy, job.options.k, job.options.prune, job.options.kinds)
    if plan.is_exhaustive:
        job.need_restarts(plan.strategy)
    with job.open() as runner, _reporting(run := job.run(runner, plan.strategy)), watch(run):
        strategies.explore(run, plan, frontier_for)
    return _concluded(run.folder)


def reach(
    app: App | File,
    locations: Sequence[str] = (),
    *,
    missed_by: Sequence[File] = (),
    kinds: Sequence[str] | None = None,
    heuristics: Sequence[str] | None = None,
    relearn: bool = False,
    seconds: float | None = None,
    events: int | None = None,
    seed: int | None = None,
    shorten: bool | None = None,
    out: File | None = None,
    resume: bool = False,
    watch: Watch = nullcontext,
) -> Result:
    """Finds events that run the locations; with none, the branches that a brief exploration misses."""
    given = Options("reach", seed=seed, seconds=seconds, events=events, shorten=shorten, kinds=_listed(kinds))
    runs = [str(path.absolute()) for path in _paths(missed_by)] or None
    given = replace(given, locations=_listed(locations) or None, missed_by=runs, heuristics=_listed(heuristics))
    job = _Job(app, given, out, resume=resume)
    job.need_restarts("reach")
    options = job.options
    chosen = strategies.among("--heuristics", options.heuristics or ["all"], HEURISTICS, all=HEURISTICS, none=())
    plan = strategies.make_plan(kinds=options.kinds)
    with job.open() as runner:
        request = reaching.make_request(runner, options.locations or (), _paths(options.missed_by or ()))
        with _reporting(run := job.run(runner, "reach")), watch(run):
            reaching.reach(run, request, plan.kinds, chosen, fresh=relearn)
    return _concluded(run.folder)


def minimize(
    app: App | File,
    trace: File,
    *,
    activity: str | None = None,
    branch: str | None = None,
    method: Method | None = None,
    screen: tuple[int, int] | None = None,
    seed: int | None = None,
    vary_seed: bool = False,
    seconds: float | None = None,
    events: int | None = None,
    out: File | None = None,
    watch: Watch = nullcontext,
) -> Result:
    """Cuts a trace down to the few events that reach its crash, or else the activity or the branch."""
    if activity is not None and branch is not None:
        raise InputError("the goal is an activity or a branch, not both")
    job = _Job(app, Options("minimize", seed=seed, seconds=seconds, events=events), out)
    job.need_restarts("minimize")
    imported = read_trace(Path(trace), screen)
    replaying.check_config({Path(trace): imported}, job.recipe.config.steering)
    request = Request(method or Method(), activity, branch, seed, vary_seed)
    with open_pool(job.recipe, job.devices, job.app.jobs, job.app.ray) as pool:
        run = MinimizeRun(pool, imported, request, Budget(seconds or math.inf, events or math.inf), job.options)
        warn(trace, run.imported.warnings())
        with closing(RunFolder(job.out, run.trace.package)) as folder, watch(run):
            run.perform(folder)
    return _concluded(folder)


def replay(
    app: App | File,
    traces: Sequence[File],
    *,
    screen: tuple[int, int] | None = None,
    out: File | None = None,
    watch: Watch = nullcontext,
) -> Result:
    """Runs traces again, without shadowing. A run folder stands for all its traces."""
    job = _Job(app, Options("replay", shorten=False), out)
    if len(job.devices) > 1:
        raise InputError("this command uses one device; give --device once")
    imported = replaying.load_traces(_paths(traces), screen)
    replaying.check_config(imported, job.recipe.config.steering)
    with job.open() as runner:
        fitted = replaying.fit_traces(imported, runner)
        for path, each in fitted.items():
            warn(path, each.warnings())
        with _reporting(run := Run(runner, "replay", Budget(), job.out, options=job.options)), watch(run):
            replaying.replay(run, {path: each.trace for path, each in fitted.items()})
    return _concluded(run.folder)


def report(runs: Sequence[File], *, against: Sequence[File] = (), out: File | None = None) -> dict[str, Any]:
    """Writes the report of the runs taken together. Gives what the command prints with `--json`."""
    if not (folders := _paths(runs)):
        raise InputError("a report needs a run")
    return {"format": FORMAT, **write_report(folders, _paths(against), None if out is None else Path(out))}


def load(run: File) -> Result:
    """What an earlier run found."""
    return read_result(Path(run))


class _Job:
    """The settings of one call, checked and completed."""

    def __init__(self, app: App | File, given: Options, out: File | None, *, resume: bool = False) -> None:
        self.app = app = app if isinstance(app, App) else App(app)
        target = os.fspath(app.target)
        self.options = replace(
            given,
            target=target if is_package(target) else str(Path(target).absolute()),
            devices=[each.serial for each in app.devices if each.serial] or None,
            fresh=any(each.fresh for each in app.devices) or None,
            scope=_listed(app.scope) or None,
            config=None if app.config is None else str(Path(app.config).absolute()),
            mapping=None if app.mapping is None else str(Path(app.mapping).absolute()),
        ).checked()
        self.out, self._resumes = None if out is None else Path(out), resume
        if resume:
            self.options, self.out = resumed(self.options, self.out)
        if self.out and os.path.lexists(self.out):  # A folder that will not do is refused before the app is opened.
            RunFolder(self.out, "", resumes=resume).close()
        self.devices = _devices(app.devices, self.options)
        config = load_config(Path(path) if (path := app.config or self.options.config) else None)
        mapping = load_mapping(Path(path) if (path := app.mapping or self.options.mapping) else None)
        self.recipe = Recipe(target, self.options.scope or (), config, self.options.seed or 0, mapping=mapping)

    def need_restarts(self, what: str) -> None:
        steering = self.recipe.config.steering
        if not steering.restarts:
            raise InputError(f"{what} works by restarting the app, and {steering.file} has restarts = false")

    def open(self) -> AbstractContextManager[AppRunner]:
        if (self.app.jobs or 1) > 1 or len(self.devices) > 1 or self.app.ray is not None:
            self.need_restarts("a search on several copies")
        return open_lanes(self.recipe, self.devices, self.app.jobs, self.app.ray)

    def run(self, runner: AppRunner, strategy: str) -> Run:
        options = self.options
        seconds = options.seconds or (math.inf if options.events else _DEFAULT_SECONDS)
        budget = Budget(seconds, options.events or math.inf)  # It starts now: a first run has just filled the cache.
        shortener = None if options.shorten is False else quick.shorten
        run = Run(runner, strategy, budget, self.out, shortener=shortener, options=options, resumes=self._resumes)
        if self._resumes and run.earlier is None:
            warn(run.folder.path, ["there is no run to resume, so one begins"])
        elif run.earlier and (budget.seconds >= budget.max_seconds or budget.cost >= budget.max_cost):
            warn(run.folder.path, ["its budget is spent; --time and --events give the total over all sittings"])
        return run


def _devices(given: Sequence[DeviceOptions], options: Options) -> list[DeviceOptions]:
    """A resumed run is on the devices that it was on, unless others are named."""
    usual = given[0] if given else DeviceOptions()
    named = [each for each in given if each.serial] or [replace(usual, serial=each) for each in options.devices or ()]
    devices = named or [usual] * (bool(given) or is_package(options.target))
    return [replace(each, fresh=bool(options.fresh)) for each in devices]


@contextmanager
def _reporting(run: Run) -> Iterator[None]:
    """A run that fails has a report too, of what it had found by then."""
    with closing(run):
        try:
            yield
        except DroidconcError:
            with suppress(DroidconcError):
                write_report([run.folder.path])
            raise


def _concluded(folder: RunFolder) -> Result:
    write_report([folder.path])
    return read_result(folder.path)


def _listed(names: Sequence[str] | None) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(names)


def _paths(files: Sequence[File] | File) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else [*map(Path, files)]
