"""Regular expressions: Java's in Python's dialect, and a matcher that works on concrete and on unknown text alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

Ranges = tuple[tuple[int, int], ...]
Truth = Any  # A bool, or a solver's formula.

_LAST = 0xFFFF
_CATEGORIES = {"DIGIT": "09", "WORD": "09AZ__az", "SPACE": "\t\r  "}
_CLASSES = {
    **dict.fromkeys(("Alpha", "L", "IsAlphabetic", "IsLetter"), "a-zA-Z"),
    **dict.fromkeys(("Digit", "N", "Nd", "IsDigit"), "0-9"),
    **dict.fromkeys(("Lower", "Ll"), "a-z"),
    **dict.fromkeys(("Upper", "Lu"), "A-Z"),
    "Alnum": "a-zA-Z0-9",
    "XDigit": "0-9a-fA-F",
    "Punct": r"!-/:-@\[-`{-~",
    "Space": r"\s",
    "Blank": r" \t",
    "Print": " -~",
    "ASCII": r"\x00-\x7f",
}
_FLAGS = {0x02: "i", 0x20: "s", 0x40: ""}  # Pattern's CASE_INSENSITIVE, DOTALL and UNICODE_CASE.
_LITERAL = 0x10
_TOKEN = re.compile(r"\\Q.*?(?:\\E|\Z)|\\p\{\w+\}|\\.|\(\?<(?=[A-Za-z])|\[\^?\]?|&&|.", re.DOTALL)


class UnsupportedPatternError(Exception):
    pass


@cache
def translate(regex: str, flags: int = 0) -> str | None:
    """A pattern of Java's as one that can be put inside another, or None if `Matcher` does not take it."""
    if flags & ~(_LITERAL | sum(_FLAGS)):
        return None
    letters = "".join(letter for bit, letter in _FLAGS.items() if flags & bit)
    if flags & _LITERAL:
        regex = re.escape(regex)
    elif leading := re.match(r"\(\?([is]+)\)", regex):
        letters, regex = letters + leading[1], regex[leading.end() :]
    try:
        pattern = f"(?{''.join(sorted(set(letters)))}:{''.join(_tokens(regex))})"
        re.compile(pattern, re.ASCII)
        matches("a", pattern)
    except re.error, KeyError, OverflowError, UnsupportedPatternError:
        return None
    return pattern


def _tokens(regex: str) -> Iterable[str]:
    in_class = False
    for token in _TOKEN.findall(regex):
        if in_class and (token[0] == "[" or token == "&&"):
            raise UnsupportedPatternError
        if token.startswith("\\Q"):
            yield re.escape(token[2:].removesuffix("\\E"))
        elif token.startswith("\\p{"):
            yield _CLASSES[token[3:-1]] if in_class else f"[{_CLASSES[token[3:-1]]}]"
        elif in_class and token in "|~":
            yield f"\\{token}"
        else:
            in_class = token[0] == "[" or (in_class and token != "]")
            yield {"(?<": "(?P<", "\\z": "\\Z", "\\Z": "$"}.get(token, token)


@cache
def parse(pattern: str) -> Any:
    return _parser.parse(pattern, re.ASCII)


@lru_cache(maxsize=20_000)
def matches(text: str, pattern: str) -> bool:
    """It never backtracks: an app's pattern can take `re` exponential time on the text that a solver tries."""

    def within(position: int, ranges: Ranges) -> bool:
        return any(low <= min(ord(text[position]), _LAST) <= high for low, high in ranges)

    ends = [position == len(text) for position in range(len(text) + 1)]
    return bool(Matcher(ends, within, all, any, lambda truth: not truth).starts(parse(pattern), ends)[0])


