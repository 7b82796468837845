"""The states and the labels of the UI model. They are those of `explore`'s, spelt as text so that they can be saved."""

from droidconc.explore.actions import actions_on
from droidconc.explore.choices import Choice, Choices
from droidconc.model.screen import Trait
from droidconc.model.step import Step
from droidconc.runner.screens import digest

_PASSING = ("wait", "broadcast")  # Timers and receivers come and go with the screen unchanged.


def read_state(step: Step, choices: Choices) -> tuple[str, dict[str, Choice]]:
    """The state that `step` ends in, and its actions.

    As in the paper, a state is a set of handler registrations. So it matters which widgets are disabled.
    """
    actions = actions_on(step, list(choices(step))).items()
    offered = {
        f"{each.family.kind} {each.family.widget} {each.window}/{each.label}": choice for each, choice in actions
    }
    lasting = sorted(action for action, choice in offered.items() if choice.event.kind not in _PASSING)
    disabled = [(widget.kind, widget.id) for widget in step.screen.widgets if Trait.ENABLED not in widget.traits]
    return f"{step.activity} {digest((lasting, disabled))}", offered


def activity_of(state: str) -> str:
    return state.partition(" ")[0]
