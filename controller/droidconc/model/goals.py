"""What a trace must still do when it has been shortened."""

from dataclasses import dataclass, replace

from droidconc.model.crash import Identity
from droidconc.model.step import Step


@dataclass(frozen=True)
class Goal:
    """It is reached once all its parts have been met, in any order."""

    crash: Identity | None = None
    activities: frozenset[str] = frozenset()
    branches: frozenset[str] = frozenset()
    places: frozenset[frozenset[str]] = frozenset()  # Targets of `reach`: each is met by any of its pieces of evidence.

    @property
    def is_empty(self) -> bool:
        return not (self.crash or self.activities or self.branches or self.places)

    def after(self, *steps: Step) -> Goal:
        """What is left of it."""
        crashed = any(step.crash and step.crash.identity == self.crash for step in steps)
        seen = {each for step in steps for each in (*step.branches, *step.marks, *step.passed, step.activity)}
        places = frozenset(evidence for evidence in self.places if evidence.isdisjoint(seen))
        return Goal(None if crashed else self.crash, self.activities - seen, self.branches - seen, places)

    def without(self, part: Goal) -> Goal:
        return replace(self, activities=self.activities - part.activities, branches=self.branches - part.branches)

    def __str__(self) -> str:
        crash = [f"{self.crash[0]} in {self.crash[1] or 'the app'}"] if self.crash else []
        return ", ".join([*crash, *sorted(self.activities), *sorted(self.branches)])
