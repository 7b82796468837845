"""Which parts of a minified program refer to which.

R8 moves static methods into any class that has room, so each is a part of its own. The rest of a class is one part.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from functools import cache

from droidconc.dex.program import Program
from droidconc.dex.reader import Access, Class, DexFile, Method


@dataclass(eq=False)
class Part:
    owner: Class
    is_movable: bool  # Whether its code may come from another class than its owner.
    is_merged: bool = False
    methods: int = 0
    strings: set[str] = field(default_factory=set)
    uses: set[Part] = field(default_factory=set)
    users: list[Part] = field(default_factory=list)


def parts_of(program: Program) -> list[Part]:
    bodies = {name: Part(each, each.may_be_merged, each.may_be_merged) for name, each in program.classes.items()}
    homes: dict[Method, Part] = {}
    for body in bodies.values():
        for method in body.owner.declared_methods:
            if method.has_code:
                is_apart = method.is_static and not method.access & Access.CONSTRUCTOR
                homes[method] = Part(body.owner, is_movable=True) if is_apart else body
    by_id = {method.id: part for method, part in homes.items()}

    @cache
    def named(file: DexFile, table: str, index: int) -> Part | None:
        if table == "method" and (part := by_id.get(file.ordinal << 16 | index)):
            return part
        return bodies.get(file.class_in(table, index))

    for method, part in homes.items():
        part.methods += 1
        file = method.owner.dex
        for table, index in method.mentions():
            if table == "string":
                part.strings.add(file.string(index))
            elif used := named(file, table, index):
                part.uses.add(used)
    for body in bodies.values():
        body.uses.update(bodies[each] for each in (body.owner.parent, *body.owner.interfaces) if each in bodies)
    parts = list(dict.fromkeys([*bodies.values(), *homes.values()]))
    for part in parts:
        part.uses.discard(part)
        for used in part.uses:
            used.users.append(part)
    return parts


def reached(start: Iterable[Part], avoided: Set[Part], *, through_merged: bool = True) -> set[Part]:
    """The parts, and all that they use in turn."""
    found = set(start)
    pending = list(found)
    while pending:
        if not (part := pending.pop()).is_merged or through_merged:
            new = part.uses - avoided - found
            found |= new
            pending += new
    return found
