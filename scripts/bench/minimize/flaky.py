"""The paper's experiment: 500 random taps for each activity that they reach, on an app that is made flaky.

python -m scripts.bench.minimize.flaky FOLDER_OF_APKS mileage fantastischmemo myexpenses
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import mean, median
from typing import NamedTuple

from droidconc.minimize.nd3min import get_passing
from droidconc.minimize.oracle import Events, Outcome
from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.schedulers import SCHEDULERS
from droidconc.minimize.session import DEFAULT, Method, Minimisation
from droidconc.model.goals import Goal
from droidconc.runner.app import open_app
from scripts.bench.common import SCOPE, apks_in, parser_for, print_head, print_row
from scripts.bench.minimize.apps import FlakyOracle, RecordedApp, random_taps

_RELIABILITY_RUNS = 200


class Row(NamedTuple):
    runs: int
    rounds: int
    length: int
    reliability: float


def flaky(app: RecordedApp, activity: str, seed: str = "") -> FlakyOracle:
    """Every scheduler gets the same seed, and so the same luck in the check of the input."""
    goal = Goal(activities=frozenset([activity]))
    return FlakyOracle(
        app, goal, random.Random(activity + seed), dropped=0.01, dialog_at_launch=0.25, dialog_later=0.005
    )


def cases(app: RecordedApp, traces: Sequence[Events]) -> Iterator[tuple[str, Events]]:
    """Each activity but the first, with a trace that reaches it 18 times in 20."""
    reached = {trace: dict.fromkeys(edge.step.activity for edge in app.edges(trace)) for trace in traces}
    first = next(iter(reached[traces[0]]))
    for activity in sorted({name for names in reached.values() for name in names} - {first, ""}):
        hopeful = (trace for trace in traces if activity in reached[trace])
        if trace := next((trace for trace in hopeful if passes(flaky(app, activity), trace)), None):
            yield activity, trace


def passes(oracle: FlakyOracle, trace: Events) -> bool:
    return get_passing(1, lambda _: trace, oracle, SCHEDULERS["greedy"], Parameters(round_size=1)) is not None


def measure(
    app: RecordedApp, exact: RecordedApp, activity: str, trace: Events, scheduler: str, tried: dict[Events, Tally]
) -> Row:
    oracle = flaky(app, activity)

    class Watched:
        width = 1

        def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
            outcomes = oracle.run(traces, shadowed=shadowed)
            for each, outcome in zip(traces, outcomes, strict=True):
                tried[each] = tried.get(each, Tally()).plus(outcome.reached is not None)
            return outcomes

    minimisation = Minimisation(trace, Watched(), Method(scheduler))
    minimisation.perform()
    outcomes = flaky(exact, activity, "reliability").run([minimisation.trace] * _RELIABILITY_RUNS)
    reliability = mean(outcome.reached is not None for outcome in outcomes)
    return Row(minimisation.runs, minimisation.rounds, len(minimisation.trace), reliability)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--traces", type=int, default=10, help="the random traces for each app")
    parser.add_argument("--schedulers", nargs="*", default=[*SCHEDULERS, DEFAULT])
    options = parser.parse_args()
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    rates: Counter[int] = Counter()
    for path in apks_in(options):
        with open_app(path, scope=SCOPE) as runner:
            app, exact = RecordedApp(runner, skips_idle=True), RecordedApp(runner)
            for activity, trace in cases(app, [random_taps(seed) for seed in range(options.traces)]):
                for scheduler in options.schedulers:
                    tried: dict[Events, Tally] = {}
                    rows[scheduler].append(measure(app, exact, activity, trace, scheduler, tried))
                    print(activity, scheduler, rows[scheduler][-1], flush=True)
                    if scheduler == "round-robin":
                        rates.update(round(20 * tally.rate) for tally in tried.values())
    print_head("Scheduler", "Mean runs", "Median runs", "Mean rounds", "Mean length", "Mean reliability")
    for scheduler, results in rows.items():
        runs, rounds, lengths, reliabilities = zip(*results, strict=True)
        figures = f"{mean(runs):.0f}", f"{median(runs):.0f}", f"{mean(rounds):.1f}", f"{mean(lengths):.2f}"
        print_row([scheduler, *figures, f"{mean(reliabilities):.1%}"])
    print("\nRound-robin's subtraces, by their rate in twentieths:", tuple(rates[each] for each in range(21)))


if __name__ == "__main__":
    main()
