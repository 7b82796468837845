"""Fills in a form before the button that reads it is pressed."""

from collections.abc import Collection
from random import Random

from droidconc.explore.actions import Action
from droidconc.explore.path import Path
from droidconc.explore.values import vary
from droidconc.explore.walk import Walk
from droidconc.model.event import Event
from droidconc.model.step import label_of, location_of

_MOST_FIELDS = 12
_LEFT_BLANK, _VARIED = 0.1, 0.35  # The chances of each, when the press is itself the experiment.


class Forms:
    def __init__(self) -> None:
        self._readers: dict[Action, bool] = {}  # Whether each action that was tried has ever read a field.
        self._accepted: dict[tuple[Action, Action], Event] = {}  # What a field held when a button last led on.

    def observe(self, path: Path, taken: list[Action], *, led_on: bool) -> None:
        reads = any(map(_is_field, [*path.step.reads, *map(location_of, path.step.values)]))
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
        """Types into the blank fields. Without `chance`, as when the button was last accepted."""
        is_known = button in self._readers
        if not self._readers.get(button, True):
            return
        fields = [each for each in walk.offered if each.family.kind == "text" and each not in spared]
        for field in fields[:_MOST_FIELDS]:
            choice = walk.offered.get(field)
            if walk.is_over or choice is None or choice.event.widget is None:
                continue
            widget = choice.event.widget.find(walk.path.step.screen)
            accepted = self._accepted.get((button, field))
            event = choice.event.with_parameters(dict(accepted.parameters)) if accepted else choice.event
            draw = chance.random() if chance and is_known else 1
            # What is typed here is an input, which a field's own text is not, so the solver can change it later.
            is_due = widget is not None and (not widget.text or draw < _VARIED / 2)
            if is_due and draw >= _LEFT_BLANK:
                walk.take(field, vary(choice, chance) if chance and draw < _VARIED else event)


def _is_field(location: str) -> bool:
    return location.startswith("widget.") and label_of(location).endswith(".text")
