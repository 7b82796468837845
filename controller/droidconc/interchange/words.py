"""An event as a step of a bug report."""

import re

from droidconc.interchange.keys import key_name
from droidconc.model.event import ANYWHERE, Event
from droidconc.text import printable

_NOUNS = {"EditText": "field", "Button": "button", "CheckBox": "check box", "Switch": "switch", "SeekBar": "slider"}


def in_words(event: Event) -> str:
    """One line, with no character that a terminal acts on."""
    return printable(_sentence(event))


def quoted(text: object) -> str:
    """As a Markdown code span, so that an issue tracker shows it as it is."""
    shown = printable(text)
    fence = "`" + max(re.findall("`+", shown), key=len, default="")
    padding = " " * (shown.strip("` ") != shown and not shown.isspace())
    return f"{fence}{padding}{shown}{padding}{fence}"


def _sentence(event: Event) -> str:
    match event.kind:
        case "tap":
            return f"Tap {_subject(event)}."
        case "long":
            return f"Touch and hold {_subject(event)}."
        case "pair":
            second = f"({event.number('to_x')}, {event.number('to_y')})"
            return f"With two fingers at once, tap {_subject(event)} and at {second}."
        case "swipe" | "scroll":
            dx, dy = (event.number(f"to_{axis}") - event.number(axis) for axis in "xy")
            direction = ("right" if dx > 0 else "left") if abs(dx) > abs(dy) else "down" if dy > 0 else "up"
            return f"{'Swipe' if event.kind == 'swipe' else 'Drag slowly'} {direction} from {_subject(event)}."
        case "text":
            if not (text := event.text("text")):
                return f"Empty {_subject(event)}."
            return (
                f"Replace the text of {_subject(event)} with {quoted(text)}."
                if event.widget
                else f"Type {quoted(text)}."
            )
        case "set":
            return f"Set {_subject(event)} to {event.number('value')}."
        case "date":
            year, month, day = map(event.number, ("year", "month", "day"))
            return f"Set {_subject(event)} to the date {year}-{month + 1:02}-{day:02}."
        case "time":
            return f"Set {_subject(event)} to {event.number('hour'):02}:{event.number('minute'):02}."
        case "ime":
            return f"In {_subject(event)}, press the keyboard's action key."
        case "back" | "menu":
            return f"Press {event.kind.capitalize()}."
        case "key":
            return f"Press the key {key_name(event.number('key')).removeprefix('KEYCODE_')}."
        case "wait":
            return f"Wait {event.number('ms') / 1000:g} s."
        case "rotate":
            return f"Turn the device to {event.number('degrees') % 360}° from upright."
        case "home":
            return "Go to the home screen, and open the app again."
        case "link":
            return f"Open the link {quoted(event.text('uri'))}{_details(event)}."
        case "broadcast":
            return f"Send the broadcast {quoted(event.text('action'))}{_details(event, 'data')}."
        case "start":
            return (
                f"Start {quoted(event.text('activity'))} from another app{_details(event, 'action', 'data', 'type')}."
            )
    raise ValueError("there are no words for it")


def _subject(event: Event) -> str:
    point = f" at ({event.number('x')}, {event.number('y')})" if "x" in dict(event.parameters) else ""
    if (widget := event.widget) is None:
        return f"the screen{point}" if point else "the field that has the focus"
    noun = next((noun for suffix, noun in _NOUNS.items() if widget.kind.endswith(suffix)), "view")
    name = (widget.id or widget.text) if noun == "field" else (widget.text or widget.id)
    return f"the {quoted(name or widget.kind.rpartition('.')[2])} {noun}{point}"


def _details(event: Event, *names: str) -> str:
    given = [(name, event.text(name)) for name in names if event.text(name)]
    extras = [(quoted(key), value) for prefix in ANYWHERE[event.kind] for key, value in event.extras(prefix).items()]
    parts = [f"{name} {quoted(value) if value != '' else 'empty'}" for name, value in [*given, *extras]]
    return f", with {', '.join(parts)}" if parts else ""
