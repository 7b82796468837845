"""The events that put a value into a widget, with the values that a user could give it."""

import re
from collections.abc import Iterator, Sequence

from droidconc.explore.choice import Choice, between
from droidconc.model.event import Event, Locator
from droidconc.model.expr import Expr, Value, apply, compare, conjunction, const, var
from droidconc.model.regions import Region
from droidconc.model.screen import Entry, Screen, Trait, Widget

_TEXT = var("S", "text")
_UNLIMITED = (1 << 31) - 1

# Of android.text.InputType.
_CLASS, _VARIATION = 0xF, 0xFF0
_NUMBER, _PHONE, _DATE_TIME = 2, 3, 4
_SIGNED, _DECIMAL, _MULTI_LINE = 0x1000, 0x2000, 0x20000
_SAMPLES = {
    0x11: "http://a.invalid",
    0x21: "a@b.co",
    0xD1: "a@b.co",
    _PHONE: "5550100",
    0x14: "1/2/2020",
    0x24: "10:30",
}


def entries(kind: str, screen: Screen, touched: Sequence[Region]) -> Iterator[Choice]:
    """A text field scrolls into view when it gets the focus; a slider has to be in reach."""
    reachable = {handler for region in touched for handler in region.handlers}
    # The wheels of a date or time picker are set through it.
    inner = {part for each in screen.widgets if each.entry for child in each.children for part in child.walk()}
    # What lies beside the screen is on another page.
    column = screen.bounds._replace(top=-_UNLIMITED, bottom=_UNLIMITED)
    widgets = [each for each in screen.widgets if Trait.ENABLED in each.traits and each.bounds.intersect(column).area]
    for number, widget in enumerate(each for each in widgets if each.entry and each not in inner):
        assert widget.entry is not None
        if widget.entry.kind == kind and (Trait.SLIDER not in widget.traits or widget in reachable):
            parameters, domain = _typed(widget, widget.entry, number) if kind == "text" else _picked(widget.entry)
            yield Choice(Event.of(kind, Locator.of(widget, screen), **parameters), domain)


def _typed(widget: Widget, entry: Entry, number: int) -> tuple[dict[str, Value], Expr]:
    """Each field starts with a value of its own, which is valid for most apps."""
    flags = widget.input_type
    letters = f"[{re.escape(entry.accepted)}]" if entry.accepted else r"[^\x00-\x1f]"
    pattern, sample = f"{letters}*", _SAMPLES.get(flags & (_CLASS | _VARIATION), f"ab{chr(ord('c') + number % 24)}")
    if flags & _CLASS == _NUMBER and set(entry.accepted) <= set("0123456789+-."):
        digits = f"[{re.sub('[^0-9]', '', entry.accepted) or '0-9'}]*"
        pattern = "[-+]?" * bool(flags & _SIGNED) + digits + rf"(?:\.{digits})?" * bool(flags & _DECIMAL)
        if not flags & (_SIGNED | _DECIMAL) and entry.accepted:  # The characters of `android:digits` may go anywhere.
            pattern = f"{letters}*"
    elif flags & _MULTI_LINE and not entry.accepted:
        pattern = r"[^\x00-\x09\x0b-\x1f]*"
    if flags & _CLASS in (_NUMBER, _DATE_TIME) and flags & (_CLASS | _VARIATION) not in _SAMPLES:
        sample = str(2 + number)
    if widget.is_password:  # The same in all, as one of them often confirms another.
        sample = "135790" if flags & _CLASS == _NUMBER else "Secret-123"
    if not re.fullmatch(pattern, sample):
        sample = entry.accepted[-1:]
    domain = [apply("matches", "Z", _TEXT, const("S", pattern))]
    if entry.greatest < _UNLIMITED:
        domain.append(compare("le", apply("length", "I", _TEXT), entry.greatest))
    return {"text": sample[: entry.greatest]}, conjunction(domain)


def _picked(entry: Entry) -> tuple[dict[str, Value], Expr]:
    """It starts from a value other than the present one, since listeners hear only of changes."""
    first, *rest = entry.values
    whole = range(entry.least, entry.greatest + 1)
    if entry.kind == "set":
        middle = (entry.least + entry.greatest + 1) // 2
        return {"value": middle if middle != first else entry.least}, _within("value", whole)
    if entry.kind == "time":
        domain = conjunction([_within("hour", whole), _within("minute", range(60))])
        return {"hour": (first + 1) % 24, "minute": (rest[0] + 1) % 60}, domain
    domain = conjunction(
        [_within("year", whole), _within("month", range(12)), _within("day", range(1, 32)), _real_date()]
    )
    return {"year": first, "month": rest[0], "day": rest[1] % 28 + 1}, domain


def _within(name: str, values: range) -> Expr:
    return between(var("I", name), values.start, values.stop)


def _real_date() -> Expr:
    year, month, day = (var("I", name) for name in ("year", "month", "day"))

    def divides(op: str, divisor: int) -> Expr:
        return compare(op, apply("rem", "I", year, const("I", divisor)), 0)

    def either(*conditions: Expr) -> Expr:
        return apply("any", "Z", *conditions)

    leap = conjunction([divides("eq", 4), either(divides("ne", 100), divides("eq", 400))])
    long_month = conjunction(compare("ne", month, short) for short in (3, 5, 8, 10))
    return conjunction(
        [
            either(compare("le", day, 30), long_month),
            either(compare("ne", month, 1), compare("le", day, 28), conjunction([compare("eq", day, 29), leap])),
        ]
    )
