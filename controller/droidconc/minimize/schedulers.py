"""Trace selection (section 4 of the paper): how a round's runs are shared among the candidates."""

from collections.abc import Callable, Sequence

from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.policy import MOST_CANDIDATES, load_policy

# Gives the number of runs for each candidate. None of them has passed yet, and not all have failed.
Scheduler = Callable[[Sequence[Tally], Parameters], list[int]]


def greedy(tallies: Sequence[Tally], parameters: Parameters) -> list[int]:
    schedule, free = [], parameters.round_size
    for tally in tallies:
        schedule.append(min(parameters.room(tally), free))
        free -= schedule[-1]
    return schedule


def round_robin(tallies: Sequence[Tally], parameters: Parameters) -> list[int]:
    schedule = [0] * len(tallies)
    _deal(schedule, range(len(tallies)), tallies, parameters)
    return schedule


def heuristic(tallies: Sequence[Tally], parameters: Parameters) -> list[int]:
    """Figure 3: confirm the traces that are likely to pass, then discard those that are likely to fail."""
    if not any(tally.runs for tally in tallies):
        return round_robin(tallies, parameters)
    schedule, size = [0] * len(tallies), parameters.round_size
    alive = [index for index, tally in enumerate(tallies) if parameters.room(tally)]
    alive.sort(key=lambda index: (tallies[index].rate, tallies[index].successes), reverse=True)
    likely = [index for index in alive if tallies[index].successes and tallies[index].rate >= parameters.confidence]
    deferred = []
    for index in likely:
        tally, free = tallies[index], size - sum(schedule)
        needed = min(parameters.room(tally), _expected(parameters.threshold - tally.successes, tally.successes, tally))
        if free < needed <= size:
            deferred.append(index)
        else:
            schedule[index] = min(needed, free)
    _deal(schedule, deferred, tallies, parameters)
    for index in alive[len(likely) :]:
        tally = tallies[index]
        needed = min(parameters.room(tally), _expected(parameters.fatal - tally.failures, tally.failures, tally))
        schedule[index] = min(needed, size - sum(schedule))
    _deal(schedule, range(len(tallies)), tallies, parameters)
    return schedule


def mdp(tallies: Sequence[Tally], parameters: Parameters) -> list[int]:
    """The policy with the fewest expected rounds."""
    if not 2 <= len(tallies) <= MOST_CANDIDATES:
        return heuristic(tallies, parameters)
    return load_policy(len(tallies), parameters).schedule(tallies)


SCHEDULERS: dict[str, Scheduler] = {"greedy": greedy, "round-robin": round_robin, "heuristic": heuristic, "mdp": mdp}


def _expected(wanted: int, seen: int, tally: Tally) -> int:
    """The runs that give `wanted` more of an outcome at the rate so far, in whole numbers so that none is rounded."""
    return -(-wanted * tally.runs // seen) if tally.runs else wanted


def _deal(schedule: list[int], among: Sequence[int], tallies: Sequence[Tally], parameters: Parameters) -> None:
    """Fills the schedule one run at a time."""
    while (free := parameters.round_size - sum(schedule)) and (
        among := [index for index in among if schedule[index] < parameters.room(tallies[index])]
    ):
        for index in among[:free]:
            schedule[index] += 1
