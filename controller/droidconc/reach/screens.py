"""The states and the labels of the UI model. They are a walk's screens and actions, as text that can be saved."""

from collections.abc import Mapping
from functools import lru_cache

from droidconc.explore.actions import Action
from droidconc.model.step import Step
from droidconc.runner.screens import digest

_PASSING = ("wait", "broadcast")  # Timers and receivers come and go with the screen unchanged.


@lru_cache(maxsize=8192)
def name_of(action: Action) -> str:
    return f"{action.family.kind} {action.family.widget} {action.window}/{action.label}"


def state_of(step: Step, offered: Mapping[str, Action]) -> str:
    """As in the paper, a state is a set of handler registrations."""
    lasting = sorted(name for name, action in offered.items() if action.family.kind not in _PASSING)
    return f"{step.activity} {digest(lasting)}"


def activity_of(state: str) -> str:
    return state.partition(" ")[0]
