"""Five needed events among 500 on a real app, with and without shadowing.

python -m scripts.minimize.shadowed FOLDER_OF_APKS

Each seed gives 500 random taps. Its goal is the last branch that they cover whose minimised trace has five events.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from droidconc.minimize.goals import Goal
from droidconc.minimize.oracle import Events
from droidconc.minimize.session import Method, Minimisation
from droidconc.runner.app import open_app
from scripts.minimize.apps import FlakyOracle, RecordedApp, random_taps

NEEDED, SEEDS = 5, 20


def minimised(app: RecordedApp, trace: Events, branch: str, *, shadow: bool) -> Minimisation:
    oracle = FlakyOracle(app, Goal(branches=frozenset([branch])), random.Random(0))
    minimisation = Minimisation(trace, oracle, Method(shadow=shadow))
    minimisation.perform()
    return minimisation


def goals(app: RecordedApp, trace: Events) -> list[str]:
    """A branch for each event that covers a new one, the latest first."""
    covered: set[str] = set()
    found = []
    for edge in app.edges(trace):
        found += sorted(edge.step.branches - covered)[:1]
        covered |= edge.step.branches
    return found[::-1]


def find_cases(app: RecordedApp) -> Iterator[tuple[str, Minimisation]]:
    for trace in map(random_taps, range(4 * SEEDS)):
        for goal in goals(app, trace):
            if len((minimisation := minimised(app, trace, goal, shadow=True)).trace) == NEEDED:
                yield goal, minimisation
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    print("| App | Seeds | Median runs, shadowed | Range | Median runs, black box |\n|---|--:|--:|--:|--:|")
    for path in sorted(parser.parse_args().folder.glob("*.apk")):
        with open_app(path) as runner:
            app = RecordedApp(runner)
            cases = list(islice(find_cases(app), SEEDS))
            if runs := [each.runs for _, each in cases]:
                blind = median(minimised(app, each.original, goal, shadow=False).runs for goal, each in cases)
                print(
                    f"| {path.stem} | {len(runs)} | {median(runs):g} | {min(runs)} to {max(runs)} | {blind:g} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
