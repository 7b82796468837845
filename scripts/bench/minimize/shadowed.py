"""Five needed events among 500 on a real app, with and without shadowing.

python -m scripts.bench.minimize.shadowed FOLDER_OF_APKS [NAME]...

Each seed gives 500 random taps. Its goal is a branch that they cover, and whose minimised trace has five events.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice
from statistics import median

from droidconc.minimize.goals import Goal
from droidconc.minimize.oracle import Events
from droidconc.minimize.session import Method, Minimisation
from droidconc.runner.app import open_app
from scripts.bench.common import SCOPE, apks_in, parser_for, print_head, print_row
from scripts.bench.minimize.apps import FlakyOracle, RecordedApp, random_taps

NEEDED, SEEDS = 5, 20


def minimised(app: RecordedApp, trace: Events, branch: str, *, shadow: bool) -> Minimisation:
    oracle = FlakyOracle(app, Goal(branches=frozenset([branch])), random.Random(0))
    minimisation = Minimisation(trace, oracle, Method(shadow=shadow))
    minimisation.perform()
    return minimisation


def goals(app: RecordedApp, trace: Events, lengths: dict[str, int]) -> list[str]:
    """The branches that have needed five events before; then an untried one for each event, the latest first."""
    covered: set[str] = set()
    untried = []
    for edge in app.edges(trace):
        untried += [each for each in sorted(edge.step.branches - covered)[:1] if each not in lengths]
        covered |= edge.step.branches
    return [*sorted(each for each in covered if lengths.get(each) == NEEDED), *reversed(untried)]


def find_cases(app: RecordedApp) -> Iterator[tuple[str, Minimisation]]:
    lengths: dict[str, int] = {}
    for trace in map(random_taps, range(4 * SEEDS)):
        for goal in goals(app, trace, lengths):
            minimisation = minimised(app, trace, goal, shadow=True)
            lengths.setdefault(goal, len(minimisation.trace))
            if len(minimisation.trace) == NEEDED:
                print(goal, minimisation.runs, "runs", file=sys.stderr)
                yield goal, minimisation
                break


def main() -> None:
    paths = apks_in(parser_for(__doc__).parse_args())
    print_head("App", "Seeds", "Median runs, shadowed", "Range", "Median runs, black box")
    for path in paths:
        with open_app(path, scope=SCOPE) as runner:
            app = RecordedApp(runner)
            cases = list(islice(find_cases(app), SEEDS))
            if runs := [each.runs for _, each in cases]:
                blind = median(minimised(app, each.original, goal, shadow=False).runs for goal, each in cases)
                print_row([path.stem, len(runs), f"{median(runs):g}", f"{min(runs)} to {max(runs)}", f"{blind:g}"])


if __name__ == "__main__":
    main()
