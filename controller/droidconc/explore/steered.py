"""Choices under the user's rules. The runner enforces what is to be avoided; leaving it out here saves the events."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from droidconc.dex.manifest import Manifest
from droidconc.explore.choice import Choice, pinned
from droidconc.model.event import Event
from droidconc.model.screen import Screen, Widget
from droidconc.model.step import Step
from droidconc.steering.guard import Guard
from droidconc.steering.rules import Steering, fields_on, matches
from droidconc.steering.secrets import PLACEHOLDER, field_secret


class Steered:
    def __init__(self, steering: Steering) -> None:
        self._steering = steering
        self._guard = Guard(steering)
        self._values = lru_cache(maxsize=256)(self._values_on)

    def manifest(self, manifest: Manifest) -> Manifest:
        """Without the avoided activities, so that no link or intent is made for them."""
        allowed = (each for each in manifest.components if each.implementation not in self._steering.activities)
        return replace(manifest, components=tuple(allowed))

    def choices(self, offered: list[Choice], step: Step) -> list[Choice]:
        if not self._steering.needed:
            return offered
        if step.activity in self._steering.activities:
            return [Choice(Event.of("back"))]  # Whatever kinds were asked for.
        allowed = (each for each in offered if self._guard.allows(each.event, step.screen, step.activity))
        return [choice for each in allowed for choice in self._filled(each, step.screen)]

    def _filled(self, choice: Choice, screen: Screen) -> Iterator[Choice]:
        event = choice.event
        field = event.widget.find(screen) if event.widget and event.kind == "text" else None
        if field is None or field not in self._values(screen):
            yield choice
            return
        for value in self._values(screen)[field]:
            typed = event.with_parameters({"text": value})
            yield Choice(typed, pinned(typed, ["text"]))

    def _values_on(self, screen: Screen) -> dict[Widget, Sequence[str]]:
        """The first rule that names a field gives its values."""
        found: dict[Widget, Sequence[str]] = {}
        for field, names in fields_on(screen):
            for rule, values in self._steering.fields.items():
                if field not in found and any(matches(rule, name) for name in names):
                    found[field] = [
                        f"${{{field_secret(rule, index)}}}"
                        if field.is_password and not PLACEHOLDER.search(value)
                        else value
                        for index, value in enumerate(values)
                    ]
        return found
