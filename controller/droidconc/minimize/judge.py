"""Decides whether traces reach the goal, with as few repeats as the flakiness seen so far allows."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from droidconc.minimize.oracle import Events, Oracle, Outcome
from droidconc.minimize.parameters import Parameters, Tally

# The chance of wrongly giving up on a trace that has only failed. A hasty mistake is made good by a later candidate.
HASTY, CAREFUL = 0.25, 0.02


class Judge:
    """It remembers every run, so a trace that comes up again is judged from where it was left."""

    def __init__(self, oracle: Oracle, parameters: Parameters, trace: Events, check: Sequence[Outcome]) -> None:
        self._oracle = oracle
        self._parameters = parameters
        self._input = trace
        self._outcomes: defaultdict[Events, list[Outcome]] = defaultdict(list)
        self.streak = 1  # The successes that a trace needs, and above 1, needs again for each failure.
        self.is_flaky = False
        self.record(trace, check)
        successes, failures = self.tally(trace)
        if successes and failures and successes < parameters.input_threshold:
            # Only luck would take a part of such an input to the threshold, so ask that it be about as reliable.
            spread = math.sqrt(successes * failures / parameters.trials)
            self._parameters = replace(parameters, threshold=max(1, math.floor(successes - spread)))

    def record(self, trace: Events, outcomes: Sequence[Outcome]) -> None:
        known = self._outcomes[trace]
        known += outcomes
        self.is_flaky |= len({outcome.reached for outcome in known}) > 1

    def tally(self, trace: Events) -> Tally:
        successes = len(self.successes(trace))
        return Tally(successes, len(self._outcomes.get(trace, ())) - successes)

    def successes(self, trace: Events) -> list[Outcome]:
        return [outcome for outcome in self._outcomes.get(trace, ()) if outcome.reached is not None]

    def first(self, candidates: Iterable[Events], risk: float = HASTY) -> Events | None:
        """The first that is accepted. Workers that it leaves idle start on the next ones."""
        remaining, width = iter(candidates), self._oracle.width
        window: list[Events] = []
        while True:
            hopeful = (each for each in chain(window, remaining) if self._lacking(each, risk) is not None)
            window = list(islice(hopeful, width))
            if not window or not self._lacking(window[0], risk):
                return window[0] if window else None
            self._run([each for each in dict.fromkeys(window) for _ in range(self._lacking(each, risk) or 0)][:width])

    def may_pass(self, trace: Events) -> bool:
        return self._lacking(trace, HASTY) is not None

    def passes(self, trace: Events) -> bool:
        """The paper's test. A trace that only just passes has to keep up that rate for as many runs again."""
        threshold, allowed = self._parameters.threshold, self._parameters.fatal - 1
        while True:
            successes, failures = self.tally(trace)
            tests = 2 if successes >= threshold and failures >= max(1, allowed) else 1
            if failures > tests * allowed or successes >= tests * threshold:
                return failures <= tests * allowed
            self._run([trace] * min(self._oracle.width, tests * threshold - successes))

    def measure(self, trace: Events) -> Tally:
        """The tally of fresh trials. That of the runs by which a trace was accepted or rejected is biased."""
        before = self.tally(trace)
        self._run([trace] * self._parameters.trials)
        after = self.tally(trace)
        return Tally(after.successes - before.successes, after.failures - before.failures)

    def trimmed(self, trace: Events) -> Events:
        """Without the events that none of its runs needed. Those runs were runs of its prefixes too."""
        length = max((outcome.reached or 0 for outcome in self.successes(trace)), default=len(trace))
        is_exact = all(outcome.observations for outcome in self.successes(trace))
        for end in {length, max(0, length - is_exact)} - {len(trace)}:
            if trace[:end] not in self._outcomes:
                runs = self._outcomes[trace]
                self._outcomes[trace[:end]] = [run if (run.reached or 0) <= end else Outcome(None) for run in runs]
        return trace[:length]

    def _lacking(self, trace: Events, risk: float) -> int | None:
        """The successes that it still needs; None if it is rejected."""
        tally = self.tally(trace)
        if not tally.successes and tally.failures >= self._hopeless(risk):
            return None
        if self.streak == 1:
            return 0 if tally.successes else 1
        if self._parameters.failed(tally):
            return None
        return max(0, min(self.streak * (1 + tally.failures), self._parameters.threshold) - tally.successes)

    def _hopeless(self, risk: float) -> int:
        """So many failures in a row are unlikely of a trace that is as reliable as the input."""
        if not self.is_flaky:
            return 1
        rate = min(self.tally(self._input).rate, self._parameters.threshold / self._parameters.trials, 0.99)
        return min(math.ceil(math.log(risk) / math.log(1 - rate)), self._parameters.trials)

    def _run(self, traces: Sequence[Events]) -> None:
        for trace, outcome in zip(traces, self._oracle.run(traces), strict=True):
            self.record(trace, [outcome])
