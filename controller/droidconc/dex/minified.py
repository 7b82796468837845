"""Tells an app's renamed classes from those of its libraries. docs/apps.md gives the reasoning."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from droidconc.dex.fingerprints import library_of
from droidconc.dex.names import name_of, package_of
from droidconc.dex.reader import Class
from droidconc.dex.references import Part, reached

HOST_SHARE = 0.2  # A class that mixes the app's methods with a library's is the app's above this share.

_MADE_UP = re.compile(r"[a-zA-Z]{1,2}\d{0,2}")
_ROUNDS = 10
_FEW = 6
_EXPOSED_SHARE = 0.3
# Likelihoods that a part is the app's.
_EVEN = 0.5
_DECAY = 0.85  # What a part keeps of its users'. The insides of a library lie many steps from the app.
_BEHIND_MOVED = 0.7  # For a part that only moved code uses: mostly lambdas and top-level functions.
_MOVED_WEIGHT = 0.01  # Counts against a package that is vast and tells nothing, such as a set of icons.


def is_nameless(descriptor: str, roots: Sequence[str]) -> bool:
    """Whether a class's name says nothing of whose it is. `roots` are the app's packages, each ending in a dot."""
    *package, name = name_of(descriptor).split(".")
    if not _MADE_UP.fullmatch(name := name.partition("$")[0]) or name == "R":
        return False
    while package and _MADE_UP.fullmatch(package[-1]):
        package.pop()
    return any(root.startswith("".join(f"{each}." for each in package)) for root in roots)


def find_own(parts: Sequence[Part], own: Collection[Class], nameless: Collection[Class], root: str) -> set[Class]:
    """The classes that hold the app's code, given those whose names show it, and the app's main package."""
    marks = {part: library_of(part.strings) for part in parts if not part.is_movable}
    named = (part for part in marks if part.owner not in own and part.owner not in nameless)
    if not any(marks.values()) and not any(part.methods for part in named):
        return {*own, *nameless}

    packages = _by_package(part for part in parts if part.owner in nameless)
    is_flat = max(map(len, packages.values())) > 0.8 * sum(map(len, packages.values()))
    is_tree = sum("." in name for name in packages) > len(packages) / 2
    if not is_flat and not is_tree:
        packages = _gap(packages, marks, root)
    unknown = {part for group in packages.values() for part in group if part in marks and not marks[part]}
    known = dict.fromkeys(marks.keys() - unknown, 0.0) | {part: 1.0 for part in parts if part.owner in own}
    known |= _users_of_own(parts, known)

    # What Compose runs lies in lambdas and top-level functions, which `_grown` would leave out.
    if is_flat and "androidx.compose" not in marks.values():
        found = {*own, *(part.owner for part in _grown(known) & unknown)}
    elif is_flat:
        likelihood = _spread(parts, known, _BEHIND_MOVED)
        found = {*own, *(part.owner for part in unknown if likelihood[part] > _EVEN)}
    else:
        likelihood = _spread(parts, known, 0 if is_tree else _BEHIND_MOVED)
        weights = {
            name: sum(likelihood[part] - _EVEN for part in group if part in marks)
            - _MOVED_WEIGHT * sum(part.is_movable for part in group)
            for name, group in packages.items()
        }
        choices = _trees(weights, root.count(".") + 1) if is_tree else _runs(weights)
        chosen = max([[], *choices], key=lambda names: sum(weights[name] for name in names))
        found = {*own, *(part.owner for name in chosen for part in packages[name])}
    return found | _hosts(parts, found)


def _by_package(parts: Iterable[Part]) -> dict[str, list[Part]]:
    """In the order of the source's packages. As R8 goes through them, it counts a to z, A to Z, a0, b0, and so on."""
    packages = defaultdict(list)
    for part in parts:
        packages[package_of(part.owner.descriptor)].append(part)
    order = sorted(packages, key=lambda name: (len(name), name[:0:-1], name[:1].isupper(), name[:1]))
    return {name: packages[name] for name in order}


def _gap(packages: dict[str, list[Part]], marks: Mapping[Part, str | None], root: str) -> dict[str, list[Part]]:
    """The packages between the known libraries whose names come before the app's, and those that come after."""
    misplaced = [0]  # For each place at which the app could lie, how many libraries would be on the wrong side.
    for group in packages.values():
        is_before = {mark < root for part in group if (mark := marks.get(part))}
        misplaced.append(misplaced[-1] + (False in is_before) - (True in is_before))
    fewest = min(misplaced)
    best = [place for place, count in enumerate(misplaced) if count == fewest]
    return dict(list(packages.items())[best[0] : best[-1]])


def _users_of_own(parts: Sequence[Part], known: Mapping[Part, float]) -> dict[Part, float]:
    """Libraries do not refer to the app."""
    own = {part for part, value in known.items() if value and not part.is_movable}
    return {part: 1.0 for part in parts if part not in known and not part.is_movable and not own.isdisjoint(part.uses)}


def _grown(known: Mapping[Part, float]) -> set[Part]:
    """With no packages to go by: what only the app uses, unless it has a library's bulk hidden behind it."""
    found = {part for part, value in known.items() if value}
    library = reached(known.keys() - found, found, through_merged=False)
    for _ in range(2):
        settled = found | library
        exposed = {used for each in found for used in each.uses} - settled
        for part in exposed:
            behind = reached([part], settled)
            if len(behind) <= _FEW or len(behind & exposed) >= _EXPOSED_SHARE * len(behind):
                found |= behind
    return found


def _spread(parts: Sequence[Part], known: dict[Part, float], behind_moved: float) -> dict[Part, float]:
    """How likely each part is to be the app's, going by who uses it."""
    likelihood = dict.fromkeys(parts, _EVEN) | known
    # An inner class and its outer one use each other, and are no step apart.
    steps = {
        part: [
            (user, 1 if part.is_movable or user in part.uses else _DECAY) for user in part.users if not user.is_movable
        ]
        for part in parts
        if part not in known and part.users
    }
    likelihood |= {part: 0 for part in parts if part not in known and not part.users}
    for _ in range(_ROUNDS):
        for part, users in steps.items():
            if users:
                likelihood[part] = sum(likelihood[user] * kept for user, kept in users) / len(users)
            else:
                likelihood[part] = max(behind_moved, _DECAY * max(likelihood[user] for user in part.users))
    return likelihood


def _runs(weights: Mapping[str, float]) -> Iterable[list[str]]:
    """For each package, the best run of neighbours that ends with it."""
    run: list[str] = []
    for name in weights:
        run = [*run, name] if sum(weights[each] for each in run) > 0 else [name]
        yield run


def _trees(packages: Iterable[str], depth: int) -> Iterable[list[str]]:
    """ProGuard and early versions of R8 keep the tree of packages, so the app's lie under one of this depth."""
    trees = defaultdict(list)
    for name in packages:
        if len(path := name.split(".")) >= depth:
            trees[*path[:depth]].append(name)
    return trees.values()


def _hosts(parts: Sequence[Part], own: Collection[Class]) -> set[Class]:
    """The classes into which R8 has moved the app's code."""
    methods: Counter[Class] = Counter()
    moved: Counter[Class] = Counter()
    for part in parts:
        methods[part.owner] += part.methods
        if part.is_movable and any(used.owner in own and not used.is_movable for used in part.uses):
            moved[part.owner] += part.methods
    return {each for each, count in moved.items() if count > HOST_SHARE * methods[each]}
