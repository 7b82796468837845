"""ND3MIN, as in Figure 2 of the paper: delta debugging in which a subtrace must succeed `st` times in `nr`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from droidconc.minimize.oracle import Events, Oracle
from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.schedulers import Scheduler


def nd3min(trace: Events, oracle: Oracle, scheduler: Scheduler, parameters: Parameters) -> Iterator[Events]:
    """Each shorter trace that passes. The last is the result."""

    def first(count: int, candidate: Callable[[int], Events]) -> Events | None:
        index = get_passing(count, candidate, oracle, scheduler, parameters)
        return None if index is None else candidate(index)

    # Figure 2 leaves this out, but the paper's tables have empty results that took only the two rounds of one test.
    if trace and first(1, lambda _: ()) is not None:
        yield ()
        return
    parts = parameters.parts
    while len(trace) > 1:
        parts = min(parts, len(trace))
        part, complement = _cut(trace, parts)
        if (passing := first(parts, part)) is not None:
            trace, parts = passing, parameters.parts
            yield trace
        elif parts > 2 and (passing := first(parts, complement)) is not None:  # Two halves are each other's.
            trace, parts = passing, parts - 1
            yield trace
        elif parts < len(trace):
            parts *= 2
        else:
            return


def get_passing(
    count: int, candidate: Callable[[int], Events], oracle: Oracle, scheduler: Scheduler, parameters: Parameters
) -> int | None:
    """The number of a candidate that passes. They are made on demand: all of a long trace's would fill the memory."""
    tallies = [Tally()] * count
    while not all(map(parameters.failed, tallies)):
        scheduled = [index for index, runs in enumerate(scheduler(tallies, parameters)) for _ in range(runs)]
        for index, outcome in zip(scheduled, oracle.run([candidate(index) for index in scheduled]), strict=True):
            tallies[index] = tallies[index].plus(outcome.reached is not None)
        if passed := [index for index in scheduled if parameters.passed(tallies[index])]:
            return passed[0]
    return None


def _cut(trace: Events, parts: int) -> tuple[Callable[[int], Events], Callable[[int], Events]]:
    spans: Sequence[tuple[int, int]] = list(pairwise(len(trace) * index // parts for index in range(parts + 1)))
    return lambda index: trace[slice(*spans[index])], lambda index: trace[: spans[index][0]] + trace[spans[index][1] :]
