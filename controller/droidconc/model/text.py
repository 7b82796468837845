"""The concrete meaning of the operations on text, which is Java's for ASCII.

Each is total. Where Java would throw, a path condition has ruled the case out, and any value will do.
"""

import math
import re
import string
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

from droidconc.model.patterns import matches

WHOLE = r"[-+]?[0-9]+"
REAL = r"[\x00- ]*[-+]?(?:NaN|Infinity|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[fFdD]?)[\x00- ]*"

_BLANKS = "".join(map(chr, range(33)))
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def spell_float(number: float, fit: Callable[[float], float]) -> str:
    """The fewest digits that `fit`, which rounds to the number's precision, turns back into it."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "-Infinity" if number < 0 else "Infinity"
    shortest = next(text for places in range(1, 17) if fit(float(text := f"{number:.{places}e}")) == number)
    plain = not number or 1e-3 <= abs(float(shortest)) < 1e7
    digits, _, exponent = (f"{Decimal(shortest):f}" if plain else shortest).partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}.{fraction.rstrip('0') or '0'}" + ("" if plain else f"E{int(exponent)}")


def hash_of(text: str) -> int:
    """Before it is cut to 32 bits."""
    return sum(ord(letter) * pow(31, n, 1 << 32) for n, letter in enumerate(reversed(text)))


def _fixed(number: float, places: int) -> str:
    if not math.isfinite(number):
        return spell_float(number, float)
    return f"{Decimal(repr(number)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=1000)):f}"


def _whole(text: str) -> int | None:
    return int(text) if len(text) < 1000 and re.fullmatch(WHOLE, text) else None


def _in_radix(text: str, radix: int) -> int:
    digits = f"[{(string.digits + string.ascii_lowercase)[:radix]}]{{1,64}}"
    return int(text, radix) if re.fullmatch(digits, text, re.ASCII | re.IGNORECASE) else 0


def _is_whole(text: str, bits: int) -> bool:
    return (number := _whole(text)) is not None and -(1 << bits - 1) <= number < 1 << bits - 1


def _real(text: str) -> float:
    return float(text.strip(_BLANKS).rstrip("fFdD")) if re.fullmatch(REAL, text) else 0.0


def _order(a: str, b: str) -> int:
    return next((ord(x) - ord(y) for x, y in zip(a, b, strict=False) if x != y), len(a) - len(b))


@lru_cache(maxsize=256)
def _pieces(text: str, pattern: str, limit: int) -> list[str]:
    cuts = [each.span() for each in re.finditer(pattern, text, re.ASCII) if each.end() > 0]
    edges = [0, *(edge for cut in cuts[: limit - 1 if limit > 0 else None] for edge in cut), len(text)]
    pieces = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    while limit == 0 and cuts and pieces and not pieces[-1]:
        pieces.pop()
    return pieces


def _group(text: str, pattern: str, number: int) -> str:
    found = re.fullmatch(pattern, text, re.ASCII) if matches(text, pattern) else None
    return (found and found[number]) or ""


TEXT_OPERATIONS: dict[str, Callable[..., Any]] = {
    "length": len,
    "at": lambda text, index: ord(text[index]) if 0 <= index < len(text) else 0,
    "slice": lambda text, start, end: text[max(0, start) : max(0, end)],
    "concat": lambda *texts: "".join(texts),
    "find": lambda text, part, start: text.find(part, min(max(0, start), len(text))),
    "rfind": lambda text, part, last: text.rfind(part, 0, last + len(part)) if last >= 0 else -1,
    "starts": str.startswith,
    "ends": str.endswith,
    "trim": lambda text: text.strip(_BLANKS),
    "upper": lambda text: text.translate(_UPPER),
    "lower": lambda text: text.translate(_LOWER),
    "reverse": lambda text: text[::-1],
    "replace": str.replace,
    "order": _order,
    "hash": lambda text, *_suggestions: hash_of(text),
    "matches": matches,
    "group": _group,
    "replace_all": lambda text, pattern, new: re.sub(pattern, lambda _: new, text, flags=re.ASCII),
    "pieces": lambda text, pattern, limit: len(_pieces(text, pattern, limit)),
    "piece": lambda text, pattern, limit, index: "".join(_pieces(text, pattern, limit)[index : index + 1]),
    "letter": lambda code: chr(code & 0xFFFF),
    "spell": str,
    "padded": lambda number, width: str(number).zfill(width),
    "fixed": _fixed,
    "is_whole": _is_whole,
    "whole": lambda text: _whole(text) or 0,
    "in_radix": _in_radix,
    "residue": lambda text, divisor: (_whole(text) or 0) % divisor,
    "is_real": lambda text: re.fullmatch(REAL, text) is not None,
    "real": _real,
}
