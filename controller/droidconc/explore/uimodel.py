"""The UI model, learnt from what was tried: screens as states, and where each action led."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from droidconc.explore.actions import Action


@dataclass(eq=False)
class State:
    """All the screens that offer the same actions."""

    actions: tuple[Action, ...]
    leads: dict[Action, "State | None"] = field(default_factory=dict)  # None where the run ended.


Route = tuple[Action, ...]


class UiModel:
    def __init__(self) -> None:
        self.states: dict[frozenset[Action], State] = {}
        self._moves: dict[Action, State] = {}  # Where an action last led, from any state, if it left that state.
        self._exits: set[Action] = set()

    def state_of(self, actions: Iterable[Action]) -> State:
        offered = tuple(actions)
        return self.states.setdefault(frozenset(offered), State(offered))

    def learn(self, source: State, action: Action, result: State | None) -> None:
        source.leads[action] = result
        if result is None:
            self._exits.add(action)
        else:
            self._exits.discard(action)
        if result is None or action in result.actions:
            self._moves.pop(action, None)
        else:
            self._moves[action] = result

    def ends_run(self, action: Action) -> bool:
        """Whether it did, the last time."""
        return action in self._exits

    def routes(self, start: State) -> Iterator[tuple[State, Route]]:
        """The shortest way to each state, nearest first. An action not tried in a state is taken to do as elsewhere."""
        pending: deque[tuple[State, Route]] = deque([(start, ())])
        seen = {start}
        while pending:
            state, route = pending.popleft()
            yield state, route
            for action in state.actions:
                result = state.leads[action] if action in state.leads else self._moves.get(action)
                if result is not None and result not in seen:
                    seen.add(result)
                    pending.append((result, (*route, action)))
