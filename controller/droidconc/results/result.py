"""summary.json as typed values. docs/formats.md describes each member.

A member that a later release adds must have a default, so that earlier folders still open.
"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from droidconc.errors import InputError, did_you_mean
from droidconc.results.files import typed
from droidconc.text import counted

_MOST = 10**12
_SHOWN = 3
Count = Annotated[int, Meta(ge=0, le=_MOST)]
Seconds = Annotated[float, Meta(ge=0, le=_MOST)]


@dataclass(frozen=True)
class Options:
    """What a run was asked to do, which `--resume` goes on with. None stands for the default."""

    command: str = ""
    target: str = ""
    devices: Sequence[str] | None = None
    fresh: bool | None = None
    scope: Sequence[str] | None = None
    config: str | None = None
    mapping: str | None = None
    seed: Annotated[int, Meta(ge=0, lt=1 << 31)] | None = None
    seconds: Seconds | None = None
    events: Count | None = None
    shorten: bool | None = None
    kinds: Sequence[str] | None = None
    strategy: str | None = None
    k: Count | None = None
    prune: Sequence[str] | None = None
    locations: Sequence[str] | None = None
    missed_by: Sequence[str] | None = None
    heuristics: Sequence[str] | None = None

    def checked(self) -> Options:
        for name in ("seconds", "events", "k"):
            if (value := getattr(self, name)) is not None and not 0 < value <= _MOST:
                raise InputError(f"{name} must be above 0 and at most {_MOST:,}; not {value}")
        if self.seed is not None and not 0 <= self.seed < 1 << 31:
            raise InputError(f"seed must be from 0 to {(1 << 31) - 1}; not {self.seed}")
        return self

    def replay_command(self, trace: Path) -> str:
        words = ["droidconc", "replay", _near(self.target), _near(str(trace))]
        words += ["--config", _near(self.config)] if self.config else []
        words += ["--mapping", _near(self.mapping)] if self.mapping else []
        words += [f"--scope={glob}" for glob in self.scope or ()]
        words += [f"--device={self.devices[0]}"] if self.devices else []
        return shlex.join(words + ["--fresh"] * bool(self.fresh))


def _near(name: str) -> str:
    """A path from the working folder, if it lies inside."""
    path = Path(name)
    name = str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else name
    return f"./{name}" if name.startswith("-") else name


@dataclass(frozen=True)
class Branches:
    total: Count = 0
    covered: Sequence[str] = ()


@dataclass(frozen=True)
class Activities:
    total: Count = 0
    reached: Sequence[str] = ()


@dataclass(frozen=True)
class FoundTest:
    trace: str  # Relative to the run folder.
    length: Count


@dataclass(frozen=True)
class FoundCrash(FoundTest):
    exception: str
    frame: str
    line: Count = 0


@dataclass(frozen=True)
class Fault:
    cause: str
    count: Count
    blocked: Sequence[str] = ()  # The launch, or the app's methods in which it struck.
    stack: str = ""

    def __str__(self) -> str:
        more = f" and {len(self.blocked) - _SHOWN} more" * (len(self.blocked) > _SHOWN)
        blocked = f", which blocked {', '.join(self.blocked[:_SHOWN])}{more}" * bool(self.blocked)
        return f"Not the app's fault: {self.cause}{blocked} ({self.count:,} time{'s' * (self.count != 1)})"


@dataclass(frozen=True)
class ChosenScope:
    basis: str = ""
    classes: Count = 0
    methods: Count = 0
    names: Sequence[str] = ()

    def __str__(self) -> str:
        names = sorted(self.names, key=lambda name: (not name.endswith("*"), -len(name)))
        more = f" and {len(names) - _SHOWN} more" * (len(names) > _SHOWN)
        guess = "; inferred, as the app is minified (see --mapping and --scope)" * (self.basis == "references")
        return f"Scope: {self.methods:,} methods in {', '.join(names[:_SHOWN])}{more}{guess}"


@dataclass(frozen=True)
class Surface:
    activity: str
    widget: str


@dataclass(frozen=True)
class UnmatchedRule:
    key: str
    rule: str
    suggestion: str = ""

    def __str__(self) -> str:
        hint = did_you_mean(self.suggestion and repr(self.suggestion))
        return f"The rule {self.rule!r} in {self.key} matched nothing{hint}"


@dataclass(frozen=True)
class Level:
    paths: Count
    kept: Count
    ended: Count
    pruned: dict[str, Count]
    solver_calls: Count


@dataclass(frozen=True)
class Target:
    location: str
    reached: bool
    trace: str | None = None
    length: Count = 0
    anchors: Count = 0
    reason: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Replay:
    trace: str
    reproduced: bool
    length: Count
    events_run: Count
    exception: str | None
    missed_branches: Sequence[str]

    @property
    def shortfall(self) -> str:
        """Why it is not reproduced."""
        ran = f"ran {self.events_run} of {counted(self.length, 'event')}"
        if self.events_run == self.length and not self.missed_branches:
            return f"{ran}, but did not come to its crash or to all its activities"
        return f"{ran} and missed {counted(len(self.missed_branches), 'branch', 'branches')}"


@dataclass(frozen=True)
class Result:
    """What any run has found."""

    package: str
    strategy: str
    stopped: str
    seconds: Seconds
    folder: Path
    summary: dict[str, Any] = field(repr=False)  # All of summary.json.
    options: Options = field(default_factory=Options)
    apk_sha256: str = ""
    resumed: Count = 0
    events: Count = 0
    restarts: Count = 0
    branches: Branches = field(default_factory=Branches, repr=False)
    activities: Activities = field(default_factory=Activities)
    scope: ChosenScope | None = None
    crashes: Sequence[FoundCrash] = ()
    tests: Sequence[FoundTest] = field(default=(), repr=False)
    targets: Sequence[Target] = ()
    replays: Sequence[Replay] = ()
    environment_faults: Sequence[Fault] = ()
    opaque: Sequence[Surface] = ()
    unmatched: Sequence[UnmatchedRule] = ()
    unconfirmed: Count = 0
    growth: Sequence[tuple[Count, Seconds, Count]] = field(default=(), repr=False)
    levels: Sequence[Level] = ()
    writes: dict[str, dict[str, Count]] = field(default_factory=dict, repr=False)
    # Of `minimize`.
    goal: str = ""
    trace: str = ""
    length: Count = 0
    original_length: Count = 0
    runs: Count = 0
    successes: Count = 0
    trials: Count = 0


def result_of(summary: dict[str, Any], folder: Path) -> Result:
    return typed(summary | {"folder": folder, "summary": summary}, Result, folder / "summary.json")
