"""A place: the screens that a person would call one, whatever data they show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from droidconc.model.screen import Screen, Trait, Widget

_ALIKE = 0.6  # The share of their features that two screens of one place have in common.
_TITLE_LENGTH = 40


@dataclass(frozen=True)
class Place:
    activity: str
    is_dialog: bool
    title: str
    features: frozenset[int]

    def among(self, known: Sequence["Place"]) -> int | None:
        """The index of the first that is the same place."""
        return next((index for index, each in enumerate(known) if self._is_like(each)), None)

    def _is_like(self, other: "Place") -> bool:
        if (self.activity, self.is_dialog) != (other.activity, other.is_dialog):
            return False
        if self.is_dialog and self.title != other.title:  # Dialogs share their layouts.
            return False
        return len(self.features & other.features) >= _ALIKE * len(self.features | other.features)


@lru_cache(maxsize=256)
def place_of(screen: Screen, activity: str) -> Place | None:
    if not activity or (window := screen.focused_window) is None:
        return None
    labels = (each for each in window.root.walk() if each.text and Trait.EDITABLE not in each.traits)
    title = _general(min(labels, key=lambda each: each.bounds.top, default=window.root).text)
    features = frozenset(crc32(ascii(each).encode()) for each in _features(window.root))
    return Place(activity, window is not screen.windows[-1], title, features)


def _features(widget: Widget) -> Iterator[tuple[str, str]]:
    """Layouts are left out, as all screens share most of them, and so are the rows of a list."""
    if Trait.VISIBLE not in widget.traits:
        return
    if not widget.children or widget.traits & (Trait.CLICKABLE | Trait.LIST | Trait.RECYCLER):
        is_label = Trait.CLICKABLE in widget.traits and Trait.EDITABLE not in widget.traits
        yield widget.kind, widget.id or _general(widget.text or widget.description) * is_label
    if not widget.traits & (Trait.LIST | Trait.RECYCLER):
        for child in widget.children:
            yield from _features(child)


def _general(label: str) -> str:
    return re.sub(r"\d+", "#", " ".join(label.split())[:_TITLE_LENGTH])
