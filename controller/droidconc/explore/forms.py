"""Fills in a form before the button that reads it is pressed."""

from collections.abc import Callable, Collection
from random import Random

from droidconc.explore.actions import Action
from droidconc.explore.choices import Choice
from droidconc.explore.path import Path
from droidconc.explore.values import vary
from droidconc.explore.walk import Walk
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.screen import Widget
from droidconc.model.step import label_of, location_of

_MOST_FIELDS = 12
_SUBMITTING = ("button", "ime")  # The roles that are taken to read the fields, until they have been tried.
_READING = (*_SUBMITTING, "row", "keypad")
_LEFT_BLANK, _VARIED = 0.1, 0.35  # The chances of each, when the press is itself the experiment.


class Forms:
    def __init__(self, role: Callable[[Action], str]) -> None:
        self._role = role
        self._readers: dict[Action, bool] = {}  # Whether each action that was tried has ever read a field.
        self._accepted: dict[tuple[Action, Action], Event] = {}  # What a field held when a button last led on.
        self._typed: set[tuple[Action, Action]] = set()

    def observe(self, path: Path, taken: list[Action], *, led_on: bool) -> None:
        reads = any(map(_is_field, [*path.step.reads, *map(location_of, path.step.values)]))
        reads |= "storage" in path.step.writes and not path.step.entries  # The framework saved it unseen.
        self._readers[taken[-1]] = self._readers.get(taken[-1], False) or reads
        if reads and led_on:
            recent = zip(taken[-2 * _MOST_FIELDS :], path.events[-2 * _MOST_FIELDS :], strict=True)
            self._accepted.update(((taken[-1], field), event) for field, event in recent if event.kind == "text")

    def wants_more(self, walk: Walk) -> bool:
        """Whether the last event stayed on its form and read a blank field."""
        step = walk.path.step
        blank = (location_of(variable) for variable, value in step.values.items() if value == "")
        return walk.taken[-1] in walk.offered and any(map(_is_field, blank))

    def fill(self, walk: Walk, button: Action, chance: Random | None, spared: Collection[Action]) -> None:
        """Types into the fields that need it. Without `chance`, into the blank ones, as when it was last accepted."""
        role = self._role(button)
        if role not in _READING or not self._readers.get(button, role in _SUBMITTING):
            return
        fields = [each for each in walk.offered if each.family.kind == "text" and each not in spared]
        for field in fields[:_MOST_FIELDS]:
            choice = walk.offered.get(field)
            widget = choice and choice.event.widget and choice.event.widget.find(walk.path.step.screen)
            if choice and widget and not walk.is_over and (event := self._entry(button, field, choice, widget, chance)):
                self._typed.add((button, field))
                walk.take(field, event)

    def _entry(
        self, button: Action, field: Action, choice: Choice, widget: Widget, chance: Random | None
    ) -> Event | None:
        draw = chance.random() if chance and button in self._readers else 1
        if chance and _LEFT_BLANK <= draw < (_VARIED / 2 if widget.text else _VARIED):
            return vary(choice, chance)
        if not widget.text:
            accepted = self._accepted.get((button, field), choice.event)
            parameters = dict(accepted.parameters)
            return choice.event.with_parameters(parameters) if draw >= _LEFT_BLANK and parameters["text"] else None
        # Only what was typed is an input that the solver can change, so each field is typed over once.
        if chance is None or (button, field) in self._typed:
            return None
        if button.window:  # A setting is saved only if it has changed.
            return choice.event
        same = choice.event.with_parameters({"text": widget.text})
        return same if button in self._readers and evaluate(choice.domain, same.inputs) else None


def _is_field(location: str) -> bool:
    return location.startswith("widget.") and label_of(location).endswith(".text")
