"""Five needed events among 500, with an oracle that says only yes or no, beside picire.

python -m scripts.bench.minimize.needles
"""

import random
from collections.abc import Sequence
from statistics import median

import picire

from droidconc.minimize.oracle import Events, Outcome
from droidconc.minimize.session import Method, Minimisation
from droidconc.model.event import Event

LENGTH, NEEDED, SEEDS = 500, 5, 20
HAYSTACK = tuple(Event.of("key", key=number) for number in range(LENGTH))


class Needles:
    width = 1

    def __init__(self, seed: int, *, stops_early: bool = False) -> None:
        """With `stops_early` it also tells where the goal was reached, as a real run does."""
        self.needed = tuple(HAYSTACK[each] for each in sorted(random.Random(seed).sample(range(LENGTH), NEEDED)))
        self._stops_early = stops_early

    def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
        return [Outcome(self._reached(trace)) for trace in traces]

    def _reached(self, trace: Events) -> int | None:
        if not set(trace).issuperset(self.needed):
            return None
        return trace.index(self.needed[-1]) + 1 if self._stops_early else len(trace)


def our_calls(oracle: Needles) -> int:
    minimisation = Minimisation(HAYSTACK, oracle, Method(shadow=False))
    minimisation.perform()
    assert minimisation.trace == oracle.needed
    return minimisation.runs


def picire_calls(oracle: Needles) -> int:
    tested: list[Events] = []

    def test(kept: list[int], _name: object) -> object:
        tested.append(tuple(HAYSTACK[each] for each in kept))
        return picire.Outcome.PASS if oracle.run(tested[-1:])[0].reached is None else picire.Outcome.FAIL

    assert tuple(HAYSTACK[each] for each in picire.DD(test)(list(range(LENGTH)))) == oracle.needed
    return sum(trace != HAYSTACK for trace in tested)


def main() -> None:
    print("| Minimiser | Median runs | Range |\n|---|--:|--:|")
    for name, calls in {
        "picire": [picire_calls(Needles(seed)) for seed in range(SEEDS)],
        "droidconc, told only yes or no": [our_calls(Needles(seed)) for seed in range(SEEDS)],
        "droidconc, also told when": [our_calls(Needles(seed, stops_early=True)) for seed in range(SEEDS)],
    }.items():
        print(f"| {name} | {median(calls):g} | {min(calls)} to {max(calls)} |")


if __name__ == "__main__":
    main()
