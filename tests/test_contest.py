"""The search on WHILE programs, with no JVM."""

import random
from collections import Counter
from itertools import product

import pytest

from droidconc.explore.contest import Contest
from droidconc.explore.pruning import PRUNINGS
from droidconc.model.event import Event
from while_programs import WhileRunner, any_input, random_program

STOPPED, PLAYING, SKIPPING = range(3)
PLAY_OR_SKIP = ("if", "l2", ("eq", "a", SKIPPING), ("set", "g", SKIPPING), [])
MUSIC_PLAYER = (
    "if",
    "l0",
    ("eq", "g", STOPPED),
    ("if", "l1", ("eq", "a", PLAYING), ("set", "g", PLAYING), PLAY_OR_SKIP),
    ("if", "l3", ("eq", "a", STOPPED), ("set", "g", STOPPED), []),
)


def search(program, bound, prunings, inputs=5):
    covered = set()
    contest = Contest(
        WhileRunner(program), any_input(inputs), prunings, lambda path: covered.update(path.step.branches)
    )
    contest.search(bound)
    return contest, covered


def test_example_2_gives_the_papers_numbers():
    contest, covered = search(MUSIC_PLAYER, 2, ["read-only"])
    assert [(level.paths, level.kept) for level in contest.levels] == [(3, 2), (4, 2)]
    assert len(covered) == 8


def test_classic_extends_everything():
    contest, _ = search(MUSIC_PLAYER, 2, [])
    assert [(level.paths, level.kept) for level in contest.levels] == [(3, 3), (7, 7)]


def test_merging_ends_the_search_once_no_state_is_new():
    contest, _ = search(MUSIC_PLAYER, 10, ["merge"])
    assert [level.paths for level in contest.levels] == [3, 4]


def test_storing_the_input_is_a_write_even_where_the_value_stays():
    program = [("if", "l0", ("eq", "g", 3), [], []), ("set", "g", "a")]
    assert "l0:taken" in search(program, 2, PRUNINGS)[1]


def test_independence_drops_one_order_of_two_counters():
    program = ("if", "l0", ("eq", "a", 0), ("set", "g", ("add", "g", 1)), ("set", "h", ("add", "h", 1)))
    contest, _ = search(program, 3, ["independence"])
    assert [level.kept for level in contest.levels] == [2, 3, 4]


def test_a_wide_input_is_solved_across_events():
    guard = ("if", "l0", ("eq", ("sub", ("mul", "g", 7), "a"), 987_654_321), [], [])
    assert "l0:taken" in search([guard, ("set", "g", "a")], 2, PRUNINGS, inputs=200_000_000)[1]


def brute_force(program, bound, inputs):
    runner, covered = WhileRunner(program), set()
    for sequence in product(range(inputs), repeat=bound):
        runner.restart()
        for value in sequence:
            covered |= runner.fire(Event.of("input", a=value)).branches
    return covered


@pytest.mark.parametrize("prunings", [[name] for name in PRUNINGS] + [list(PRUNINGS)], ids="+".join)
def test_a_pruning_reaches_every_branch_that_brute_force_does(prunings):
    pruned = Counter()
    for seed in range(80):
        program = random_program(random.Random(seed))
        contest, covered = search(program, 3, prunings)
        assert covered == brute_force(program, 3, 5), seed
        assert contest.divergences == 0, seed
        pruned += sum((level.pruned for level in contest.levels[:-1]), Counter())
    assert pruned.keys() == set(prunings)
    assert pruned.total() > 20
