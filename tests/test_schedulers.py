"""Trace selection: the paper's worked schedules, and the MDP's policy against brute force."""

from functools import cache
from itertools import product
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from droidconc.errors import InputError
from droidconc.minimize import policy
from droidconc.minimize.nd3min import get_passing
from droidconc.minimize.oracle import Outcome
from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.prior import PRIOR, chance_minimal, chance_reliable
from droidconc.minimize.schedulers import SCHEDULERS

PAPER = Parameters()
# The runs of the paper's three traces that fail, counting from 0.
FAILING = [{0, 8, 15}, {0, 1, 2, 5, 6, 7, 8}, {19}]


class Scripted:
    width = 1

    def __init__(self):
        self.tallies, self.schedules = [Tally()] * 3, []

    def run(self, traces, shadowed=False):
        self.schedules.append([traces.count(index) for index in range(3)])
        outcomes = []
        for index in traces:
            success = self.tallies[index].runs not in FAILING[index]
            self.tallies[index] = self.tallies[index].plus(success)
            outcomes.append(Outcome(0 if success else None))
        return outcomes


@pytest.mark.parametrize(
    ("name", "schedules", "results"),
    [
        ("greedy", [[15, 0, 0], [5, 10, 0], [0, 0, 15], [0, 0, 5]], [(17, 3), (3, 7), (19, 1)]),
        ("round-robin", [[5, 5, 5], [8, 0, 7], [7, 0, 8]], [(17, 3), (2, 3), (19, 1)]),
        ("heuristic", [[5, 5, 5], [2, 0, 13]], [(6, 1), (2, 3), (18, 0)]),
    ],
)
def test_the_papers_worked_schedules(name, schedules, results):
    oracle = Scripted()
    assert get_passing(3, lambda index: index, oracle, SCHEDULERS[name], PAPER) == 2
    assert oracle.schedules == schedules
    assert oracle.tallies == results


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 17), st.integers(0, 3)), min_size=1, max_size=20))
@pytest.mark.parametrize("name", ["greedy", "round-robin", "heuristic"])
def test_a_schedule_is_as_full_as_the_limits_allow(name, pairs):
    tallies = [Tally(*pair) for pair in pairs]
    schedule, room = SCHEDULERS[name](tallies, PAPER), [PAPER.room(tally) for tally in tallies]
    assert all(0 <= runs <= most for runs, most in zip(schedule, room, strict=True))
    assert sum(schedule) == min(PAPER.round_size, sum(room))


def expected_rounds(count, parameters, schedules):
    """By plain recursion over every outcome, taking the best of `schedules(state)`."""

    def chance(tally, runs, failures):
        weights = [(rate, weight * rate**tally.successes * (1 - rate) ** tally.failures) for rate, weight in PRIOR]
        ways = comb(runs, failures) / sum(weight for _, weight in weights)
        return ways * sum(weight * rate ** (runs - failures) * (1 - rate) ** failures for rate, weight in weights)

    chance = cache(chance)

    @cache
    def value(state):
        if any(map(parameters.passed, state)) or all(map(parameters.failed, state)):
            return 0
        return 1 + min(
            sum(
                prod(map(chance, state, schedule, failures, strict=False))
                * value(tuple(Tally(s + v - more, f + more) for (s, f), v, more in zip(state, schedule, failures)))  # noqa: B905
                for failures in product(*(range(runs + 1) for runs in schedule))
            )
            for schedule in schedules(state)
        )

    return value((Tally(),) * count)


@pytest.mark.parametrize(
    ("count", "trials", "threshold", "size"),
    [(2, 8, 6, 5), (2, 6, 6, 4), (3, 5, 4, 3), (3, 5, 3, 4), (4, 3, 2, 3), (5, 2, 2, 3)],
)
def test_the_policy_matches_brute_force(count, trials, threshold, size):
    parameters = Parameters(trials=trials, threshold=threshold, round_size=size)

    def every_schedule(state):
        return [each for each in product(*(range(parameters.room(t) + 1) for t in state)) if 0 < sum(each) <= size]

    solved = policy.solve(count, parameters)
    best = expected_rounds(count, parameters, every_schedule)
    assert solved.expected_rounds == pytest.approx(best)
    assert expected_rounds(count, parameters, lambda state: [solved.schedule(state)]) == pytest.approx(best)


def test_the_policy_beats_the_other_schedulers_with_the_papers_parameters():
    rounds = {name: expected_rounds(2, PAPER, lambda s, f=each: [f(s, PAPER)]) for name, each in SCHEDULERS.items()}
    assert rounds["mdp"] <= min(rounds.values()) + 1e-9
    assert rounds["mdp"] < rounds["greedy"]


def test_the_policy_is_kept_on_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDCONC_CACHE", str(tmp_path))
    solved = policy.solve(3, PAPER)
    policy.load_policy.__wrapped__(3, PAPER)
    monkeypatch.delattr(policy, "solve")
    loaded = policy.load_policy.__wrapped__(3, PAPER)
    assert all((loaded.choices[block] == choices).all() for block, choices in solved.choices.items())


def test_more_than_five_candidates_are_left_to_the_heuristic():
    tallies = [Tally(3, 0), *[Tally(1, 1)] * 5]
    assert SCHEDULERS["mdp"](tallies, PAPER) == SCHEDULERS["heuristic"](tallies, PAPER)


def test_an_mdp_that_is_too_large_is_refused():
    with pytest.raises(InputError, match="heuristic"):
        policy.solve(5, Parameters(trials=100, threshold=60))


def test_the_bounds():
    prior = [(0.5, 1), (0.9, 1)]
    assert chance_reliable(Tally(2, 1), PAPER, prior) == pytest.approx(0.081 / (0.081 + 0.125))
    strong, weak = (sum(comb(20, s) * p**s * (1 - p) ** (20 - s) for s in range(18)) for p in (0.9, 0.5))
    assert chance_minimal([None] * 3, PAPER, prior) == pytest.approx((weak / (weak + strong)) ** 3)
    assert chance_minimal([Tally(0, 1)], PAPER, prior) == pytest.approx(0.5 / 0.6)
    assert chance_minimal([], PAPER) == 1
