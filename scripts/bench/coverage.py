"""auto against the baselines: branches covered for the same budget of events, as means over seeds."""

import json
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from scripts.bench.common import apks_in, droidconc, parser_for, print_head, print_row

Runs = list[dict[str, Any]]
_COST, _SECONDS = 0, 1


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--events", type=int, default=3000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder for the runs' summaries; those in it are not run again")
    arguments = parser.parse_args()
    print_head("App", "Branches", "monkey", "crawl", "auto", "To monkey", "To crawl", "Equal time", "Cost to match")
    ratios = []
    for apk in apks_in(arguments):
        monkey, crawl, auto = (
            [_run(apk, strategy, seed, arguments.events, arguments.keep) for seed in range(arguments.seeds)]
            for strategy in ("monkey", "crawl", "auto")
        )
        seconds = min(run["seconds"] for run in (*crawl, *auto))
        ratios.append(
            [
                _covered(auto) / _covered(monkey),
                _covered(auto) / _covered(crawl),
                _covered_by(auto, _SECONDS, seconds) / _covered_by(crawl, _SECONDS, seconds),
                _cost_to_reach(auto, _covered(crawl), arguments.events) / arguments.events,
            ]
        )
        counts = (f"{_covered(runs):.0f}" for runs in (monkey, crawl, auto))
        print_row([apk.stem, auto[0]["branches"]["total"], *counts, *(f"{ratio:.2f}" for ratio in ratios[-1])])
    print_row(["Geometric mean", *[""] * 4, *(f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))])


def _run(apk: Path, strategy: str, seed: int, events: int, keep: Path | None) -> dict[str, Any]:
    kept = keep and keep / f"{apk.stem}.{strategy}.{events}.{seed}.json"
    if kept and kept.exists():
        return dict(json.loads(kept.read_text()))
    summary = droidconc("explore", apk, "--strategy", strategy, "--events", events, "--seed", seed, "--no-minimize")
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(summary))
    return summary


def _covered(runs: Runs) -> float:
    return max(1.0, mean(len(run["branches"]["covered"]) for run in runs))


def _covered_by(runs: Runs, axis: int, limit: float) -> float:
    return max(1.0, mean(max((row[2] for row in run["growth"] if row[axis] <= limit), default=0) for run in runs))


def _cost_to_reach(runs: Runs, branches: float, budget: int) -> int:
    """The whole budget where the runs never get there."""
    costs = sorted(row[_COST] for run in runs for row in run["growth"])
    return next((int(cost) for cost in costs if _covered_by(runs, _COST, cost) >= branches), budget)


if __name__ == "__main__":
    main()
