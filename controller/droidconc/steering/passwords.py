"""Keeps what a person types into a password field out of what is shown and saved."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

from droidconc.model.event import Event, Locator
from droidconc.model.screen import Screen
from droidconc.model.step import Step
from droidconc.runner.entering import receiver
from droidconc.steering.secrets import PLACEHOLDER, PREFIX, Secrets, names_in

# The keys that type: digits, letters, punctuation and the number pad, but not Tab or Enter.
_TYPING = {*range(7, 19), *range(29, 57), 62, *range(68, 78), 81, *range(144, 160)}


def without_password(event: Event, screen: Screen, secrets: Secrets) -> Event:
    """`screen` is the one that the event was made on. In place of a password, the result names a variable."""
    is_typing = event.kind == "key" and event.number("key") in _TYPING
    if not (is_typing or (event.kind == "text" and event.text("text"))):
        return event
    field = receiver(event, screen)
    if field is None or not field.is_password:
        return event
    locator = Locator.of(field, screen)
    words = re.findall("[A-Z0-9]+", field.id.rpartition("/")[2].upper()) or ["PASSWORD"]
    name = PREFIX + "_".join([*words, *[str(locator.position + 1)] * bool(locator.position)])
    if is_typing:
        return Event.of("text", locator, text=f"${{{name}}}")
    text = event.text("text")
    return event if PLACEHOLDER.fullmatch(text) else event.with_parameters({"text": secrets.learn(name, text)})


def without_passwords(events: Sequence[Event], steps: Sequence[Step], secrets: Secrets) -> tuple[Event, ...]:
    """The same for the text in a run. `steps` are those of its launch and of each event."""
    screens = chain((step.screen for step in steps), repeat(steps[-1].screen))
    return tuple(
        without_password(event, screen, secrets) if event.kind == "text" else event
        for event, screen in zip(events, screens, strict=False)
    )


def variables_in(events: Iterable[Event]) -> list[str]:
    """Those that have taken the place of passwords."""
    return list(dict.fromkeys(name for event in events for name in names_in(event) if name.startswith(PREFIX)))
