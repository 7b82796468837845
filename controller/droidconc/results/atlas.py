"""map.json: the places that confirming replays came to, the moves between them, and the conditions of branches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from droidconc.model.event import Event
from droidconc.model.expr import negate
from droidconc.model.formula import formula
from droidconc.model.place import Place, place_of
from droidconc.model.step import Step
from droidconc.runner.pictures import MAX_PLACES, Camera

MAP = "map.json"
_TWO_WAYS = {"taken": "not", "not": "taken"}
_CONDITION_LENGTH = 400


@dataclass
class Site:
    place: Place
    picture: str = ""
    crashes: list[str] = field(default_factory=list)  # The exceptions of those that began here.


@dataclass
class Atlas:
    screens: list[Site] = field(default_factory=list)
    moves: list[tuple[int, int, str]] = field(default_factory=list)  # From, to, and the first event that did so.
    # By branch id, what the arm needs; under `SITE:other`, what held at a switch.
    conditions: dict[str, str] = field(default_factory=dict)

    def camera(self) -> Camera:
        return Camera([each.place for each in self.screens])

    def travel(self, events: Sequence[Event], steps: Sequence[Step], save: Callable[[bytes], str]) -> None:
        """`steps` begins with the one before the first event. `save` gives a picture's name."""
        known = {move[:2] for move in self.moves}
        numbers = [self._number(step, save) for step in steps]
        for event, (start, end) in zip(events, pairwise(numbers), strict=False):
            if start is not None and end is not None and start != end and (start, end) not in known:
                known.add((start, end))
                self.moves.append((start, end, " ".join(map(str, filter(None, [event.kind, event.widget])))))

    def mark(self, step: Step, exception: str) -> None:
        """`step` is the last before a crash."""
        if (number := self._number(step, lambda _: "")) is not None:
            self.screens[number].crashes.append(exception)

    def note(self, step: Step, covered: set[str]) -> None:
        """Keeps the conditions of the arms that the Step passed by."""
        for site, arm, condition in step.decisions:
            other = f"{site}:{_TWO_WAYS.get(arm, 'other')}"
            if "!" not in site and other not in self.conditions and other not in covered:
                self.conditions[other] = formula(negate(condition) if arm in _TWO_WAYS else condition)[
                    :_CONDITION_LENGTH
                ]

    def _number(self, step: Step, save: Callable[[bytes], str]) -> int | None:
        if step.ends_run or (place := place_of(step.screen, step.activity)) is None:
            return None
        if (number := place.among([each.place for each in self.screens])) is None:
            if (number := len(self.screens)) >= MAX_PLACES:
                return None
            self.screens.append(Site(place))
        if step.picture and not self.screens[number].picture:
            self.screens[number].picture = save(step.picture)
        return number
