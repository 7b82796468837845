"""The default minimiser. It descends on little evidence, tests the end in full, and backs up only if that fails."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from math import sqrt
from operator import add

from droidconc.minimize import proposals
from droidconc.minimize.groups import Group, remove_groups
from droidconc.minimize.judge import CAREFUL, Judge
from droidconc.minimize.oracle import CountingOracle, Events
from droidconc.minimize.parameters import Parameters, Tally
from droidconc.minimize.proposals import Positions, Run

_TYPICAL_LENGTH = 5  # Of a result: the paper's average 3 to 4.6.
_WARY_STREAK = 6
_PATIENCE = 40  # The runs spent on making a result reliable, in full tests.
_MOST_PROPOSALS = 12
_LONGEST_FOR_LOOPS = 60


class Shrinker:
    def __init__(
        self, trace: Events, oracle: CountingOracle, judge: Judge, parameters: Parameters, *, shadow: bool
    ) -> None:
        self._oracle = oracle
        self._judge = judge
        self._parameters = parameters
        self._shadow = shadow
        self._accepted = [judge.trimmed(trace)]  # Each is shorter than the one before.
        self._ends: list[Events] = []  # Of the descents that did not pass.

    @property
    def trace(self) -> Events:
        return self._accepted[-1]

    def descend(self) -> Iterator[Events]:
        """Each shorter trace, down to one from which no event can be taken."""
        yield self.trace
        while self.trace:
            before = self.trace
            yield from self._follow_proposals()
            yield from self._remove_groups()
            yield from self._remove_loops()
            if self.trace == before:
                yield from self._remove_singles()
                yield from self._shorten_texts()
            if self.trace == before:
                return

    def harden(self) -> Iterator[Events]:
        """For a flaky app: repeats the descent, asking more of each step, until its end passes the paper's test."""
        original = self._accepted[0]
        limit = self._oracle.runs + _PATIENCE * self._parameters.trials
        for streak in (_WARY_STREAK, _WARY_STREAK, self._parameters.threshold):
            if self._judge.passes(self.trace) or self._oracle.runs > limit:
                break
            self._ends.append(self.trace)
            self._judge.streak = streak
            while len(self._accepted) > 1 and self._judge.first([self.trace]) is None:
                self._accepted.pop()
            yield from takewhile(lambda _: self._oracle.runs <= limit, self.descend())
        # A descent that ran out of patience may have stopped at a long trace that passes by luck.
        if self._oracle.runs > limit or not self._judge.passes(self.trace):
            yield self._most_reliable([original, *self._ends, self.trace])

    def _most_reliable(self, traces: Sequence[Events]) -> Events:
        """Rates that chance alone could part count as equal, so that a long trace does not win by luck."""
        tallies = dict.fromkeys(traces, Tally())
        for _ in range(2):  # A longer trace has to win twice.
            for trace, tally in tallies.items():
                tallies[trace] = Tally(*map(add, tally, self._judge.measure(trace), strict=False))
            best = max(tallies.values())
            winner = min((trace for trace, tally in tallies.items() if _is_as_good(tally, best)), key=len)
            if winner == min(tallies, key=len):
                break
        return winner

    def _follow_proposals(self) -> Iterator[Events]:
        trace = self.trace
        if self._take(_only(trace, kept) for kept in self._proposals(self._runs())):
            yield self.trace
        # Shadowing costs a run, which a short trace, or one that the screens alone explain, would not repay.
        if self._shadow and len(self.trace) > 2 * _TYPICAL_LENGTH:
            self._shadow, trace = False, self.trace
            runs = [outcome.observations for outcome in self._oracle.run([trace], shadowed=True)]
            if self._take(_only(trace, kept) for kept in self._proposals(runs)):
                yield self.trace

    def _proposals(self, runs: Sequence[Run]) -> list[Positions]:
        votes: Counter[Positions] = Counter()
        for run in runs:
            found = proposals.propose(run)
            votes.update(found)
            if found and self._judge.streak > 1:
                votes.update(proposals.padded(run, min(found, key=len)))
        # Once the first descent has proved too hasty, what was rejected makes room for further guesses.
        ranked = sorted(votes, key=lambda kept: (len(kept), -votes[kept], kept))
        hopeful = (
            kept for kept in ranked if len(kept) < len(self.trace) and self._judge.may_pass(_only(self.trace, kept))
        )
        return list(islice(hopeful, _MOST_PROPOSALS))

    def _remove_groups(self) -> Iterator[Events]:
        trace, kept = self.trace, list(range(len(self.trace)))

        def attempt(groups: Iterable[Group]) -> Group | None:
            offered: dict[Events, list[int]] = {}

            def candidates() -> Iterator[Events]:
                for group in groups:
                    rest = [position for position in kept if position not in group]
                    offered.setdefault(candidate := _only(trace, rest), rest)
                    yield candidate

            if (taken := self._judge.first(candidates())) is None:
                return None
            self._accepted.append(self._judge.trimmed(taken))
            before, kept[:] = frozenset(kept), offered[taken][: len(self.trace)]
            return before.difference(kept)

        for _ in remove_groups(self._chances(), attempt):
            yield self.trace
            if self._runs() and 2 * len(self.trace) <= len(trace):
                return  # The run of a much shorter trace gives better proposals.

    def _chances(self) -> dict[int, float]:
        """That each event is needed. The last one of an observed run is."""
        chances = dict.fromkeys(range(len(self.trace)), min(0.5, _TYPICAL_LENGTH / max(1, len(self.trace))))
        for run in self._runs()[:1] if self.trace else []:
            chances |= dict.fromkeys(proposals.route(run, 0), 0.6) | {len(self.trace) - 1: 1}
        return chances

    def _remove_loops(self) -> Iterator[Events]:
        """Such as opening a dialog and closing it, where neither event can go alone."""
        trace = self.trace
        for run in self._runs()[:1] if len(trace) <= _LONGEST_FOR_LOOPS else []:
            loops = [each for each in proposals.loops(run) if run[each.start].place[0] != run[each.start + 1].place[0]]
            if self._take(trace[: each.start] + trace[each.stop :] for each in loops[: len(trace)]):
                yield self.trace

    def _remove_singles(self) -> Iterator[Events]:
        if (taken := self._judge.first(neighbours(self.trace), CAREFUL)) is not None:
            self._accepted.append(self._judge.trimmed(taken))
            yield self.trace

    def _shorten_texts(self) -> Iterator[Events]:
        for position in range(len(self.trace)):
            while position < len(self.trace) and self._take(_with_shorter_text(self.trace, position)):
                yield self.trace

    def _take(self, candidates: Iterable[Events]) -> bool:
        if (taken := self._judge.first(candidates)) is not None:
            self._accepted.append(self._judge.trimmed(taken))
        return taken is not None

    def _runs(self) -> list[Run]:
        """What the trace's successful runs showed, without repeats."""
        runs = (outcome.observations for outcome in self._judge.successes(self.trace) if outcome.observations)
        return list({tuple(each.place for each in run): run for run in runs}.values())


def neighbours(trace: Events) -> Iterator[Events]:
    """The traces with one event less."""
    return (trace[:position] + trace[position + 1 :] for position in range(len(trace)))


def _is_as_good(tally: Tally, best: Tally) -> bool:
    pooled = (best.rate + tally.rate) / 2
    return best.rate - tally.rate <= 2.5 * sqrt(2 * pooled * (1 - pooled) / best.runs)


def _only(trace: Events, kept: Iterable[int]) -> Events:
    return tuple(trace[position] for position in kept)


def _with_shorter_text(trace: Events, position: int) -> Iterator[Events]:
    """Without all the typed text, then without each half, each quarter, and so on down to each character."""
    event = trace[position]
    text = str(dict(event.parameters).get("text", ""))
    size = len(text)
    while size:
        for start in reversed(range(0, len(text), size)):
            shorter = event.with_parameters({"text": text[:start] + text[start + size :]})
            yield (*trace[:position], shorter, *trace[position + 1 :])
        size //= 2
