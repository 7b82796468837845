"""One minimisation from end to end: the check of the input, the search, and the check of the result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from droidconc.errors import InputError
from droidconc.minimize.judge import Judge
from droidconc.minimize.nd3min import nd3min
from droidconc.minimize.oracle import CountingOracle, Events, Oracle, Outcome
from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.prior import chance_minimal, chance_reliable
from droidconc.minimize.schedulers import SCHEDULERS
from droidconc.minimize.shrink import Shrinker, neighbours

DEFAULT = "adaptive"


@dataclass(frozen=True)
class Method:
    scheduler: str = DEFAULT  # Any other is one of ND3MIN's.
    parameters: Parameters = field(default_factory=Parameters)
    shadow: bool = True
    input_threshold: int | None = None

    def __post_init__(self) -> None:
        if self.scheduler != DEFAULT and self.scheduler not in SCHEDULERS:
            raise InputError(f"--scheduler takes {', '.join([DEFAULT, *SCHEDULERS])}; not {self.scheduler!r}")
        if self.input_successes > self.parameters.trials:
            raise InputError(f"--input-threshold is more than the {self.parameters.trials} of --trials")

    @property
    def input_successes(self) -> int:
        """What the input must score. The default can work with less than the paper."""
        return self.input_threshold or (1 if self.scheduler == DEFAULT else self.parameters.input_threshold)


class Minimisation:
    """Its attributes are up to date at every moment, so a search that is cut short still leaves its best trace."""

    def __init__(self, trace: Events, oracle: Oracle, method: Method) -> None:
        self._oracle = oracle
        self._search = CountingOracle(oracle)
        self._neighbours: Iterable[Tally | None] = ()
        self.method = method
        self.original = self.trace = trace
        self.input_check = Tally()
        self.check = Tally()  # Empty until the search has ended.

    @property
    def runs(self) -> int:
        """Without the two checks."""
        return self._search.runs

    @property
    def rounds(self) -> int:
        return self._search.rounds

    @property
    def bounds(self) -> tuple[float, float]:
        """The paper's p1 and p2."""
        parameters = self.method.parameters
        return chance_reliable(self.check, parameters), chance_minimal(self._neighbours, parameters)

    def perform(self) -> bool:
        """False if the input does not reach the goal often enough to be minimised."""
        outcomes = self._trials()
        self.input_check = _tally(outcomes)
        if self.input_check.successes < self.method.input_successes:
            return False
        if self.method.scheduler == DEFAULT:
            self._shrink(outcomes)
        else:
            self._follow(nd3min(self.trace, self._search, SCHEDULERS[self.method.scheduler], self.method.parameters))
            self._neighbours = [None] * len(self.trace)
            self.check = _tally(self._trials())
        return True

    def _shrink(self, outcomes: Sequence[Outcome]) -> None:
        parameters = self.method.parameters
        judge = Judge(self._search, parameters, self.trace, outcomes)
        shrinker = Shrinker(self.trace, self._search, judge, parameters, shadow=self.method.shadow)
        self._follow(shrinker.descend())
        if not judge.is_flaky:
            outcomes = self._trials()
            if _tally(outcomes).failures:  # It is flaky after all, so these runs were part of the search.
                judge.record(self.trace, outcomes)
                self._search.runs += len(outcomes)
                self._search.rounds += -(-len(outcomes) // self._oracle.width)
        if judge.is_flaky:
            self._follow(shrinker.harden())
            outcomes = self._trials()
        self._neighbours = [judge.tally(each) for each in neighbours(self.trace)]
        self.check = _tally(outcomes)

    def _follow(self, traces: Iterable[Events]) -> None:
        for trace in traces:
            self.trace = trace

    def _trials(self) -> list[Outcome]:
        return self._oracle.run([self.trace] * self.method.parameters.trials)


def _tally(outcomes: Sequence[Outcome]) -> Tally:
    successes = sum(outcome.reached is not None for outcome in outcomes)
    return Tally(successes, len(outcomes) - successes)
