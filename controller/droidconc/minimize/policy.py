"""The exact solution of trace selection as a Markov decision process (section 4.3 of the paper).

States are grouped into *blocks* by the sorted numbers of runs that the living candidates have had. Within a block a
state is each candidate's failures, so the block's values are a small tensor with an axis for each candidate, and one
more place on each axis for "has failed", which holds the values of a block with one candidate less. A schedule leads
from a block to a single block, and the candidates' outcomes are independent. So the expected value of a schedule in
all of a block's states is that tensor times a small matrix along each axis, which numpy does for all schedules at once.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, combinations_with_replacement, pairwise
from math import comb
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from droidconc.cache import cached
from droidconc.errors import InputError
from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.prior import PRIOR, Prior, likelihood

MOST_CANDIDATES = 5
_MOST_WORK = 2e11  # Blocks times schedules times a tensor's size: about ten times what the paper's parameters take.
_MOST_CELLS = 1e8

Block = tuple[int, ...]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Policy:
    parameters: Parameters
    choices: dict[Block, NDArray[np.uint16]]  # For each state in the block, its schedule's place in `_schedules`.
    expected_rounds: float

    def schedule(self, tallies: Sequence[Tally]) -> list[int]:
        schedule = [self.parameters.room(tally) for tally in tallies]
        if sum(schedule) <= self.parameters.round_size:
            return schedule
        alive = sorted((index for index, room in enumerate(schedule) if room), key=lambda index: tallies[index].runs)
        block, state = zip(*((tallies[index].runs, tallies[index].failures) for index in alive), strict=True)
        best = _schedules(len(alive), self.parameters.round_size)[self.choices[block][state]]
        for index, runs in zip(alive, best, strict=True):
            schedule[index] = int(runs)
        return schedule


def solve(candidates: int, parameters: Parameters, prior: Prior = PRIOR) -> Policy:
    """Only full rounds are considered, since a further run never delays the decision."""
    _check_size(candidates, parameters)
    transitions = _transitions(parameters, prior)
    choices: dict[Block, NDArray[np.uint16]] = {}
    values: dict[Block, Floats] = {(): np.zeros(())}
    for alive in range(1, candidates + 1):
        blocks = list(_blocks(alive, candidates, parameters))
        table = np.zeros((len(blocks), *[parameters.fatal + 1] * alive))
        rows = np.zeros([parameters.trials + 1] * alive, np.int32)
        rows[tuple(np.array(blocks).T)] = range(len(blocks))
        for block, tensor in zip(blocks, table, strict=True):
            for axis in range(alive):
                tensor[(*[slice(None)] * axis, -1)] = values[block[:axis] + block[axis + 1 :]]
            rounds, choices[block] = _best(block, table, rows, transitions, parameters)
            successes = np.array(block) - _states(alive, parameters.fatal)
            undecided = (successes < parameters.threshold).all(axis=1).reshape(rounds.shape)
            tensor[(slice(-1),) * alive] = rounds * undecided
        values = dict(zip(blocks, table, strict=True))
    start = (0,) * candidates
    return Policy(parameters, choices, float(values[start][start]))


@cache
def load_policy(candidates: int, parameters: Parameters) -> Policy:
    """Solves it on first use, and keeps it in the user's cache."""

    def make(scratch: Path) -> Path:
        policy = solve(candidates, parameters)
        flat = np.concatenate([each.ravel() for each in policy.choices.values()])
        np.savez_compressed(scratch / "policy.npz", choices=flat, expected_rounds=policy.expected_rounds)
        return scratch / "policy.npz"

    key = (candidates, parameters.trials, parameters.threshold, parameters.round_size, PRIOR)
    digest = hashlib.sha256(repr(key).encode() + Path(__file__).read_bytes()).hexdigest()[:16]
    with np.load(cached(f"policies/{digest}.npz", make)) as saved:
        flat, expected_rounds = saved["choices"], float(saved["expected_rounds"])
    choices, start = {}, 0
    for alive in range(1, candidates + 1):
        for block in _blocks(alive, candidates, parameters):
            choices[block] = flat[start : start + parameters.fatal**alive].reshape([parameters.fatal] * alive)
            start += choices[block].size
    return Policy(parameters, choices, expected_rounds)


