"""Limits on a search, in time and in events."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from droidconc.model.event import Event
from droidconc.model.step import Step
from droidconc.runner.protocol import Mode, Runner

RESTART_COST = 20  # In events: about their ratio on a phone.


class BudgetSpentError(Exception):
    """Its message is why the search stopped."""


@dataclass
class Budget:
    max_seconds: float = math.inf
    max_cost: float = math.inf
    events: int = 0
    restarts: int = 0
    interrupted: bool = False
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def cost(self) -> int:
        return self.events + RESTART_COST * self.restarts

    def check(self, cost: int = 0) -> None:
        """Raises BudgetSpentError unless that much more can be spent."""
        if self.interrupted:
            raise BudgetSpentError("interrupted")
        if self.cost + cost > self.max_cost:
            raise BudgetSpentError("events")
        if self.restarts and self.seconds >= self.max_seconds:
            raise BudgetSpentError("time")


@dataclass
class MeteredRunner:
    runner: Runner
    budget: Budget
    before_restart: Callable[[], None]  # The state is about to be lost anyway, so this may use the app for free.

    def restart(self, mode: Mode = "inputs") -> Step:
        self.before_restart()
        self.budget.check(RESTART_COST)
        self.budget.restarts += 1
        return self.runner.restart(mode)

    def fire(self, event: Event) -> Step:
        self.budget.check(1)
        self.budget.events += 1
        return self.runner.fire(event)

    def forget(self) -> None:
        self.runner.forget()
