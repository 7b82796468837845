"""reach on the branches that both monkey and crawl miss, and what each of its heuristics saves."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from droidconc.dex.apk import open_apk
from droidconc.dex.scope import Scope, choose_scope
from droidconc.reach.estimates import Estimates
from droidconc.reach.flow import Flow
from droidconc.reach.goals import goals_for
from droidconc.reach.search import HEURISTICS, Effort, Search
from droidconc.reach.solving import Solving
from droidconc.reach.store import load_model
from droidconc.reach.summary import Arms
from scripts.bench.common import SCOPE, apks_in, droidconc, parser_for, print_head, print_row
from scripts.bench.left_out import left_out

_BASELINES = ("monkey", "crawl")
_ITERATIONS = 200
_SAMPLE = 60  # The most branches of an app on which the heuristics are compared.
_VARIANTS = {
    "All": HEURISTICS,
    **{f"No {name}": tuple(each for each in HEURISTICS if each != name) for name in HEURISTICS},
    "None": (),
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--events", type=int, default=3000, help="the budget of reach; the baselines get 3000")
    parser.add_argument("--keep", type=Path, help="a folder for the runs' summaries; those already there are reused")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        apps = {}
        print_head("App", "Missed", "Left out", "Reached", "Of all", "Of the rest", "Summarising", "Why not")
        for apk in apks_in(arguments):
            folder, app = (arguments.keep or Path(scratch)) / apk.stem, open_apk(apk)
            scope = apps[folder] = choose_scope(app.program, app.manifest, SCOPE)
            runs = [_run(folder / name, "explore", apk, "--strategy", name, "--events", 3000) for name in _BASELINES]
            missed_by = [word for name in _BASELINES for word in ("--missed-by", folder / name)]
            runs.append(_run(folder / "reach", "reach", apk, "--relearn", "--events", arguments.events, *missed_by))
            _print_reached(folder, scope, runs)
        print()
        print_head("App", "Branches", *_VARIANTS, "Anchors pruned")
        for folder, scope in apps.items():
            _print_heuristics(folder, Flow(scope).arms)


def _run(folder: Path, command: str, apk: Path, *options: object) -> dict[str, Any]:
    file = folder / "summary.json"
    if not file.exists():
        summary = droidconc(command, apk, *options, "--no-minimize")
        folder.mkdir(parents=True, exist_ok=True)
        if "model" in summary:
            shutil.copy(summary["model"]["file"], folder / "model.json")
        file.write_text(json.dumps(summary))
    return dict(json.loads(file.read_text()))


def _print_reached(folder: Path, scope: Scope, runs: list[dict[str, Any]]) -> None:
    """Also lists in `left_out.json` each branch that does not count."""
    run = runs[-1]
    excused = left_out(run["package"], scope, {branch for each in runs for branch in each["branches"]["covered"]})
    (folder / "left_out.json").write_text(json.dumps(excused, indent=1))
    total, reached = len(run["targets"]), sum(each["reached"] for each in run["targets"])
    reasons = Counter(
        each["reason"] for each in run["targets"] if not each["reached"] and each["location"] not in excused
    )
    shares = (f"{reached / max(1, whole):.0%}" for whole in (total, reached + reasons.total()))
    why_not = ", ".join(f"{reason} {number}" for reason, number in reasons.most_common())
    print_row([folder.name, total, len(excused), reached, *shares, f"{run['phases']['summarising']:.0f} s", why_not])


def _print_heuristics(folder: Path, arms: Arms) -> None:
    """On the saved model, with no app: for how many branches a whole sequence is built, and in how many iterations.

    The branches are those that really ran and that need an anchor, since the others need no search.
    """
    estimates = Estimates(load_model(folder / "reach" / "model.json"))
    covered = json.loads((folder / "reach" / "summary.json").read_text())["branches"]["covered"]
    anchored = [each for each in covered if _search(estimates, arms, [each], HEURISTICS, anchored=True)[0]]
    sample = anchored[:: -(-len(anchored) // _SAMPLE) or 1]
    results = [_search(estimates, arms, sample, heuristics) for heuristics in _VARIANTS.values()]
    pruned = f"{results[0][1].anchors_pruned / max(1, results[0][1].anchors_tried):.0%}"
    print_row([folder.name, len(sample), *(f"{found} in {each.iterations:,}" for found, each in results), pruned])


def _search(
    estimates: Estimates, arms: Arms, targets: Collection[str], heuristics: Collection[str], *, anchored: bool = False
) -> tuple[int, Effort]:
    effort, solving, found = Effort(), Solving(), 0
    for target in targets:
        search = Search(estimates, solving, heuristics, effort)
        search.reuses_witnesses = False
        first = next(search.candidates(goals_for([target], estimates.model, arms), _ITERATIONS, lambda: None), None)
        found += bool(first and (not anchored or any(move.role == "anchor" for move in first.moves)))
    return found, effort


if __name__ == "__main__":
    main()
