"""The UI model, learnt from what was tried: screens as states, and where each action led."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from droidconc.explore.actions import Action
from droidconc.model.event import ANYWHERE
from droidconc.model.place import Place

_WRONG_GUESSES = 1  # That back leads to the page before, by which they may outnumber the right ones in an activity.


@dataclass(eq=False)
class State:
    """All the screens that offer the same actions."""

    place: Place  # The first that was like it.
    actions: tuple[Action, ...]
    leads: dict[Action, State | None] = field(default_factory=dict)  # None where the run ended.
    refused: set[Action] = field(default_factory=set)  # Those that stayed put the last time, against their lead.


Route = tuple[Action, ...]


class UiModel:
    def __init__(self) -> None:
        self._states: dict[int, State] = {}  # By the hash of the set of actions, which is far smaller than the set.
        self._moves: dict[Action, State] = {}  # Where an action last led, from any state, if it left that state.
        self._exits: set[Action] = set()
        self._returning: set[Action] = set()  # Those that close their screen, and so lead to whatever is behind it.
        self._places: list[Place] = []
        self._pages: dict[Place, Place] = {}
        self._doubts: Counter[str] = Counter()

    def page_of(self, place: Place) -> Place:
        """The first of the places that are alike."""
        if place not in self._pages:
            if (index := place.among(self._places)) is None:
                self._places.append(place)
            self._pages[place] = place if index is None else self._places[index]
        return self._pages[place]

    def state_of(self, place: Place, actions: Iterable[Action]) -> State:
        offered = tuple(actions)
        return self._states.setdefault(hash(frozenset(offered)), State(self.page_of(place), offered))

    def learn(
        self, source: State, action: Action, result: State | None, *, returned: bool, turned: bool = False
    ) -> None:
        """`returned` says that it closed its screen, and `turned` that it changed the wording."""
        # A form that turns its input down once is still the way on, and so is a wizard that only turns a page.
        if result is source and source.leads.get(action, source) is not source and action not in source.refused:
            source.refused.update([] if turned else [action])
            return
        source.refused.discard(action)
        source.leads[action] = result
        (self._exits.add if result is None else self._exits.discard)(action)
        (self._returning.add if returned else self._returning.discard)(action)
        if result is None or (action in result.actions and action.family.kind not in ANYWHERE):
            self._moves.pop(action, None)
        else:
            self._moves[action] = result

    def judge_back(self, stack: Sequence[State], result: State) -> None:
        """Learns whether an activity keeps a stack of its pages, as with fragments, or not, as with tabs."""
        if len(stack) > 1 and _is_within(stack[-1], stack[-2]):
            self._doubts[stack[-1].place.activity] += -1 if result.place == stack[-2].place else 1

    def ends_run(self, action: Action) -> bool:
        """Whether it did, the last time."""
        return action in self._exits

    def routes(self, stack: Sequence[State]) -> Iterator[tuple[State, Route]]:
        """The shortest way to each state from the last of `stack`, behind which lie the others. Nearest first."""
        behind = dict(zip(stack[1:], stack, strict=False))
        pending: deque[tuple[State, Route]] = deque([(stack[-1], ())])
        seen = {stack[-1]}
        while pending:
            state, route = pending.popleft()
            yield state, route
            for action in state.actions:
                result = self._result(state, action, behind.get(state))
                if result is not None and result not in seen:
                    seen.add(result)
                    pending.append((result, (*route, action)))

    def _result(self, state: State, action: Action, behind: State | None) -> State | None:
        """An action not tried in a state is taken to do as elsewhere, and back to do as it should."""
        if behind and _is_within(state, behind) and self._doubts[state.place.activity] >= _WRONG_GUESSES:
            behind = None
        if behind and action.family.kind == "back" and state.leads.get(action, behind) not in (None, state):
            return behind
        result = state.leads[action] if action in state.leads else self._moves.get(action)
        if result and behind and result.place != behind.place and action in self._returning:
            return behind
        return result


def _is_within(state: State, behind: State) -> bool:
    return state.place.activity == behind.place.activity and not state.place.is_dialog
