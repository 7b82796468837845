"""Random parameters for an event, within its domain."""

import string
from random import Random

from droidconc.explore.choices import Choice
from droidconc.model.evaluate import evaluate
from droidconc.model.event import Event
from droidconc.model.expr import Value

_WORDS = (
    *("", "0", "1", "2", "5", "10", "12", "42", "100", "1000", "99999999999", "-1", "0.5", "3.14", "12.50", "."),
    *("a", "test", "Test note", "hello world", "John Smith", " ", "a,b", "it's", "#1", "a/b", "Zoë", "x" * 60),
    *("user@example.com", "user@example.com:22", "http://example.com", "192.168.0.1", "5551234567", "password1"),
    *("12:30", "2020-01-31", "01/31/2020", "/sdcard", "notes.txt"),
)
_ATTEMPTS = 12


def vary(choice: Choice, chance: Random) -> Event:
    """The choice's own event if no random one fits."""
    for _ in range(_ATTEMPTS):
        values = {name: _draw(choice.event, name, value, chance) for name, value in choice.event.parameters}
        event = choice.event.with_parameters(values)
        if evaluate(choice.domain, event.inputs):
            return event
    return choice.event


def _draw(event: Event, name: str, value: Value, chance: Random) -> Value:
    if name == "text":
        kind = chance.random()
        if kind < 0.6:
            return chance.choice(_WORDS)
        alphabet = string.digits if kind < 0.8 else string.ascii_letters + string.digits
        return "".join(chance.choices(alphabet, k=chance.choice([1, 2, 3, 4, 8])))
    if name in ("x", "y") and event.widget and event.widget.bounds.area and event.kind in ("tap", "long"):
        bounds = event.widget.bounds
        return chance.randrange(*((bounds.left, bounds.right) if name == "x" else (bounds.top, bounds.bottom)))
    if name == "value" and isinstance(value, int):
        return chance.choice([0, 1, chance.randrange(12), chance.randrange(101), value + chance.randint(-30, 30)])
    return chance.randrange(7, 120) if name == "key" else value
