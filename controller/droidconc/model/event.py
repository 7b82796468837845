"""An event: one thing that a user or the system does to the app."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from droidconc.model.expr import Expr, Value, var
from droidconc.model.screen import Rect, Screen, Widget

KEY_OF_KIND = {"back": 4, "menu": 82}  # The keys that are kinds of event of their own.
_KIND_OF_KEY = {code: kind for kind, code in KEY_OF_KIND.items()}
KEYS = range(7, 289)
SYSTEM_KEYS = (26, 187, 223, 224)  # Those that the system keeps from apps: power, app switch, sleep and wake.

# The parameters of each kind of event.
PARAMETERS: dict[str, dict[str, type]] = {
    "tap": {"x": int, "y": int},
    "long": {"x": int, "y": int},
    "pair": {"x": int, "y": int, "to_x": int, "to_y": int},  # A tap with two fingers.
    "back": {},
    "menu": {},
    "key": {"key": int},
    "wait": {"ms": int},
    "scroll": {"x": int, "y": int, "to_x": int, "to_y": int},
    "swipe": {"x": int, "y": int, "to_x": int, "to_y": int},
    "ime": {"x": int, "y": int},
    "rotate": {"degrees": int},
    "home": {},
    "link": {"uri": str},
    "broadcast": {"action": str, "data": str},
    "start": {"activity": str, "action": str, "data": str, "type": str},
    "text": {"text": str},
    "set": {"value": int},
    "date": {"year": int, "month": int, "day": int},  # January is 0, as apps have it.
    "time": {"hour": int, "minute": int},
}
_EXTRAS: dict[str, type] = {"string": str, "int": int, "long": int, "float": int, "boolean": int}
# The kinds that come from outside the app, whatever it shows. They take any number of parameters named `prefix:key`.
ANYWHERE: dict[str, dict[str, type]] = {"link": {"query": str, "path": str}, "broadcast": _EXTRAS, "start": _EXTRAS}
SYSTEM_KINDS = ("rotate", "home", *ANYWHERE)


class Locator(NamedTuple):
    """Names a widget in a way that holds on a screen of another size."""

    kind: str
    id: str
    text: str
    position: int  # Among the widgets of the same kind and id.
    bounds: Rect

    @staticmethod
    def of(widget: Widget, screen: Screen) -> Locator:
        position = _alike(screen, widget.kind, widget.id).index(widget)
        return Locator(widget.kind, widget.id, widget.text or widget.description, position, widget.bounds)

    def find(self, screen: Screen) -> Widget | None:
        alike = _alike(screen, self.kind, self.id)
        placed = alike[self.position] if self.position < len(alike) else None
        if placed is not None and placed.bounds == self.bounds:
            return placed
        labelled = [widget for widget in alike if self.text and self.text in (widget.text, widget.description)]
        return labelled[0] if len(labelled) == 1 else placed

    def __str__(self) -> str:
        name = self.kind.rpartition(".")[2] + (f"#{self.id}" if self.id else "")
        return f'{name} "{self.text}"' if self.text else name


def _alike(screen: Screen, kind: str, resource: str) -> list[Widget]:
    return [widget for widget in screen.widgets if widget.kind == kind and widget.id == resource]


@dataclass(frozen=True)
class Event:
    kind: str
    parameters: tuple[tuple[str, Value], ...] = ()
    widget: Locator | None = None

    @staticmethod
    def of(kind: str, widget: Locator | None = None, **parameters: Value) -> Event:
        return Event(kind, tuple(parameters.items()), widget)

    @staticmethod
    def of_key(code: int) -> Event:
        return Event.of(_KIND_OF_KEY[code]) if code in _KIND_OF_KEY else Event.of("key", key=code)

    @property
    def key_code(self) -> int:
        """Of a `key`, `back` or `menu` event."""
        return self.number("key") if self.kind == "key" else KEY_OF_KIND[self.kind]

    def number(self, name: str) -> int:
        return int(dict(self.parameters)[name])

    def text(self, name: str) -> str:
        return str(dict(self.parameters)[name])

    def extras(self, prefix: str) -> dict[str, Value]:
        """The parameters named `prefix:key`, by key."""
        return {name.partition(":")[2]: value for name, value in self.parameters if name.startswith(f"{prefix}:")}

    @property
    def inputs(self) -> dict[Expr, Value]:
        """The parameters as the variables that a Step's expressions use."""
        return {var("S" if isinstance(value, str) else "I", name): value for name, value in self.parameters}

    def with_parameters(self, changed: Mapping[str, Value]) -> Event:
        return replace(self, parameters=tuple((name, changed.get(name, value)) for name, value in self.parameters))

    def adapted(self, screen: Screen) -> Event:
        """Follows the widget to where `screen` has it, keeping the point's place inside."""
        widget = self.widget and self.widget.find(screen)
        if not (self.widget and widget and self.widget.bounds.area and "x" in dict(self.parameters)):
            return self
        old, new = self.widget.bounds, widget.bounds
        moved: dict[str, Value] = {}
        for name in {"x", "y", "to_x", "to_y"}.intersection(dict(self.parameters)):
            (start, stop), (new_start, new_stop) = (rect[name.endswith("y") :: 2] for rect in (old, new))
            moved[name] = new_start + (2 * (self.number(name) - start) + 1) * (new_stop - new_start) // (
                2 * (stop - start)
            )
        return replace(self.with_parameters(moved), widget=self.widget._replace(bounds=new))

    def __str__(self) -> str:
        values = ", ".join(
            f"{name.partition(':')[2]}={value!r}" if ":" in name else repr(value)
            for name, value in self.parameters
            if value != "" or name not in ("action", "data", "type")
        )
        return " ".join(filter(None, [self.kind, self.widget and str(self.widget), values and f"({values})"]))
