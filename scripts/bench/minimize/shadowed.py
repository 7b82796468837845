"""Five needed events among 500 on a real app, with and without shadowing.

python -m scripts.bench.minimize.shadowed FOLDER_OF_APKS [NAME]...

Short random walks give branches that need five events. Each seed hides one such trace among 495 random taps, drawn from
those that do not spoil it. Many of them change the app's state, as the digits of a calculator do.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median
from typing import NamedTuple

from droidconc.explore.choices import choices_among
from droidconc.minimize.oracle import Events
from droidconc.minimize.session import Method, Minimisation
from droidconc.model.event import Event
from droidconc.model.goals import Goal
from droidconc.runner.app import AppRunner, open_app
from scripts.bench.common import SCOPE, apks_in, parser_for, print_head, print_row
from scripts.bench.minimize.apps import TAPS, FlakyOracle, RecordedApp, random_taps

NEEDED, SEEDS = 5, 20
_GOALS, _WALKS, _WALK_LENGTH = 4, 100, 14
_STRAWS = 12  # The random taps that are tried ahead of each needed one.
_DRAWS = 5


class Needles(NamedTuple):
    goal: Goal
    events: Events


def minimised(app: RecordedApp, trace: Events, goal: Goal, *, shadow: bool) -> Minimisation:
    minimisation = Minimisation(trace, FlakyOracle(app, goal, random.Random(0)), Method(shadow=shadow))
    minimisation.perform()
    return minimisation


def find_needles(runner: AppRunner, app: RecordedApp) -> Iterator[Needles]:
    chance, choices = random.Random(0), choices_among(["tap", "menu", "text"], by_handlers=True)
    covered: set[str] = set()
    for _ in range(_WALKS):
        step, events, found = runner.restart("off"), list[Event](), []
        covered |= step.branches
        while not step.ends_run and len(events) < _WALK_LENGTH:
            events.append(chance.choice(choices(step)).event)
            step = runner.fire(events[-1])
            if (new := step.branches - covered) and len(events) >= NEEDED:
                found.append(Needles(Goal(branches=frozenset([min(new)])), tuple(events)))
            covered |= step.branches
        for goal, trace in found:
            if len(needed := minimised(app, trace, goal, shadow=False).trace) == NEEDED:
                print("Needles:", *goal.branches, file=sys.stderr)
                yield Needles(goal, needed)


def is_intact(app: RecordedApp, needles: Needles, trace: Events) -> bool:
    return app.run(trace, needles.goal).reached == len(trace)


def straws_for(app: RecordedApp, needles: Needles) -> list[list[Event]]:
    """For each needed event, the random taps that can come before it twice and leave the goal where it is."""
    events = needles.events
    return [
        [tap for tap in random_taps(n, _STRAWS) if is_intact(app, needles, (*events[:n], tap, tap, *events[n:]))]
        for n in range(NEEDED)
    ]


def haystack(needles: Needles, straws: Sequence[Sequence[Event]], chance: random.Random) -> Events:
    gaps = chance.choices([n for n in range(NEEDED) if straws[n]], k=TAPS - NEEDED)
    kinds = [chance.sample(each, chance.randint(1, len(each))) if each else [] for each in straws]
    parts = ((*chance.choices(kinds[n], k=gaps.count(n)), needed) for n, needed in enumerate(needles.events))
    return tuple(event for part in parts for event in part)


def cases(runner: AppRunner, app: RecordedApp) -> Iterator[tuple[Goal, Events]]:
    known = [(each, straws_for(app, each)) for each in islice(find_needles(runner, app), _GOALS)]
    known = [(needles, straws) for needles, straws in known if any(straws)]
    for seed in range(_DRAWS * SEEDS if known else 0):
        needles, straws = known[seed % len(known)]
        if is_intact(app, needles, trace := haystack(needles, straws, random.Random(seed))):
            yield needles.goal, trace


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--black-box", action="store_true", help="never shadow")
    arguments = parser.parse_args()
    print_head("App", "Seeds", "Goals", "Median runs", "Range", "Median length")
    for path in apks_in(arguments):
        with open_app(path, scope=SCOPE) as runner:
            app, goals, runs, lengths = RecordedApp(runner), set(), [], []
            for goal, trace in islice(cases(runner, app), SEEDS):
                result = minimised(app, trace, goal, shadow=not arguments.black_box)
                print(*goal.branches, result.runs, "runs,", len(result.trace), "events", file=sys.stderr)
                goals.add(goal)
                runs.append(result.runs)
                lengths.append(len(result.trace))
            if runs:
                spread = f"{min(runs)} to {max(runs)}"
                print_row([path.stem, len(runs), len(goals), f"{median(runs):g}", spread, f"{median(lengths):g}"])


if __name__ == "__main__":
    main()