class Matcher(NamedTuple):
    """Works backwards, from the positions at which the rest of a match can start to those at which a part can."""

    ends: Sequence[Truth]  # For each position, whether the text ends there.
    within: Callable[[int, Ranges], Truth]  # Whether there is a character at a position, and it is one of these.
    every: Callable[[Sequence[Truth]], Truth]
    some: Callable[[Sequence[Truth]], Truth]
    negate: Callable[[Truth], Truth]
    # Is given a group's number, 0 for its start or 1 for its end, and the positions; it may narrow them.
    mark: Callable[[int, int, Sequence[Truth]], Sequence[Truth]] = lambda _group, _edge, positions: positions

    def starts(self, nodes: Any, rest: Sequence[Truth], flags: int = 0) -> Sequence[Truth]:
        for kind, argument in reversed(nodes):
            rest = self._node(str(kind), argument, rest, flags)
        return rest

    def _node(self, kind: str, argument: Any, rest: Sequence[Truth], flags: int) -> Sequence[Truth]:
        if (ranges := letters(kind, argument, flags)) is not None:
            return [*(self.every([self.within(n, ranges), after]) for n, after in enumerate(rest[1:])), False]
        match kind, argument:
            case "SUBPATTERN", (group, added, removed, nodes):
                inside = self.starts(nodes, self.mark(group, 1, rest), flags & ~removed | added)
                return self.mark(group, 0, inside)
            case "BRANCH", (_, options):
                return self._union(*(self.starts(option, rest, flags) for option in options))
            case "MAX_REPEAT" | "MIN_REPEAT", (least, most, nodes):
                return self._repeat(least, most, nodes, rest, flags)
            case "ASSERT" | "ASSERT_NOT", (1, nodes):
                ahead = self.starts(nodes, [True] * len(rest), flags)
                return self._both(rest, ahead if kind == "ASSERT" else [self.negate(each) for each in ahead])
            case "AT", _ if str(argument).startswith("AT_BEGINNING") and not flags & re.MULTILINE:
                return [rest[0], *[False] * (len(rest) - 1)]
            case "AT", _ if str(argument).startswith("AT_END") and not flags & re.MULTILINE:
                return self._both(rest, self.ends)
        raise UnsupportedPatternError

    def _repeat(self, least: int, most: int, nodes: Any, rest: Sequence[Truth], flags: int) -> Sequence[Truth]:
        size, found = len(rest), list(rest)
        ranges = letters(str(nodes[0][0]), nodes[0][1], flags) if len(nodes) == 1 else None
        if ranges is not None and most - least >= size:
            for n in reversed(range(size - 1)):
                found[n] = self.some([rest[n], self.every([self.within(n, ranges), found[n + 1]])])
        else:
            for _ in range(min(most - least, size // max(1, nodes.getwidth()[0]) + 1)):
                before, found = found, self._union(rest, self.starts(nodes, found, flags))
                if all(old is new for old, new in zip(before, found, strict=True)):
                    break
        for _ in range(min(least, size)):
            found = list(self.starts(nodes, found, flags))
        return found

    def _union(self, *options: Sequence[Truth]) -> list[Truth]:
        return [self.some(column) for column in zip(*options, strict=True)]

    def _both(self, first: Sequence[Truth], second: Sequence[Truth]) -> list[Truth]:
        return [self.every(pair) for pair in zip(first, second, strict=True)]


def letters(kind: str, argument: Any, flags: int) -> Ranges | None:
    """The characters that a node takes, if it takes exactly one."""
    if kind == "ANY":
        return _complement(() if flags & re.DOTALL else ((10, 10), (13, 13), (0x85, 0x85), (0x2028, 0x2029)))
    if kind not in ("LITERAL", "NOT_LITERAL", "IN"):
        return None
    items = argument if kind == "IN" else [("LITERAL", argument)]
    ranges = [each for name, value in items for each in _item(str(name), value)]
    if flags & re.IGNORECASE:
        for first, shift in ((65, 32), (97, -32)):
            overlaps = [(max(low, first), min(high, first + 25)) for low, high in ranges]
            ranges += [(low + shift, high + shift) for low, high in overlaps if low <= high]
    return _complement(ranges) if kind == "NOT_LITERAL" or str(items[0][0]) == "NEGATE" else tuple(ranges)


def _item(kind: str, value: Any) -> Ranges:
    if kind == "CATEGORY":
        codes = [ord(letter) for letter in _CATEGORIES[str(value).rpartition("_")[2]]]
        ranges = tuple(zip(codes[::2], codes[1::2], strict=True))
        return _complement(ranges) if "_NOT_" in str(value) else ranges
    return ((value, value),) if kind == "LITERAL" else (value,) if kind == "RANGE" else ()


def _complement(ranges: Iterable[tuple[int, int]]) -> Ranges:
    gaps, start = [], 0
    for low, high in [*sorted(ranges), (_LAST + 1, _LAST + 1)]:
        if low > start:
            gaps.append((start, low - 1))
        start = max(start, high + 1)
    return tuple(gaps)
