"""The default minimiser at small cost, for what `explore` and `reach` have found."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from droidconc.minimize.judge import Judge
from droidconc.minimize.oracle import CountingOracle, Events, Outcome
from droidconc.minimize.parameters import Parameters
from droidconc.minimize.shrink import Shrinker
from droidconc.minimize.trials import trial
from droidconc.model.goals import Goal
from droidconc.model.step import Step
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget, BudgetSpentError


@dataclass
class _Oracle:
    app: AppRunner
    goal: Goal
    check: Callable[[], None]
    allowance: Budget
    width: int = 1

    def run(self, traces: Sequence[Events], *, shadowed: bool = False) -> list[Outcome]:
        outcomes = []
        for trace in traces:
            self.check()
            self.allowance.check()
            outcome, fired = trial(self.app, self.goal, trace, self.app.seed, "inputs" if shadowed else "off")
            self.allowance.restarts += 1
            self.allowance.events += fired
            outcomes.append(outcome)
        return outcomes


def shorten(
    app: AppRunner, events: Events, goal: Goal, allowance: Budget, check: Callable[[], None]
) -> tuple[Events, list[Step]] | None:
    """A simpler sequence, with the Steps of a replay that confirms it.

    The search ends early when the allowance is spent, or `check` raises BudgetSpentError.
    """
    oracle = CountingOracle(_Oracle(app, goal, check, allowance))
    shortest = events
    with suppress(BudgetSpentError):
        judge = Judge(oracle, Parameters(), events, oracle.run([events]))
        if judge.tally(events).successes:
            for shortest in Shrinker(events, oracle, judge, Parameters(), shadow=True).descend():  # noqa: B007
                pass
    if shortest == events:
        return None
    steps = app.replay(shortest)
    return (shortest, steps) if goal.after(*steps).is_empty else None
