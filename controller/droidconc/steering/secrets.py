"""A secret is `${NAME}` everywhere in the controller. It has its value only on the way into the app."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from urllib.parse import quote, quote_plus

from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, apply, const, parts_of, var
from droidconc.model.screen import Screen, Widget
from droidconc.model.step import Step

PLACEHOLDER = re.compile(r"\$\{([A-Za-z_][\w.]*)\}")
# Any trace may ask for these variables. Others are read only where the user's configuration names them.
PREFIX = "DROIDCONC_SECRET_"
SHORTEST = 4  # A shorter value is hidden only where it is a whole text, as it would be found inside too many.
_PIECE = 10  # So much of a secret is hidden too, for an app may cut it short and a search may edit it.
_FIELD = "fields."
_DOTS = "\u2022" * 4


def field_secret(rule: str, index: int) -> str:
    """The name by which a value in [fields] goes, once it is put in a password field."""
    return _FIELD + re.sub(r"\W", "_", rule) + (f".{index + 1}" if index else "")


def names_in(event: Event) -> list[str]:
    return [name for _, value in event.parameters for name in PLACEHOLDER.findall(str(value))]


class Secrets:
    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = dict(values)
        self._hidden: dict[str, str] = {}  # Each value that is hidden, and its placeholder.
        self._groups: list[str] = []  # The placeholder for each group of the pattern.
        self._pattern = re.compile("(?!)")
        self._screen = lru_cache(maxsize=512)(self._hidden_screen)
        for name, value in values.items():
            if not name.startswith(_FIELD):
                self.learn(name, value)

    def learn(self, name: str, value: str) -> str:
        """Hides a value from now on, and gives its placeholder."""
        self._values[name], placeholder = value, f"${{{name}}}"
        if value and value not in self._hidden:
            # A password that is being typed comes a letter at a time, and its first letters are no longer it.
            kept = (each for each in self._hidden.items() if each[1] != placeholder or len(each[0]) >= SHORTEST)
            self._hidden = dict(kept) | {value: placeholder}
            long = sorted((each for each in self._hidden if len(each) >= SHORTEST), key=len, reverse=True)
            self._groups = [self._hidden[each] for each in long]
            # Placeholders match too, so that hiding twice changes nothing.
            parts = [*map(re.escape, self._hidden.values()), *(f"({_spellings(each)})" for each in long)]
            self._pattern = re.compile("|".join(parts), re.DOTALL)
            self._screen.cache_clear()
        return placeholder

    def reveal(self, event: Event) -> Event:
        """The event as the app gets it."""

        def value_of(found: re.Match[str]) -> str:
            if (name := found[1]) in self._values:
                self.learn(name, self._values[name])
            return self._values.get(name, found[0])

        texts = {name: value for name, value in event.parameters if isinstance(value, str) and "${" in value}
        return (
            event.with_parameters({name: PLACEHOLDER.sub(value_of, texts[name]) for name in texts}) if texts else event
        )

    def hide(self, text: str) -> str:
        def placeholder(found: re.Match[str]) -> str:
            return self._groups[found.lastindex - 1] if found.lastindex else found[0]

        return self._hidden.get(text) or self._pattern.sub(placeholder, text)

    def hidden(self, step: Step) -> Step:
        """Constants change along with values, so a search that solves for a secret comes up with its placeholder."""
        screen = self._screen(step.screen)
        if not self._hidden:
            return step if screen is step.screen else replace(step, screen=screen)
        written = [write.term for write in step.writes.values() if write.term]
        terms: dict[Expr, Expr] = {}
        for part in parts_of([*step.values, *written, *(each.condition for each in step.decisions)]):
            if part.args:
                terms[part] = apply(part.op, part.sort, *map(terms.__getitem__, part.args))
            elif part.op == "const":
                terms[part] = const(part.sort, self._value(part.value))
            else:
                name = str(part.value)
                terms[part] = var(part.sort, self.hide(name)) if name.startswith("@") else part
        writes = {
            self.hide(place): write._replace(
                old=self._value(write.old), new=self._value(write.new), term=write.term and terms[write.term]
            )
            for place, write in step.writes.items()
        }
        return replace(
            step,
            decisions=tuple(each._replace(condition=terms[each.condition]) for each in step.decisions),
            reads=frozenset(map(self.hide, step.reads)),
            writes=writes,
            values={terms[variable]: self._value(value) for variable, value in step.values.items()},
            crash=step.crash and replace(step.crash, stack=self.hide(step.crash.stack)),
            screen=screen,
        )

    def _value(self, value: Value) -> Value:
        if not isinstance(value, str):
            return value
        return f'"{self.hide(value[1:])}' if value.startswith('"') and value not in self._hidden else self.hide(value)

    def _hidden_screen(self, screen: Screen) -> Screen:
        def hidden(widget: Widget) -> Widget:
            text = _DOTS if widget.is_password and widget.text else self.hide(widget.text)
            children = tuple(map(hidden, widget.children))
            return replace(widget, text=text, description=self.hide(widget.description), children=children)

        if not (self._hidden or any(each.is_password and each.text for each in screen.widgets)):
            return screen
        return replace(screen, windows=tuple(replace(window, root=hidden(window.root)) for window in screen.windows))


def _spellings(value: str) -> str:
    """A pattern for the forms in which an app may give a value back."""
    forms = set()
    for text in {value, value.strip() if len(value.strip()) >= SHORTEST else value}:
        data, escaped = text.encode(errors="replace"), json.dumps(text, ensure_ascii=False)[1:-1]
        forms |= {text, text.upper(), text.lower(), escaped, escaped.replace("/", "\\/"), b64encode(data).decode()}
        forms |= {quote(data, safe=""), quote_plus(data), quote_plus(data, safe="*")}
    patterns = [*map(re.escape, sorted(forms, key=lambda form: (-len(form), form)))]
    if pieces := {re.escape(value[at : at + _PIECE]) for at in range(len(value) - _PIECE + 1)}:
        patterns.append(f"(?:(?=(?i:{'|'.join(sorted(pieces))})).)+.{{{_PIECE - 1}}}")
    return "|".join(patterns)


def is_private(widget: Widget) -> bool:
    """Whether a screenshot must not show it."""
    return (widget.is_password and bool(widget.text)) or PLACEHOLDER.search(widget.text) is not None
