"""The set-up trace, which runs after each launch. To a search, the two together are the launch."""

from collections.abc import Callable
from dataclasses import replace

from droidconc.errors import InputError
from droidconc.model.event import Event
from droidconc.model.step import Step, Write
from droidconc.steering.passwords import without_password
from droidconc.steering.rules import Steering
from droidconc.steering.secrets import Secrets

_ATTEMPTS = 3
_PAUSES, _PAUSE = 20, Event.of("wait", ms=500)  # For a widget to appear, as after a server's answer.


def set_up(steering: Steering, secrets: Secrets, launch: Callable[[], Step], fire: Callable[[Event], Step]) -> Step:
    """A set-up that keeps failing is an error, since the search would go on in a part of the app that was not meant."""
    if not steering.setup:
        return launch()
    for _ in range(_ATTEMPTS):
        step = launch()
        for number, event in enumerate(steering.setup, 1):  # noqa: B007
            for _ in range(_PAUSES):
                if step.ends_run or _can_fire(event, step):
                    break
                step = _joined(step, fire(_PAUSE))
            if step.ends_run or not _can_fire(event, step):
                break
            step = _joined(step, fire(without_password(event, step.screen, secrets).adapted(step.screen)))
        else:
            if not step.ends_run:
                return step
    cause = f"{step.activity} shows no such widget" if step.activity else "the app was left"
    if step.crash:
        cause = f"the app ended with {step.crash.exception} in {step.crash.frame or 'its code'}"
    place = event.kind + (f" {event.widget._replace(text='')}" if event.widget else "")
    raise InputError(f"{steering.file}: setup failed at its event {number} ({place}): {cause}")


def _can_fire(event: Event, step: Step) -> bool:
    return event.widget is None or event.widget.find(step.screen) is not None


def _joined(first: Step, then: Step) -> Step:
    """Nothing in it is symbolic: the set-up is not to be solved for."""
    writes = {
        place: Write(first.writes.get(place, write).old, write.new, None, write.shared)
        for place, write in {**first.writes, **then.writes}.items()
    }
    return replace(
        then,
        decisions=(),
        values={},
        writes=writes,
        branches=first.branches | then.branches,
        marks=first.marks | then.marks,
        entries=first.entries + then.entries,
        opaque=first.opaque | then.opaque,
        passed=first.passed | {first.activity},
    )
