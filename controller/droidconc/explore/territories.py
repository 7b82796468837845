"""How much uncovered code lies behind each page of the app."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from droidconc.dex.names import descriptor_of
from droidconc.model.place import Place
from droidconc.model.step import Step


class Territories:
    """A page's territory is its activity's class and those of the callbacks that ran on it, with their nested ones."""

    def __init__(self, branches: Iterable[str]) -> None:
        self._missing = Counter(map(_outermost, branches))
        self._classes: dict[Place, set[str]] = defaultdict(set)
        self._wealth: dict[Place, float] = {}

    def cover(self, branches: Iterable[str]) -> None:
        for branch in branches:
            self._missing[_outermost(branch)] -= 1
            self._wealth.clear()

    def observe(self, before: Place | None, place: Place, step: Step) -> None:
        """`step` led from `before` to `place`."""
        ran = set(map(_outermost, step.entries))
        if before is not None and before.activity != place.activity:
            ran -= self._classes[before]
        ran.add(_outermost(descriptor_of(place.activity)))
        if before is not None and place.is_dialog and before.activity == place.activity:
            ran |= self._classes[before]
        if not ran <= self._classes[place]:
            self._classes[place] |= ran
            self._wealth.pop(place, None)

    def wealth(self, place: Place) -> float:
        """A factor on the worth of trying something there: 0.2 with no branch left, 1 with 15, and 1.6 with 127."""
        if place not in self._wealth:
            missing = sum(self._missing[each] for each in self._classes[place])
            self._wealth[place] = (1 + math.log2(1 + missing)) / 5
        return self._wealth[place]


def _outermost(name: str) -> str:
    """The top-level class of a descriptor, a method or a branch."""
    return name.partition(";")[0].partition("$")[0]
