"""Makes a Screen of what `agent/src/ui/screen.ts` read."""

import hashlib
import json
from functools import lru_cache
from typing import Any

from droidconc.model.screen import Entry, Rect, Screen, Trait, Widget, Window

# Of WindowManager.LayoutParams.
_NOT_FOCUSABLE, _NOT_TOUCHABLE, _NOT_TOUCH_MODAL = 0x8, 0x10, 0x20
_TOAST = 2005
_HELD = Trait.CHECKED | Trait.FOCUSED | Trait.SELECTED
_MORE = int(Trait.MORE_LEFT | Trait.MORE_ABOVE | Trait.MORE_RIGHT | Trait.MORE_BELOW)
_BUTTON = int(Trait.VIRTUAL | Trait.CLICKABLE)


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=512)
def parse_screen(text: str) -> Screen:
    size, rows = json.loads(text)
    layout: list[object] = []
    content: list[object] = []

    def widget(row: list[Any]) -> Widget:
        kind, resource, bounds, traits, text, description, input_type, state, children, given = row
        entry = given and Entry(given[0], given[1], given[2], tuple(given[3]), given[4])
        layout.append((kind, resource, bounds, traits & ~_HELD.value, len(children)))
        content.append((text, description, traits & _HELD.value, state, entry))
        inside = tuple(map(widget, children))
        if traits & _MORE:
            traits |= Trait.SCROLLABLE.value
        if traits & _BUTTON == _BUTTON and not text and not description:
            # Compose keeps a button's label in a node of its own.
            description = next(
                filter(None, (each.text or each.description for one in inside for each in one.walk())), ""
            )
        return Widget(kind, resource, Rect(*bounds), Trait(traits), text, description, input_type, inside, entry)

    windows = []
    for index, (kind, flags, stopped, row) in enumerate(rows):
        if kind == _TOAST:
            continue
        layout.append((flags, stopped))
        if stopped:
            content.append(row)  # Only a digest.
        elif Trait.VISIBLE in (root := widget(row)).traits:
            modal = not flags & (_NOT_FOCUSABLE | _NOT_TOUCH_MODAL)
            windows.append(Window(index, root, not flags & _NOT_TOUCHABLE, not flags & _NOT_FOCUSABLE, modal))
    # An activity's own window lies behind the dialogs that it opened while it was being created, before it was added.
    windows.sort(key=lambda window: (rows[window.index][0] != 1, window.index), reverse=True)
    return Screen(Rect(0, 0, *size), tuple(windows), digest(layout), digest(content))
