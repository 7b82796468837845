"""Runs one event after a path, with as few restarts as it can."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy

from droidconc.explore.choices import Choice
from droidconc.explore.path import Path, with_inputs
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value
from droidconc.runner.protocol import Runner


class Executor:
    def __init__(self, runner: Runner, *, skips_resets: bool) -> None:
        """With `skips_resets`, the event after a read-only one is tried in the state that it left."""
        self._runner = runner
        self._skips_resets = skips_resets
        self.root = Path(runner.restart())
        self._at: Path | None = self.root
        self.divergences = 0  # Runs that did not do what an earlier run or the solver predicted.

    @contextmanager
    def apart(self) -> Iterator[Executor]:
        """The same for a life of its own, which has not begun."""
        other = copy(self)
        other._at, other.divergences = None, 0
        try:
            yield other
        finally:
            self.divergences += other.divergences

    def run(self, prefix: Path, choice: Choice, inputs: Mapping[Expr, Value]) -> Path:
        """Extends `prefix`, after changing the parameters that `inputs` names, which may be those of earlier events.

        If the run ends before the last event, the result is the shorter path that it took.
        """
        same_inputs = all(inputs.get(variable, value) == value for variable, value in prefix.inputs.items())
        if self._at is not prefix or not same_inputs:
            replayed = self._replay(prefix, inputs)
            if replayed.step.ends_run:
                self._at = None
                return replayed
            prefix = prefix if same_inputs else replayed
        path = self._fire(prefix, choice, with_inputs(choice.event, len(prefix) + 1, inputs))
        self._at = path
        if self._skips_resets and path.is_read_only:
            self._runner.forget()
            self._at = prefix
        return path

    def _replay(self, prefix: Path, inputs: Mapping[Expr, Value]) -> Path:
        path = Path(self._runner.restart())
        faithful = True
        for earlier in prefix.prefixes():
            if path.step.ends_run:
                break
            assert earlier.choice is not None
            path = self._fire(path, earlier.choice, with_inputs(earlier.events[-1], len(earlier), inputs))
            faithful &= path.step.branches == earlier.step.branches and path.step.activity == earlier.step.activity
        self.divergences += not faithful
        return path

    def _fire(self, prefix: Path, choice: Choice, event: Event) -> Path:
        return prefix.extend(choice, event, self._runner.fire(event))
