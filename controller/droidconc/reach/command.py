"""The `reach` command, as a Run."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from droidconc.cache import cache_folder
from droidconc.errors import InputError
from droidconc.explore.choices import choices_among
from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.model.step import Step
from droidconc.reach.collider import Collider
from droidconc.reach.flow import Flow
from droidconc.reach.locations import Target, branch_target, locate
from droidconc.reach.model import Model
from droidconc.reach.pursuit import Pursuit
from droidconc.reach.reasons import Explainer
from droidconc.reach.store import load_model, save_model
from droidconc.results.files import read_json
from droidconc.results.folder import SUMMARY
from droidconc.results.run import Run, Summary
from droidconc.results.shortening import Finding
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import BudgetSpentError
from droidconc.runner.screens import digest

_BRIEF_EXPLORATION = 500  # In events.


@dataclass(frozen=True)
class Request:
    flow: Flow
    named: Sequence[Target]  # Those that the user gave as LOCATIONs.
    missed: Sequence[Target] | None  # None where no run was given.


def make_request(app: AppRunner, locations: Sequence[str], runs: Sequence[Path]) -> Request:
    flow = Flow(app.scope)
    named = [locate(location, flow, app.apk.manifest) for location in dict.fromkeys(locations)]
    covered = {branch for run in runs for branch in _covered_by(run, app.apk.manifest.package)}
    return Request(flow, named, _branches_less(covered | {*locations}, flow) if runs else None)


def _branches_less(covered: Collection[str], flow: Flow) -> list[Target]:
    return [branch_target(branch, flow) for branch in sorted(flow.scope.branches) if branch not in covered]


def _covered_by(run: Path, package: str) -> list[str]:
    content = read_json(run / SUMMARY if run.is_dir() else run)
    covered = content["branches"].get("covered") if isinstance(content.get("branches"), dict) else None
    if not isinstance(covered, list):
        raise InputError(f"{run} is not a run that lists the branches it covered; give a folder made by explore")
    if content.get("package") != package:
        raise InputError(f"{run} is a run of {content.get('package')}, not of {package}")
    return [*map(str, covered)]


def model_path(app: AppRunner, kinds: Sequence[str]) -> Path:
    """A model holds for one APK, scope and seed, and for one agent, since that decides what a Step shows."""
    agent = files("droidconc").joinpath("_built", "agent.js").read_text()
    key = digest((sorted(app.scope.classes), sorted(kinds), app.seed, app.is_sandboxed, agent, *app.steering.identity))
    return cache_folder() / "reach" / f"{app.apk.sha256[:16]}-{key}.json"


class _App:
    """Collider's Setting, for a real app."""

    def __init__(self, run: Run, flow: Flow) -> None:
        self._run = run
        self._flow = flow
        self.arms = flow.arms

    def leads(self, targets: Iterable[Target]) -> Iterator[str]:
        leads = self._flow.leads(point for target in targets for point in target.points)
        return (lead for lead, _ in leads if "@" in lead)

    def observe(self, events: Sequence[Event], step: Step) -> None:
        self._run.findings.propose(events, step)

    def replay(self, events: Sequence[Event]) -> Sequence[Step]:
        steps = self._run.findings.replay(events)
        self._run.findings.record(events, steps)
        return steps

    def check(self) -> None:
        self._run.budget.check()


def reach(run: Run, request: Request, kinds: Sequence[str], heuristics: Sequence[str], *, fresh: bool) -> Summary:
    app, flow = run.app, request.flow
    path = model_path(app, kinds)
    model = Model() if fresh else load_model(path)
    reused = len(model.summaries)
    # An assumed state could make an app do real harm to what is on a device.
    assume = app.assume if app.is_sandboxed else None
    choices = choices_among(kinds, by_handlers=True, app=app)
    collider = Collider(run.runner, choices, _App(run, flow), model, assume, heuristics, app.seed)
    traces: dict[tuple[Event, ...], Finding] = {}
    earlier = {
        each.location: vars(each)
        for each in (run.earlier.targets if run.earlier else ())
        if each.reached and each.trace
    }
    reasons: dict[Pursuit, dict[str, str]] = {}

    def save(pursuit: Pursuit) -> None:
        if (events := pursuit.events or ()) not in traces:
            branches = tuple(pursuit.target.evidence & app.scope.branches)
            traces[events] = run.findings.add(
                run.findings.trace_of(events, branches), Goal(branches=frozenset(branches))
            )
        finding = traces[events]
        finding.goal = replace(finding.goal, places=finding.goal.places | {pursuit.target.evidence})
        finding.is_urgent |= pursuit.target in request.named

    def entry(pursuit: Pursuit) -> dict[str, Any]:
        found = {"location": pursuit.target.location, "reached": pursuit.is_confirmed, **vars(pursuit.effort)}
        if not pursuit.is_confirmed:
            return found | reasons.get(pursuit, {})
        finding = traces.get(pursuit.events or ())
        return found | (finding.entry if finding else {"trace": None, "length": 0}) | {"anchors": pursuit.anchors or 0}

    def aim(targets: Iterable[Target]) -> None:
        collider.aim([each for each in targets if each.location not in earlier])

    def conclude(*, ran_out: bool) -> None:
        collider.confirm()
        explainer = Explainer(model, flow, collider.pursuit_of, ran_out=ran_out)
        for pursuit in collider.pursuits:
            if not pursuit.is_confirmed:
                reasons[pursuit] = dict(zip(("reason", "detail"), explainer.explain(pursuit), strict=True))
        save_model(path, model)

    def work() -> None:
        try:
            aim([*request.named, *(request.missed or ())])
            if not request.named and request.missed is None:
                collider.explore(min(_BRIEF_EXPLORATION, int(min(run.budget.max_cost, 1 << 30)) // 3))
                aim(_branches_less(collider.covered | run.findings.covered if run.earlier else collider.covered, flow))
            setting = _App(run, flow)
            helpers = [
                Collider(run.runner, choices, setting, model, assume, heuristics, app.seed + lane).helping(collider)
                for lane in range(1, app.lanes)
            ]
            app.each(Collider.search, [collider, *helpers])
        except BudgetSpentError:
            conclude(ran_out=True)
            raise
        conclude(ran_out=False)

    collider.on_reached, run.findings.on_replay = save, collider.overhear
    collider.shortens = {each.location for each in request.named}
    run.details = lambda: {
        "kinds": kinds,
        "heuristics": heuristics,
        "targets": [*earlier.values(), *map(entry, collider.pursuits)],
        "model": {"file": str(path), "states": len(model.actions), "summaries": len(model.summaries), "reused": reused},
        "phases": {phase: round(seconds, 2) for phase, seconds in collider.seconds.items()},
    }
    return run.perform(work)
