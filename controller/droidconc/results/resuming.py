"""What `--resume` goes on with: which folder, and with which options."""

from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

from droidconc.errors import InputError
from droidconc.results.folder import RUNS, SUMMARY, read_result
from droidconc.results.result import Options

_FLAGS = {"k": "-k", "missed_by": "--missed-by", "locations": "its LOCATIONs"}
_FIXED = ("scope", "mapping", "seed", "kinds", "strategy", "k", "prune", "locations", "missed_by", "heuristics")


def resumed(given: Options, out: Path | None) -> tuple[Options, Path]:
    """The run's own options, where none is given. A folder that holds no run yet is where one begins."""
    out = out or _latest(given)
    if not (out / SUMMARY).exists():
        return given, out
    earlier = read_result(out).options
    if earlier.command != given.command:
        raise InputError(f"{out} is a run of {earlier.command or 'another command'}, not of {given.command}")
    if given.seconds or given.events:  # A new budget takes the place of the whole of the old one.
        earlier = replace(earlier, seconds=None, events=None)
    changes = {each.name: value for each in fields(given) if (value := getattr(given, each.name)) is not None}
    for name in changes.keys() & _FIXED:
        if _plain(changes[name]) != _plain(getattr(earlier, name)):
            flag = _FLAGS.get(name, f"--{name}")
            raise InputError(f"--resume cannot change {flag}; leave that out, or start another run")
    return replace(earlier, **changes), out


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value


def _latest(given: Options) -> Path:
    for summary in sorted(RUNS.glob(f"*/{SUMMARY}"), key=lambda path: -path.lstat().st_mtime):
        with suppress(InputError):
            options = read_result(summary.parent).options
            if (options.command, options.target) == (given.command, given.target):
                return summary.parent
    raise InputError(f"{RUNS} has no run of {given.command} on {given.target} to resume; name its folder with --out")
