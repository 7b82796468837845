"""What a trace must still do when it has been shortened."""

from dataclasses import dataclass, replace

from droidconc.model.step import Step


@dataclass(frozen=True)
class Goal:
    """It is reached once all its parts have been met, in any order."""

    crash: tuple[str, str] | None = None  # The exception and the frame.
    activities: frozenset[str] = frozenset()
    branches: frozenset[str] = frozenset()

    @property
    def is_empty(self) -> bool:
        return not (self.crash or self.activities or self.branches)

    def after(self, step: Step) -> "Goal":
        """What is left of it."""
        crashed = step.crash is not None and step.crash.identity == self.crash
        return replace(
            self,
            crash=None if crashed else self.crash,
            activities=self.activities - {step.activity},
            branches=self.branches - step.branches,
        )

    def __str__(self) -> str:
        crash = [f"{self.crash[0]} in {self.crash[1] or 'the app'}"] if self.crash else []
        return ", ".join([*crash, *sorted(self.activities), *sorted(self.branches)])
