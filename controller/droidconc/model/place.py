"""A place: the screens that a person would call one, whatever data they show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from droidconc.model.screen import Screen, Trait, Widget

_ALIKE = 0.6  # The share of their features that two screens of one place have in common.
_TITLE_LENGTH = 40
_LISTS = Trait.LIST | Trait.RECYCLER


@dataclass(frozen=True)
class Place:
    activity: str
    is_dialog: bool
    title: str
    features: frozenset[int]

    def among(self, known: Sequence[Place]) -> int | None:
        """The index of the first that is the same place."""
        return next((index for index, each in enumerate(known) if self._is_like(each)), None)

    def _is_like(self, other: Place) -> bool:
        if (self.activity, self.is_dialog) != (other.activity, other.is_dialog):
            return False
        shared = len(self.features & other.features)
        if self.is_dialog:
            # Dialogs share their layouts, and a title may end in data. A menu has none, and may be scrolled.
            if self.title.split()[:1] != other.title.split()[:1]:
                return False
            if not self.title and shared:
                return True
        return shared >= _ALIKE * len(self.features | other.features)


@lru_cache(maxsize=256)
def place_of(screen: Screen, activity: str) -> Place | None:
    if not activity or (window := screen.focused_window) is None:
        return None
    frame, is_dialog = list(_frame(window.root)), screen.has_dialog
    labels = (each for each in frame if each.text and Trait.EDITABLE not in each.traits)
    title = _general(min(labels, key=lambda each: each.bounds.top, default=window.root).text)
    if is_dialog and not title:
        features = [("", _general(each.text)) for each in window.root.walk() if each.text]
    else:
        # Layouts are left out, as all screens share most of them.
        features = [_feature(each) for each in frame if not each.children or each.traits & (Trait.CLICKABLE | _LISTS)]
    return Place(activity, is_dialog, title, frozenset(crc32(ascii(each).encode()) for each in features))


def _frame(widget: Widget) -> Iterator[Widget]:
    """All that is visible but the rows of lists."""
    if Trait.VISIBLE in widget.traits:
        yield widget
        for child in () if widget.traits & _LISTS else widget.children:
            yield from _frame(child)


def _feature(widget: Widget) -> tuple[str, str]:
    is_label = Trait.CLICKABLE in widget.traits and Trait.EDITABLE not in widget.traits
    return widget.kind, widget.id or _general(widget.text or widget.description) * is_label


def _general(label: str) -> str:
    return re.sub(r"\d+", "#", " ".join(label.split())[:_TITLE_LENGTH])
