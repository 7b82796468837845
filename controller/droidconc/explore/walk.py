"""A walk through an app: one event after another, restarting only when it has to."""

from collections.abc import Callable

from droidconc.explore.actions import Action, actions_on
from droidconc.explore.choices import Choice, Choices
from droidconc.explore.path import Path
from droidconc.explore.uimodel import State, UiModel
from droidconc.model.event import Event
from droidconc.runner.protocol import Mode, Runner

MAX_LENGTH = 400  # A life ends after this many events, which bounds the memory used and the length of a test.
_ROUTE_ATTEMPTS = 3


class Walk:
    def __init__(self, runner: Runner, choices: Choices, mode: Mode, observe: Callable[[Path], None]) -> None:
        """`observe` is shown the path after the launch and after each event."""
        self._runner = runner
        self._choices = choices
        self._mode = mode
        self._observe = observe
        self.model = UiModel()
        self.path: Path
        self.state: State  # That of the current screen.
        self.home: State  # That of the first.
        self.offered: dict[Action, Choice] = {}
        self.taken: list[Action] = []  # The action of each of the path's events.

    def twin(self, observe: Callable[[Path], None]) -> "Walk":
        """Another walk with the same model."""
        twin = Walk(self._runner, self._choices, self._mode, observe)
        twin.model = self.model
        return twin

    @property
    def is_over(self) -> bool:
        return not self.offered or len(self.path) >= MAX_LENGTH

    def restart(self) -> None:
        self.taken = []
        self._arrive(Path(self._runner.restart(self._mode)))
        self.home = self.state
        self._observe(self.path)

    def take(self, action: Action, event: Event | None = None) -> None:
        """Fires an action of the current screen; `event` is the same with other parameters."""
        choice, source = self.offered[action], self.state
        event = event or choice.event
        self._arrive(self.path.extend(choice, event, self._runner.fire(event)))
        self.taken.append(action)
        self.model.learn(source, action, self.state if self.offered else None)
        self._observe(self.path)

    def go_to(self, action: Action, longest: int) -> bool:
        """Makes for a screen that offers `action`, by a route of at most `longest` events. True if it gets there."""
        for _ in range(_ROUTE_ATTEMPTS):
            route = next((route for state, route in self.model.routes(self.state) if action in state.actions), None)
            if not route or len(route) > longest:
                break
            for each in route:
                if each not in self.offered or action in self.offered:
                    break
                self.take(each)
        return action in self.offered

    def _arrive(self, path: Path) -> None:
        self.path = path
        self.offered = {} if path.step.ends_run else actions_on(path.step, list(self._choices(path.step)))
        self.state = self.model.state_of(self.offered)
