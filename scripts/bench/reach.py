"""reach on the branches that both monkey and crawl miss, and what each of its heuristics saves."""

import json
import tempfile
import tomllib
from collections import Counter
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from droidconc.dex.apk import open_apk
from droidconc.dex.scope import choose_scope
from droidconc.reach.flow import Flow
from droidconc.reach.goals import goals_for
from droidconc.reach.model import Model
from droidconc.reach.search import HEURISTICS, Effort, Search
from droidconc.reach.solving import Solving
from droidconc.reach.store import load_model
from droidconc.reach.summary import Arms
from scripts.bench.common import SCOPE, apks_in, droidconc, parser_for, print_head, print_row

_LEFT_OUT = Path(__file__).with_name("reach_left_out.toml")
_ITERATIONS = 500
_VARIANTS = {
    "All": HEURISTICS,
    **{f"No {name}": tuple(each for each in HEURISTICS if each != name) for name in HEURISTICS},
    "None": (),
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--baseline-events", type=int, default=3000)
    parser.add_argument("--events", type=int, default=6000, help="the budget of reach")
    parser.add_argument("--keep", type=Path, help="a folder for the runs' summaries; those already there are reused")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs = {}
        for apk in apks_in(arguments):
            stem = (arguments.keep or Path(scratch)) / apk.stem
            options: list[object] = ["--relearn", "--events", arguments.events]
            for strategy in ("monkey", "crawl"):
                _run(stem / strategy, "explore", apk, "--strategy", strategy, "--events", arguments.baseline_events)
                options += ["--missed-by", stem / strategy]
            runs[apk] = _run(stem / "reach", "reach", apk, *options)
    print_head("App", "Missed", "Left out", "Reached", "Of all", "Of the rest", "Summarising", "The rest, by reason")
    for apk, run in runs.items():
        _print_reached(apk, run)
    print()
    print_head("App", "Targets", *_VARIANTS, "Anchors pruned")
    for apk, run in runs.items():
        _print_heuristics(apk, run)


def _run(folder: Path, command: str, apk: Path, *options: object) -> dict[str, Any]:
    file = folder / "summary.json"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(droidconc(command, apk, *options)))
    return dict(json.loads(file.read_text()))


def left_out(package: str, target: dict[str, Any]) -> str | None:
    """Why a branch that was not reached does not count, if it does not."""
    if target["detail"].startswith("nothing calls"):
        return "dead"
    groups = tomllib.loads(_LEFT_OUT.read_text()).get(package, {})
    return next((why for why, globs in groups.items() if any(fnmatchcase(target["location"], g) for g in globs)), None)


def _print_reached(apk: Path, run: dict[str, Any]) -> None:
    total = len(run["targets"])
    missed = [each for each in run["targets"] if not each["reached"]]
    reasons = Counter(each["reason"] for each in missed if not left_out(run["package"], each))
    reached = total - len(missed)
    shares = (f"{reached / max(1, whole):.0%}" for whole in (total, reached + reasons.total()))
    seconds = f"{run['phases']['summarising']:.0f} s"
    by_reason = ", ".join(f"{reason} {number}" for reason, number in reasons.most_common())
    print_row([apk.stem, total, len(missed) - reasons.total(), reached, *shares, seconds, by_reason])


def _print_heuristics(apk: Path, run: dict[str, Any]) -> None:
    """On the saved model, with no app: the targets for which a whole sequence is built, and the iterations spent."""
    model, app = load_model(Path(run["model"]["file"])), open_apk(apk)
    arms = Flow(choose_scope(app.program, app.manifest, SCOPE)).arms
    targets = [each["location"] for each in run["targets"] if each["reached"]]
    results = [_search(model, arms, targets, heuristics) for heuristics in _VARIANTS.values()]
    effort = results[0][1]
    pruned = f"{effort.anchors_pruned / max(1, effort.anchors_tried):.0%}"
    print_row([apk.stem, len(targets), *(f"{found} in {each.iterations:,}" for found, each in results), pruned])


def _search(model: Model, arms: Arms, targets: Collection[str], heuristics: Collection[str]) -> tuple[int, Effort]:
    effort, solving, found = Effort(), Solving(), 0
    for target in targets:
        search = Search(model, solving, heuristics, effort)
        search.reuses_witnesses = False
        found += any(search.candidates(goals_for([target], model, arms), _ITERATIONS, lambda: None))
    return found, effort


if __name__ == "__main__":
    main()
