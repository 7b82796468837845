"""code.json: all the branches of the scope, so that a report needs no APK."""

from bisect import bisect_right
from dataclasses import dataclass, field

from droidconc.dex.names import name_of
from droidconc.dex.reader import Method
from droidconc.dex.scope import Scope

CODE = "code.json"

Fork = tuple[int, int, list[str]]  # A branching instruction: its offset, its source line or 0, and its arms.


@dataclass
class ClassCode:
    source: str
    methods: dict[str, list[Fork]]  # By name and signature.
    name: str = ""  # In the source, if a mapping tells;
    names: dict[str, str] = field(default_factory=dict)  # and likewise those of the methods.


@dataclass
class Code:
    classes: dict[str, ClassCode] = field(default_factory=dict)  # By descriptor.
    activities: list[str] = field(default_factory=list)


def code_of(scope: Scope, activities: list[str]) -> Code:
    code = Code(activities=activities)
    for method, arms in scope.forks.items():
        owner = code.classes.setdefault(method.owner.descriptor, ClassCode(method.owner.source_file or "", {}))
        owner.methods[method.ref.signature] = _forks(scope, method, arms)
        if scope.mapping:
            owner.name = scope.mapping.original(name_of(method.owner.descriptor))
            owner.source = scope.mapping.file_of(owner.name)
            owner.names[method.ref.signature] = scope.mapping.readable(method.ref.dotted).removeprefix(f"{owner.name}.")
    return code


def _forks(scope: Scope, method: Method, arms: dict[int, list[str]]) -> list[Fork]:
    table = [(-1, 0), *((at, place.line) for at, place in scope.places(method))]
    return [(at, table[bisect_right(table, at, key=lambda row: row[0]) - 1][1], each) for at, each in arms.items()]
