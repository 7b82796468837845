"""The paper's parameters, and what they make of a trace's runs so far."""

from dataclasses import dataclass
from typing import NamedTuple

from droidconc.errors import InputError


class Tally(NamedTuple):
    successes: int = 0
    failures: int = 0

    @property
    def runs(self) -> int:
        return self.successes + self.failures

    @property
    def rate(self) -> float:
        return self.successes / self.runs if self.runs else 0.0

    def plus(self, success: bool) -> Tally:
        return Tally(self.successes + success, self.failures + (not success))


@dataclass(frozen=True)
class Parameters:
    parts: int = 5  # n: the subtraces that a trace is first cut into.
    trials: int = 20  # nr
    threshold: int = 0  # st: the successes among the trials with which a trace passes. 0 stands for 90% of them.
    round_size: int = 15  # m: the runs that are scheduled at once.
    confidence: float = 0.8  # c: the rate from which the heuristic expects a trace to pass.

    def __post_init__(self) -> None:
        if not self.threshold:
            object.__setattr__(self, "threshold", -(-9 * self.trials // 10))
        if self.threshold > self.trials:
            raise InputError(f"--threshold is {self.threshold}, which is more than the {self.trials} of --trials")

    @property
    def fatal(self) -> int:
        """The failures after which a trace can no longer pass."""
        return self.trials - self.threshold + 1

    @property
    def input_threshold(self) -> int:
        """The successes that the paper asks of its input: 15 of 20."""
        return min(self.threshold, -(-3 * self.trials // 4))

    def passed(self, tally: Tally) -> bool:
        return tally.successes >= self.threshold

    def failed(self, tally: Tally) -> bool:
        return tally.failures >= self.fatal

    def room(self, tally: Tally) -> int:
        """The most runs that can still be of use to a trace."""
        return 0 if self.failed(tally) else self.trials - tally.runs
