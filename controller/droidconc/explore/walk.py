"""A walk through an app: one event after another, restarting only when it has to."""

import math
import time
from collections.abc import Callable, Collection
from dataclasses import replace

from droidconc.explore.actions import Action, actions_on
from droidconc.explore.choices import Choice, Choices
from droidconc.explore.path import Path
from droidconc.explore.uimodel import State, UiModel
from droidconc.model.event import ANYWHERE, Event
from droidconc.model.place import Place, place_of
from droidconc.runner.protocol import Mode, Runner

MAX_LENGTH = 400  # A life ends after this many events, which bounds the memory used and the length of a test.
_ROUTE_ATTEMPTS = 3
_MOST_TURNS = 12  # Of the pages of a wizard, which are all one state.
# It also ends after this many events in a row that each took this long, and longer than a restart. A thread is then
# at some endless work, such as copying a folder into itself.
_SLOW_EVENTS, _SLOW_SECONDS = 4, 1
_OPENING = ("tap", "long", "ime")  # The events that may put another page over the last, within an activity.

# Fires what has to come before an action, other than the actions that are to be spared.
Preparation = Callable[[Action, Collection[Action]], None]


class Walk:
    def __init__(
        self,
        runner: Runner,
        choices: Choices,
        mode: Mode,
        observe: Callable[[Path], None],
        prepare: Preparation = lambda _action, _spared: None,
    ) -> None:
        """`observe` is shown the path after the launch and after each event."""
        self._prepare = prepare
        self._runner = runner
        self._choices = choices
        self.mode = mode
        self._observe = observe
        self.model = UiModel()
        self.path: Path
        self.stack: list[State] = []  # The current screen's state, after those of the screens that lie behind it.
        self.home: State  # That of the first screen.
        self.offered: dict[Action, Choice] = {}
        self.taken: list[Action] = []  # The action of each of the path's events.
        self._restart_seconds = math.inf
        self._slow = 0

    def twin(self, observe: Callable[[Path], None], prepare: Preparation) -> Walk:
        """Another walk with the same model."""
        twin = Walk(self._runner, self._choices, self.mode, observe, prepare)
        twin.model = self.model
        return twin

    @property
    def state(self) -> State:
        return self.stack[-1]

    @property
    def is_over(self) -> bool:
        return not self.offered or len(self.path) >= MAX_LENGTH or self._slow >= _SLOW_EVENTS

    @property
    def _has_turned(self) -> bool:
        return self.path.parent is not None and self.path.step.screen.wording != self.path.parent.step.screen.wording

    def restart(self) -> None:
        self.taken, self._slow, started = [], 0, time.monotonic()
        self.home = self._arrive(Path(self._runner.restart(self.mode)))
        self._restart_seconds = min(self._restart_seconds, time.monotonic() - started)
        self.stack = [self.home]
        self._observe(self.path)

    def take(self, action: Action, event: Event | None = None) -> None:
        """Fires an action of the current screen; `event` is the same with other parameters."""
        choice, source = self.offered[action], self.state
        event, started = event or choice.event, time.monotonic()
        state = self._arrive(self.path.extend(choice, event, self._runner.fire(event)))
        self._slow = self._slow + 1 if time.monotonic() - started > _SLOW_SECONDS + self._restart_seconds else 0
        if event.kind == "back":
            self.model.judge_back(self.stack, state)
        returned = self._stack_up(state, event.kind)
        self.taken.append(action)
        self.model.learn(source, action, state if self.offered else None, returned=returned, turned=self._has_turned)
        self._observe(self.path)

    def go_to(self, action: Action, longest: int, spared: Collection[Action] = ()) -> bool:
        """Makes for a screen that offers `action`, by a route of at most `longest` events. True if it gets there."""
        for _ in range(_ROUTE_ATTEMPTS):
            if action in self.offered:
                break
            route = next((route for state, route in self.model.routes(self.stack) if action in state.actions), None)
            if not route or len(route) > longest:
                break
            for each in route:
                if action in self.offered or not self.prepare(each, spared):
                    break
                self.leave_by(each)
        return action in self.offered

    def leave_by(self, action: Action) -> None:
        """Takes it again while it only turns to a page that it has not shown yet."""
        source = self.state
        pages: set[int] = set()
        while (
            self.state is source and len(pages) < _MOST_TURNS and (page := self.path.step.screen.wording) not in pages
        ):
            pages.add(page)
            self.take(action)

    def prepare(self, action: Action, spared: Collection[Action]) -> bool:
        """True if the action can then be taken."""
        if action in self.offered:
            self._prepare(action, spared)
        return action in self.offered

    def _arrive(self, path: Path) -> State:
        # A walk prunes nothing, so it needs only the locations that hold inputs. The rest can be many thousands.
        self.path = replace(path, store={location: slot for location, slot in path.store.items() if slot.term})
        step = path.step
        place = place_of(step.screen, step.activity) or Place(step.activity, False, "", frozenset())
        self.offered = {} if step.ends_run else actions_on(step, list(self._choices(step)), self.model.page_of(place))
        return self.model.state_of(place, self.offered)

    def _stack_up(self, state: State, kind: str) -> bool:
        """Guesses at the back stack: a place that is in it has been returned to. True if so."""
        top, place = len(self.stack) - 1, state.place
        found = [depth for depth, each in enumerate(self.stack) if each.place == place]
        # An activity that has been away may look different, as a list does once it has rows.
        same = [depth for depth, each in enumerate(self.stack) if _host(each.place) == _host(place)]
        if not found and same and not place.is_dialog and (same[-1] < top or kind not in _OPENING):
            found = same
        if found and (found[-1] == top or kind not in ANYWHERE):
            self.stack[found[-1] :] = [state]
            return found[-1] < top
        self.stack = [
            *(each for each in self.stack if not each.place.is_dialog),
            state,
        ]  # Dialogs close as they lead on.
        return False


def _host(place: Place) -> tuple[str, bool]:
    return place.activity, place.is_dialog
