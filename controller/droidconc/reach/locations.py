"""Targets: what the user's LOCATIONs mean in the app's code."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from droidconc.dex.manifest import Manifest
from droidconc.dex.names import descriptor_of, name_of
from droidconc.dex.scope import MARK, branch_id
from droidconc.errors import InputError, closest, did_you_mean
from droidconc.reach.flow import Flow, Point

_LINE = re.compile(r"(.+\.\w+):(\d+)")
_FORMS = "a branch id, pkg.Class.method, File.java:LINE, an activity, or a call such as SmsManager.sendTextMessage"


@dataclass(frozen=True)
class Target:
    location: str
    evidence: frozenset[str]  # It is reached when a Step's trail has one of these.
    approaches: frozenset[str] = frozenset()  # The arms and entry methods from which no choice is left to get there.
    points: tuple[Point, ...] = ()


def branch_target(branch: str, flow: Flow | None = None) -> Target:
    return Target(branch, frozenset([branch]), points=(flow.point_of(branch),) if flow else ())


def locate(location: str, flow: Flow, manifest: Manifest) -> Target:
    """Also marks the target's instructions in the scope, so it has to be called before the app runs."""
    text = location.strip()
    if "->" in text and "@" in text:
        if text not in flow.scope.branches:
            raise InputError(f"{text} is no branch in the scope{_nearest(text, _same_method(text, flow))}")
        return branch_target(text, flow)
    if line := _LINE.fullmatch(text):
        return _at(location, _on_line(line[1], int(line[2]), flow), flow)
    if activity := manifest.activity_named(text):
        return Target(location, frozenset([activity]), points=tuple(flow.creations(descriptor_of(activity))))
    name = text.removesuffix("()")
    names_of = flow.scope.mapping.names_of
    methods = [
        each
        for each in flow.scope.methods()
        if str(each.ref) == name or any(_is_called(known, name) for known in {each.ref.dotted, *names_of(each.ref)})
    ]
    points = [(each, 0) for each in methods] or [
        point
        for ref, point in flow.calls()
        if any(_is_called(f"{name_of(owner)}.{ref.name}", name) for owner in flow.lineage(ref.owner))
    ]
    if not points or ("." not in name and "->" not in name):
        known = {*manifest.activities, *(known for each in flow.scope.methods() for known in names_of(each.ref))}
        known |= {ref.dotted for ref, _ in flow.calls()}
        tails = (
            {".".join(each.split(".")[-name.count(".") - 1 :]) for each in known}
            if "." in name
            else manifest.activities
        )
        raise InputError(f"{text!r} names nothing in the scope{_nearest(name, tails) or f'; a LOCATION is {_FORMS}'}")
    return _at(location, points, flow)


def _at(location: str, points: Sequence[Point], flow: Flow) -> Target:
    flow.scope.marks.update((method.id, offset) for method, offset in points)
    marks = frozenset(branch_id(method.ref, offset, MARK) for method, offset in points)
    approaches = frozenset(lead for lead, _ in takewhile(lambda lead: not lead[1], flow.leads(points)))
    return Target(location, marks, approaches, tuple(points))


def _on_line(file: str, line: int, flow: Flow) -> list[Point]:
    """`file` may start with some of its folders."""
    folder, _, name = file.rpartition("/")
    places = [(place, (method, at)) for method in flow.scope.methods() for at, place in flow.scope.places(method)]
    lines = [
        (place.line, point)
        for place, point in places
        if place.file == name and (not folder or _ends_alike(folder, place.package.replace(".", "/")))
    ]
    if not lines:
        files = {place.file for place, _ in places} - {name}
        hint = _nearest(name, files) or "; the app may have been built without debug information"
        raise InputError(f"the scope has no line numbers for {file}{hint}")
    if points := [point for number, point in lines if number == line]:
        return points
    nearest = min((number for number, _ in lines), key=lambda number: (abs(number - line), -number))
    raise InputError(f"{file} has no code on line {line}; the nearest line with some is {nearest}")


def _ends_alike(folder: str, package: str) -> bool:
    return f"/{folder}".endswith(f"/{package}") or f"/{package}".endswith(f"/{folder}")


def _is_called(dotted: str, given: str) -> bool:
    """A name may leave out its package, and have dots for the dollars of inner classes."""
    return f".{dotted}".replace("$", ".").endswith("." + given.replace("$", ".").lstrip("."))


def _same_method(branch: str, flow: Flow) -> list[str]:
    method = branch.rpartition("@")[0]
    return [each for each in flow.scope.branches if each.startswith(method)]


def _nearest(given: str, known: Iterable[str]) -> str:
    return did_you_mean(closest(given, known, 0.7))
