"""Contest against Classic, with taps alone, at the largest k that Classic finishes in the time given."""

from pathlib import Path
from typing import Any

from scripts.bench.common import apks_in, droidconc, parser_for, print_head, print_row


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("-k", type=int, default=4, help="the largest k to try")
    parser.add_argument("--minutes", type=float, default=15, help="the time that Classic may be expected to take")
    arguments = parser.parse_args()
    print_head("App", "k", "Classic", "Read-only alone", "Contest", "Branches", "Classic's time", "Contest's time")
    for apk in apks_in(arguments):
        classic = _deepest_classic(apk, arguments.k, 60 * arguments.minutes)
        bound = classic["k"]
        read_only = droidconc("explore", apk, "-k", bound, "--prune", "read-only", "--time", "24h")
        contest = droidconc("explore", apk, "-k", bound, "--time", "24h")
        branches = [set(run["branches"]["covered"]) for run in (classic, read_only, contest)]
        agree = branches[0] == branches[1] == branches[2]
        print_row(
            [
                apk.stem,
                bound,
                f"{sum(classic['paths']):,}",
                _share(read_only, classic),
                _share(contest, classic),
                f"{len(branches[0])}, the same"
                if agree
                else "differ: " + ", ".join(str(len(each)) for each in branches),
                f"{classic['wall']:.0f} s",
                f"{contest['wall']:.0f} s",
            ]
        )


def _deepest_classic(apk: Path, largest: int, seconds: float) -> dict[str, Any]:
    """Each further k is expected to multiply the time as the last one did the paths."""
    for bound in range(min(2, largest), largest + 1):
        run = droidconc("explore", apk, "--strategy", "classic", "-k", bound, "--time", "24h")
        paths = [1, *run["paths"]]
        if run["seconds"] * paths[-1] / paths[-2] > seconds:
            break
    return run


def _share(run: dict[str, Any], classic: dict[str, Any]) -> str:
    return f"{sum(run['paths']):,} ({sum(run['paths']) / sum(classic['paths']):.1%})"


if __name__ == "__main__":
    main()
