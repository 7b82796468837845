"""Guesses at the events that matter, from what one successful run showed. The oracle decides.

A run is the observation of the launch and then one for each event, the last of which reached the goal.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from droidconc.minimize.oracle import Observation
from droidconc.model.step import LIBRARY, SCREEN, WORLD

Run = Sequence[Observation]
Positions = tuple[int, ...]  # Of events in the trace, counting from 0.

_LAYOUT = 1  # The name of a screen that changes with where an event would go.


class _Route(NamedTuple):
    length: int = 0
    last: int = -1
    rest: _Route | None = None


def propose(run: Run) -> set[Positions]:
    """Routes through the UI with no loops, alone and by way of the events that the goal depends on."""
    if len(run) < 2:
        return set()
    found = {route(run, level) for level in range(len(run[0].place))}
    for deep, library in ((False, False), (True, False), (True, True)):
        found.add(route(run, _LAYOUT, dependencies(run, deep=deep, library=library)))
    return found | {route(run, _LAYOUT, {each for each in range(len(run) - 1) if not is_read_only(run, each)})}


def is_read_only(run: Run, position: int) -> bool:
    step = run[position + 1]
    return not step.opaque and all(write.old == write.new for write in step.writes.values())


def route(run: Run, level: int, anchors: Collection[int] = ()) -> Positions:
    """The shortest subsequence with the anchors and the last event, each on the screen on which it was made."""
    best = {run[0].place[level]: _Route()}
    for position in range(len(run) - 1):
        before, after = run[position].place[level], run[position + 1].place[level]
        extended = _Route(best[before].length + 1, position, best[before])
        if position in anchors or position == len(run) - 2 or run[position + 1].advances:
            best = {after: extended}
        elif after not in best or extended.length < best[after].length:
            best[after] = extended
    positions, link = [], best[run[-1].place[level]]
    while link.rest is not None:
        positions.append(link.last)
        link = link.rest
    return tuple(reversed(positions))


def dependencies(run: Run, *, deep: bool, library: bool) -> set[int]:
    """The events that last changed what the goal's event read.

    With `deep`, also what those read, and so on. With `library`, an event that runs library code reads all that such
    code can. The screen is left to `route`.
    """
    initial = {location: write.old for step in reversed(run[1:]) for location, write in step.writes.items()}
    wanted = set(run[-1].reads)
    found = set()
    for position in reversed(range(len(run) - 2)):
        step = run[position + 1]
        changes = {
            location: write
            for location, write in step.writes.items()
            if write.old != write.new and location not in (SCREEN, WORLD)
        }
        # A value that the launch had left there needs no event to write it.
        needed = any(changes[location].new != initial[location] for location in wanted & changes.keys())
        wanted -= changes.keys()
        if needed or (library and LIBRARY in wanted and any(write.shared for write in changes.values())):
            found.add(position)
        if step.advances or (deep and position in found):
            wanted |= step.reads
    return found


def padded(run: Run, kept: Positions) -> Iterator[Positions]:
    """With one more event that changed nothing. Such an event can absorb a dialog that is only sometimes there."""
    for start, stop in zip((-1, *kept), kept, strict=False):
        screen = run[stop].place[_LAYOUT]
        idle = (each for each in range(start + 1, stop) if run[each].place[_LAYOUT] == screen)
        for position, _ in zip((each for each in idle if is_read_only(run, each)), range(2), strict=False):
            yield tuple(sorted((*kept, position)))


def loops(run: Run) -> list[range]:
    """Stretches of several events that end on the screen where they began, the longest first."""
    found = [range(*ends) for ends in combinations(range(len(run) - 1), 2)]
    closed = [each for each in found if len(each) > 1 and run[each.start].place[0] == run[each.stop].place[0]]
    return sorted(closed, key=len, reverse=True)
