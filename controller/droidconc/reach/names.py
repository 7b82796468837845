"""Names for locations that do not depend on the events before.

The agent counts a class's objects over a whole life, so an activity that is opened again has a new name. Here they are
counted within the event that made them: `Main:1` is the latest Main, and `Picker:2` the second picker of the latest
layout with two. An array or a library object is known by the field in which it first turned up.
"""

import re
from collections import Counter
from collections.abc import Mapping

from droidconc.model.expr import Expr, Value, const, var
from droidconc.model.step import Step, label_of, location_of
from droidconc.reach.terms import NULL, OBJECT, is_location

_OBJECT_NAME = re.compile(r'([^"~ ]+)(~\w+)?:(\d+)')
_BOX = re.compile(r"([ZBCSIJFD]) (-?\d+)")
_CONSTRUCTOR = re.compile(r"([^/]+);-><init>\(")
_LIBRARY_LABELS = ("[", "java.", "android.")


def owner_of(name: str) -> str:
    """The object that a location is part of, or "" for a static one."""
    return name.partition("#")[2]


def reference(name: Value) -> Expr:
    """Null and an enum's constants keep their names, which are the same in every life."""
    return OBJECT if _OBJECT_NAME.fullmatch(str(name)) else const("R", name)


def stored(content: Value) -> Expr:
    """A constant for what a Write holds, which is spelt as in the agent's `shadow/objects.ts`."""
    if isinstance(content, int):
        return const("I", content)
    if content.startswith('"'):
        return const("S", content[1:])
    if box := _BOX.fullmatch(content):
        return const("J" if box[1] in "JD" else "I", int(box[2]))
    return const("J", int(content)) if re.fullmatch(r"-?\d+", content) else reference(content or NULL.value)


class Names:
    """For one life of the app."""

    def __init__(self) -> None:
        self._general: dict[str, str] = {}
        self._latest: dict[str, str] = {}

    def general(self, location: str) -> str:
        label, _, owner = location.partition("#")
        return f"{label}#{self._general.get(owner, owner)}" if owner else location

    def particular(self, values: Mapping[Expr, Value]) -> dict[Expr, Value]:
        """The same values under this life's names, or under the label alone where the object has not turned up."""

        def name(general: str) -> str:
            owner = self._latest.get(owner_of(general))
            return f"{label_of(general)}#{owner}" if owner else label_of(general)

        return {var(each.sort, name(str(each.value))): value for each, value in values.items()}

    def meet(self, step: Step) -> tuple[set[str], set[str]]:
        """Names the objects that are new in `step`. Gives those that it made: by the agent's names, and by these."""
        read = {location_of(each): value for each, value in step.values.items() if is_location(each)}
        held = sorted({**read, **{location: write.new for location, write in step.writes.items()}}.items())
        constructed = {match[1] for entry in step.entries if (match := _CONSTRUCTOR.search(entry))}
        foreign = {owner_of(location) for location, _ in held if location.startswith(_LIBRARY_LABELS)}
        mentioned = {name for location, content in held for name in (owner_of(location), str(content))}
        new = [match for name in mentioned - self._general.keys() if (match := _OBJECT_NAME.fullmatch(name))]
        counts: Counter[str] = Counter()
        for match in sorted(new, key=lambda match: (int(match[3]), match[0])):
            counts[match[1]] += 1
            self._general[match[0]] = f"{match[1]}:{counts[match[1]]}"
        holders = {content: location for location, content in reversed(held)}
        holders |= {content: location for location, content in reversed(held) if location in step.writes}
        for name in (match[0] for match in new):
            if ("~" in name or name in foreign or name.startswith("[")) and name in holders:
                self._general[name] = f"({self.general(holders[name])})"
        self._latest |= {self._general[match[0]]: match[0] for match in new}
        older = {owner_of(location) for location in read} | {str(value) for value in read.values()}
        made = {match[0] for match in new if not match[2] and (match[1] in constructed or match[0] not in older)}
        return made, {self._general[name] for name in made} | {f"{stem}:1" for stem in constructed}
