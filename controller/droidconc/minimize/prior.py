"""How likely a subtrace is to have each rate of success, and the bounds that follow (section 5.2 of the paper)."""

from collections.abc import Iterable, Sequence
from math import comb, prod

from droidconc.minimize.parameters import Parameters, Tally

Prior = Sequence[tuple[float, float]]  # Rates, each with its weight.

# Round-robin's subtraces by their rate in twentieths, as `scripts.bench.minimize.flaky` counted them on real apps.
_COUNTS = (175, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 2, 3, 2, 7, 3, 1, 12, 29, 57)
# One more of each keeps every rate possible.
PRIOR: Prior = tuple((successes / 20, count + 1) for successes, count in enumerate(_COUNTS))

EPSILON = 0.05
_SLACK = 1e-9  # So that 0.9 - 0.05 is 0.85.


def likelihood(tally: Tally, prior: Prior = PRIOR, at_least: float = 0) -> float:
    """The weight of one order of these outcomes, among the traces whose rate is at least the given one."""
    return sum(
        weight * rate**tally.successes * (1 - rate) ** tally.failures
        for rate, weight in prior
        if rate >= at_least - _SLACK
    )


def reliable_rate(parameters: Parameters) -> float:
    return max(0, parameters.threshold / parameters.trials - EPSILON)


def chance_reliable(check: Tally, parameters: Parameters, prior: Prior = PRIOR) -> float:
    """p1: that a trace with this check succeeds at `reliable_rate` or more."""
    return likelihood(check, prior, reliable_rate(parameters)) / likelihood(check, prior)


def chance_minimal(neighbours: Iterable[Tally | None], parameters: Parameters, prior: Prior = PRIOR) -> float:
    """p2: that no trace with one event less succeeds at the threshold's rate.

    Each neighbour is the tally of such a trace, or None if all that is known is that it did not pass (Lemma 1).
    """
    trials = parameters.trials
    failing = [(comb(trials, each), Tally(each, trials - each)) for each in range(parameters.threshold)]

    def too_weak(tally: Tally | None) -> float:
        cases = failing if tally is None else [(1, tally)]
        strong = sum(ways * likelihood(case, prior, parameters.threshold / trials) for ways, case in cases)
        return 1 - strong / sum(ways * likelihood(case, prior) for ways, case in cases)

    return prod(map(too_weak, neighbours))