def _best(
    block: Block, table: Floats, rows: NDArray[np.int32], transitions: Floats, parameters: Parameters
) -> tuple[Floats, NDArray[np.uint16]]:
    """For each state of the block, the fewest expected rounds and the schedule that gives them."""
    alive, fatal = len(block), parameters.fatal
    shape = [fatal] * alive
    if alive * parameters.trials - sum(block) <= parameters.round_size:
        return np.ones(shape), np.zeros(shape, np.uint16)
    totals = _schedules(alive, parameters.round_size) + block
    allowed = np.flatnonzero((totals <= parameters.trials).all(axis=1))
    order = totals[allowed].argsort(axis=1)
    after, before = np.take_along_axis(totals[allowed], order, axis=1), np.array(block)[order]
    expected = table[rows[tuple(after.T)]]
    for axis in range(alive):  # Each product takes the first axis away, and adds its own at the end.
        matrices = transitions[before[:, axis], after[:, axis]]
        expected = expected.reshape(len(allowed), fatal + 1, -1).transpose(0, 2, 1) @ matrices
    # The axes are in the order of the next block; put them back in that of this one.
    strides = float(fatal) ** (alive - 1 - order.argsort(axis=1))
    places = (strides @ _states(alive, fatal).T).astype(np.intp)
    expected = np.take_along_axis(expected.reshape(len(allowed), -1), places, axis=1)
    return 1 + expected.min(axis=0).reshape(shape), allowed[expected.argmin(axis=0)].astype(np.uint16).reshape(shape)


def _transitions(parameters: Parameters, prior: Prior) -> Floats:
    """By runs before and after, and by failures after and before: one candidate's chance of that outcome."""
    fatal, size = parameters.fatal, parameters.trials + 1
    weight = cache(lambda runs, failures: likelihood(Tally(runs - failures, failures), prior))
    chances = np.zeros((size, size, fatal + 1, fatal))
    for before, after in combinations_with_replacement(range(size), 2):
        for failures in range(min(fatal, before + 1)):
            if after - before <= parameters.round_size and weight(before, failures):
                for more in range(after - before + 1):
                    chance = comb(after - before, more) * weight(after, failures + more) / weight(before, failures)
                    chances[before, after, min(failures + more, fatal), failures] += chance
    return chances


def _blocks(alive: int, candidates: int, parameters: Parameters) -> Iterator[Block]:
    """Later ones first. While all the candidates live, their runs add up to a whole number of rounds."""
    blocks = combinations_with_replacement(range(parameters.trials + 1), alive)
    for block in sorted(blocks, key=sum, reverse=True):
        if alive < candidates or sum(block) % parameters.round_size == 0:
            yield block


@cache
def _schedules(alive: int, size: int) -> Integers:
    """Every way to share a round's runs."""
    bars = [(-1, *each, size + alive - 1) for each in combinations(range(size + alive - 1), alive - 1)]
    return np.array([[after - before - 1 for before, after in pairwise(each)] for each in bars])


@cache
def _states(alive: int, fatal: int) -> Integers:
    return np.indices([fatal] * alive).reshape(alive, -1).T


def _check_size(candidates: int, parameters: Parameters) -> None:
    schedules = comb(parameters.round_size + candidates - 1, candidates - 1)
    tensor = (parameters.fatal + 1) ** candidates
    cells = comb(parameters.trials + candidates, candidates) * tensor / parameters.round_size
    largest = max(cells, schedules * tensor, (parameters.trials + 1) ** max(candidates, 4))
    if largest > _MOST_CELLS or cells * schedules > _MOST_WORK or schedules > np.iinfo(np.uint16).max:
        raise InputError("the MDP is too large to solve with these parameters; use --scheduler heuristic")
