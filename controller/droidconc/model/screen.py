"""What is on the screen, as the agent reads it from the view tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from typing import NamedTuple

# Of InputType: a class and a variation. They are text, visible text, web text and numbers.
_PASSWORDS = (0x81, 0x91, 0xE1, 0x12)


class Rect(NamedTuple):
    """In screen pixels. The right and bottom edges lie outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def area(self) -> int:
        return max(0, self.right - self.left) * max(0, self.bottom - self.top)

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def contains(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def intersect(self, other: Rect) -> Rect:
        return Rect(max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3]))

    def overlaps(self, other: Rect) -> bool:
        """Neither may be empty."""
        return self[0] < other[2] and other[0] < self[2] and self[1] < other[3] and other[1] < self[3]

    def subtract(self, other: Rect) -> list[Rect]:
        hole = self.intersect(other)
        if not hole.area:
            return [self]
        left, top, right, bottom = self
        above, below = Rect(left, top, right, hole.top), Rect(left, hole.bottom, right, bottom)
        before, after = Rect(left, hole.top, hole.left, hole.bottom), Rect(hole.right, hole.top, right, hole.bottom)
        return [part for part in (above, below, before, after) if part.area]


class Trait(IntFlag):
    """The agent's `ui/traits.ts` has the same numbers."""

    VISIBLE = 1
    ENABLED = 2
    CLICKABLE = 4
    LONG_CLICKABLE = 8
    CUSTOM_TOUCH = 16  # It has a touch listener, or its class is not the framework's.
    LIST = 32
    EDITABLE = 64
    CHECKABLE = 128
    CHECKED = 256
    FOCUSED = 512
    SELECTED = 1024
    SCROLLABLE = 2048
    SLIDER = 4096
    VIRTUAL = 1 << 16  # An accessibility node, not a view.
    OPAQUE = 1 << 17  # What it shows cannot be read: a WebView or Flutter.
    OWN_TOUCH = 1 << 18  # Its touch code is the app's own, not a library's.
    KEYS = 1 << 19  # It has code for keys.
    EDITOR_ACTION = 1 << 20  # It listens for the soft keyboard's action key.
    RECYCLER = 1 << 21
    DRAGGABLE = 1 << 22  # It can be pulled, to refresh, expand or dismiss it.
    # Where it can scroll to.
    MORE_LEFT = 1 << 23
    MORE_ABOVE = 1 << 24
    MORE_RIGHT = 1 << 25
    MORE_BELOW = 1 << 26
    HELD = 1 << 27  # A long press does more than select its text.


class Entry(NamedTuple):
    """What a user can put into a widget. The agent's `ui/widgets.ts` reads it."""

    kind: str  # The kind of event that does so.
    least: int  # The range of a text's length, a value, a year or an hour.
    greatest: int
    values: tuple[int, ...]  # What it holds now, unless that is text.
    accepted: str  # The only characters that it takes, if it is choosy.


@dataclass(frozen=True, eq=False)
class Widget:
    kind: str  # Its class.
    id: str  # Its resource name, or "".
    bounds: Rect
    traits: Trait
    text: str
    description: str
    input_type: int
    children: tuple[Widget, ...]  # From back to front.
    entry: Entry | None = None

    @property
    def is_password(self) -> bool:
        return self.input_type & 0xFFF in _PASSWORDS

    def walk(self) -> Iterator[Widget]:
        """Itself and all that is visible inside."""
        if Trait.VISIBLE in self.traits:
            yield self
            for child in self.children:
                yield from child.walk()


@dataclass(frozen=True, eq=False)
class Window:
    index: int  # Among the process's windows, in the order of their creation.
    root: Widget
    touchable: bool
    focusable: bool
    modal: bool  # It also gets the touches outside its bounds.


@dataclass(frozen=True, eq=False)
class Screen:
    bounds: Rect
    windows: tuple[Window, ...]  # The visible ones, from front to back.
    layout: str  # A digest of what decides where an event goes.
    content: str  # A digest of the rest: text, ticks, focus, progress. Both include what is hidden.

    @cached_property
    def widgets(self) -> list[Widget]:
        """Those that are not behind a modal window."""
        found: list[Widget] = []
        for window in self.windows:
            if window.touchable:
                found += window.root.walk()
                if window.modal:
                    break
        return found

    @cached_property
    def opaque(self) -> frozenset[str]:
        """The classes of the surfaces whose content cannot be read."""
        return frozenset(each.kind for each in self.widgets if Trait.OPAQUE in each.traits and each.bounds.area)

    @cached_property
    def wording(self) -> int:
        """A hash of its words, but for numbers and typed text, and of each group's page, which may be a picture."""
        words = (each.text for each in self.widgets if each.text and not each.entry)
        shown = ([Trait.VISIBLE in child.traits for child in each.children] for each in self.widgets)
        pages = ((len(flags), flags.index(True)) for flags in shown if flags.count(True) == 1)
        return hash(frozenset([*(re.sub(r"\W*\d\W*", "", text) for text in words), *pages]))

    def window_at(self, x: int, y: int) -> Window | None:
        """The window that Android's input dispatcher gives a touch to."""
        return next((w for w in self.windows if w.touchable and (w.modal or w.root.bounds.contains(x, y))), None)

    @property
    def focused_window(self) -> Window | None:
        return next((window for window in self.windows if window.focusable), None)

    @property
    def has_dialog(self) -> bool:
        """Whether the activity's own window, which is the last, lacks the focus."""
        return bool(self.windows) and self.focused_window is not self.windows[-1]


BLANK = Screen(Rect(0, 0, 0, 0), (), "", "")
