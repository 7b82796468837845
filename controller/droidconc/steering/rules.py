"""The rules, and the widgets and activities that they name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from droidconc.compiler.summaries import Summaries
from droidconc.dex.manifest import Manifest
from droidconc.dex.names import closest_name, names_called
from droidconc.errors import InputError, did_you_mean
from droidconc.model.event import Event
from droidconc.model.screen import Screen, Trait, Widget


@dataclass(frozen=True)
class Steering:
    file: str = ""  # The configuration, for messages.
    setup: tuple[Event, ...] = ()
    setup_package: str = ""
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    widgets: Sequence[str] = ()
    activities: Sequence[str] = ()
    denied: Sequence[str] = ()
    restarts: bool = True
    screenshots: bool = True
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def needed(self) -> str:
        """The file, if a trace that was made under these rules may do something else without them."""
        return self.file if self.setup or self.fields or self.widgets or self.activities or self.denied else ""

    @property
    def identity(self) -> tuple[object, ...]:
        """What has to be the same for one run to reuse what another learnt."""
        return (self.setup, self.fields, self.widgets, self.activities, self.denied) if self.needed else ()

    def fitted(self, manifest: Manifest) -> Steering:
        """With activities and permissions by their full names. One that the app does not have is refused."""
        if self.setup_package not in ("", manifest.package):
            raise InputError(f"{self.file}: setup is a trace of {self.setup_package}, not of {manifest.package}")
        activities = self._among(self.activities, manifest.activities, "activity")
        return replace(self, activities=activities, denied=self._among(self.denied, manifest.permissions, "permission"))

    def passive(self) -> Steering:
        """What holds while a person uses the app. What they record was under no rules, so it needs no file."""
        return Steering(widgets=self.widgets, activities=self.activities, secrets=self.secrets)

    def _among(self, rules: Sequence[str], known: Sequence[str], what: str) -> list[str]:
        found = []
        for rule in rules:
            if not (named := names_called(rule, known)):
                hint = did_you_mean(closest_name(rule, known))
                raise InputError(f"{self.file}: the app's manifest has no {what} {rule!r}{hint}")
            found += named
        return found


UNSTEERED = Steering()


@dataclass(frozen=True)
class Config:
    """A configuration file with all that it refers to, so that it can be sent to another host."""

    kinds: Mapping[str, Sequence[str]] = field(default_factory=dict)
    irrelevant: Sequence[str] = ()
    steering: Steering = field(default_factory=Steering)

    @property
    def summaries(self) -> Summaries:
        return Summaries(self.kinds, self.irrelevant)


def matches(rule: str, name: str) -> bool:
    """`*` is the only wildcard, since labels hold the others. Case and spacing do not count."""
    return bool(name) and _pattern(rule).fullmatch(_folded(name)) is not None


@cache
def _pattern(rule: str) -> re.Pattern[str]:
    first, *rest = map(re.escape, _folded(rule).split("*"))
    # A middle part takes its first place for good, so that matching stays linear.
    return re.compile(
        first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{part}" for part in rest[-1:])
    )


def _folded(name: str) -> str:
    name = re.sub(r"^(?:[\w.]+:id/|@\+?id/|R\.id\.)", "", name.strip())
    return " ".join(name.casefold().replace("\u2019", "'").replace("\u2026", "...").split())


def names_of(widget: Widget) -> list[str]:
    """Its id and its labels. What was typed into a field is no label."""
    return [name for name in (widget.id, widget.description, "" if _is_field(widget) else widget.text) if name]


def fields_on(screen: Screen) -> Iterator[tuple[Widget, list[str]]]:
    """Each text field with its names. Compose puts a field's label inside it, and TextInputLayout its id around it."""

    def visit(widget: Widget, around: Sequence[Widget]) -> Iterator[tuple[Widget, list[str]]]:
        if _is_field(widget):
            wrappers = [each for each in around[-2:] if each.kind.endswith("TextInputLayout")]
            yield widget, [name for each in (*widget.walk(), *wrappers) for name in names_of(each)]
        for child in widget.children:
            yield from visit(child, [*around[-1:], widget])

    shown = set(screen.widgets)
    return (each for window in screen.windows for each in visit(window.root, ()) if each[0] in shown)


def _is_field(widget: Widget) -> bool:
    return Trait.EDITABLE in widget.traits
