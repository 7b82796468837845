"""Run folders, read whole, and the same app's runs taken together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from droidconc.errors import InputError
from droidconc.model.crash import Crash, Identity
from droidconc.results.atlas import MAP, Atlas
from droidconc.results.code import CODE, Code
from droidconc.results.files import read_optional
from droidconc.results.folder import read_result, traces_in
from droidconc.results.result import Result
from droidconc.results.trace import Trace, load_trace


@dataclass(frozen=True, eq=False)
class Saved:
    """A trace of a run."""

    run: Result
    name: str  # Relative to the run's folder.
    trace: Trace
    label: str  # The same, with the run's number if there are several.

    @property
    def command(self) -> str:
        return self.run.options.replay_command(self.run.folder / self.name)

    @property
    def crash(self) -> Crash:
        assert self.trace.crash is not None
        return self.trace.crash


class Runs:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.results = [read_result(folder) for folder in {each.resolve(): each for each in folders}.values()]
        self.first = first = self.results[0]
        for each in self.results:
            if each.package != first.package:
                raise InputError(f"'{each.folder}' is a run of {each.package}, but '{first.folder}' of {first.package}")
            if each.apk_sha256 != first.apk_sha256:
                raise InputError(
                    f"{each.folder} and {first.folder} are runs of different APKs, so they cannot be merged; "
                    "--against compares them"
                )
        self.atlases = [read_optional(each.folder / MAP, Atlas) for each in self.results]
        self.code = Code()
        for each in self.results:
            code = read_optional(each.folder / CODE, Code)
            self.code = Code(self.code.classes | code.classes, code.activities or self.code.activities)
        # The traces count, not the summary's list of them: that lags behind in a run that was killed.
        self.saved = [
            Saved(run, name, load_trace(run.folder / name), f"run {number}: {name}" if len(self.results) > 1 else name)
            for number, run in enumerate(self.results, 1)
            for name in (str(path.relative_to(run.folder)) for path in traces_in(run.folder))
        ]

    @cached_property
    def crashes(self) -> dict[Identity, Saved]:
        """Each with its shortest trace."""
        found: dict[Identity, Saved] = {}
        for each in self.saved:
            if each.trace.crash:
                known = found.setdefault(each.crash.identity, each)
                found[each.crash.identity] = min(known, each, key=lambda saved: len(saved.trace.events))
        return found

    @cached_property
    def coverers(self) -> dict[str, Saved | None]:
        """For each covered branch, the shortest test that records it."""
        found: dict[str, Saved | None] = {branch: None for each in self.results for branch in each.branches.covered}
        for each in sorted(self.saved, key=lambda saved: -len(saved.trace.events)):
            found |= dict.fromkeys(each.trace.branches, each)
        return found

    @cached_property
    def total(self) -> int:
        arms = (arms for each in self.code.classes.values() for forks in each.methods.values() for *_, arms in forks)
        return sum(map(len, arms)) or max(each.branches.total for each in self.results)

    @cached_property
    def activities(self) -> set[str]:
        found = {name for each in self.saved for name in each.trace.activities if name in self.code.activities}
        return found.union(*(each.activities.reached for each in self.results))

    def find(self, run: Result, name: str | None) -> Saved | None:
        return self._by_name.get((run.folder, name))

    @cached_property
    def _by_name(self) -> dict[tuple[Path, str | None], Saved]:
        return {(each.run.folder, each.name): each for each in self.saved}


@dataclass(frozen=True)
class Comparison:
    baseline: Runs
    is_same_apk: bool  # Offsets move between builds, so only then can single branches be compared.
    new: list[Saved]
    gone: list[Saved]
    gained: list[str]
    lost: list[str]


def compare(runs: Runs, baseline: Runs) -> Comparison:
    ours, theirs = runs.first, baseline.first
    if ours.package != theirs.package:
        raise InputError(f"{theirs.folder} is a run of {theirs.package}, and {ours.folder} of {ours.package}")
    is_same = ours.apk_sha256 == theirs.apk_sha256
    return Comparison(
        baseline,
        is_same,
        _only_in(runs, baseline),
        _only_in(baseline, runs),
        sorted(runs.coverers.keys() - baseline.coverers.keys()) if is_same else [],
        sorted(baseline.coverers.keys() - runs.coverers.keys()) if is_same else [],
    )


def _only_in(runs: Runs, other: Runs) -> list[Saved]:
    """Lines move from one build to the next, so they do not count."""
    known = [each.crash for each in other.crashes.values()]
    return [each for each in runs.crashes.values() if not any(map(each.crash.matches, known))]
