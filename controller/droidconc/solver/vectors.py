"""The operations on text, over vectors of characters.

Z3's own strings count in unbounded integers, and stall as soon as a length or a character meets Java's 32-bit
arithmetic. A few operations are given only their common cases here, by facts that rule out the rest.
"""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import z3

from droidconc.model.evaluate import BITS, evaluate
from droidconc.model.expr import Expr, Value, apply, const, parts_of
from droidconc.model.patterns import Truth, parse
from droidconc.model.text import REAL, WHOLE
from droidconc.solver.guesses import LONGEST, TAKES_PATTERN
from droidconc.solver.letters import WIDTH, Letters, among, choose, code, every, first, negate, same, some
from droidconc.solver.smt import Translation

_SPARE = 4
_SHORTEST_CAPACITY = 12
_LONG = 32
_NONE = code(-1, 32)


def _capacity(parts: Sequence[Expr]) -> int:
    """Room for the literals and the lengths that are asked for, side by side, and for each pattern."""
    patterns = {part.args[1] for part in parts if part.op in TAKES_PATTERN}
    literals = [
        len(str(part.value)) for part in parts if part.op == "const" and part.sort == "S" and part not in patterns
    ]
    widths = [parse(str(each.value)).getwidth()[0] for each in patterns]
    asked = [
        int(part.args[1].value) + 1
        for part in parts
        if part.op in ("eq", "ge", "gt") and part.args[0].op in ("length", "pieces") and part.args[1].op == "const"
    ]
    pieces = [2 * int(part.args[3].value) + 2 for part in parts if part.op == "piece"]
    together = sum(literals) + sum(size for size in asked if size > 0) + max(pieces, default=0)
    sizes = [min(together, _LONG), *literals, *widths]
    for part in parts:
        is_limit = part.op in ("le", "lt") and part.args[1].op == "const"
        if not is_limit and (part.op in ("at", "slice") or any(arg.op == "length" for arg in part.args)):
            sizes += [int(arg.value) for arg in part.args if arg.op == "const" and arg.sort == "I"]
    return max(_SHORTEST_CAPACITY, *(size + _SPARE for size in sizes if size <= LONGEST))


class Vectors(Translation):
    def __init__(self, constraints: Sequence[Expr], start: Mapping[Expr, Value]) -> None:
        super().__init__()
        parts = parts_of(constraints)
        self._start = start
        typed = (len(value) + _SPARE for value in start.values() if isinstance(value, str) and len(value) <= _LONG)
        self._capacity = max(_capacity(parts), *typed, 0)
        quoted = {
            ord(letter) for part in parts if part.op == "const" and part.sort == "S" for letter in str(part.value)
        }
        self._alphabet = ((10, 10), (32, 126), *((each, each) for each in sorted(quoted) if 126 < each < 1 << WIDTH))

    def translate(self, expr: Expr) -> Any:
        if expr.sort != "S" and not (expr.args and expr.args[0].sort == "S"):
            return super().translate(expr)
        if expr.op == "var":
            return self._unknown(self._capacity)
        if expr.op == "const":
            return Letters.of(str(expr.value))
        result = self._operation(expr, *map(self.of, expr.args))
        if result is None:  # It keeps the value that it had.
            return self.of(const(expr.sort, evaluate(expr, self._start)))
        return z3.BoolVal(result) if isinstance(result, bool) else result

    def value(self, variable: Expr, model: Any) -> Value:
        if variable.sort != "S":
            return super().value(variable, model)
        codes = (model.eval(each, model_completion=True).as_long() for each in self.terms[variable].codes)
        return "".join(map(chr, codes)).rstrip("\0")

    def _unknown(self, capacity: int) -> Letters:
        size = z3.ZeroExt(22, z3.FreshConst(z3.BitVecSort(10)))
        bits = 7 if len(self._alphabet) == 2 else WIDTH
        codes = [z3.ZeroExt(WIDTH - bits, z3.FreshConst(z3.BitVecSort(bits))) for _ in range(capacity)]
        self.facts.append(size <= capacity)
        self.facts += [
            z3.If(size > n, among(each, self._alphabet), same(each, code(0))) for n, each in enumerate(codes)
        ]
        return Letters(size, codes)

    def _operation(self, expr: Expr, text: Any, *rest: Any) -> Any:
        literal = [each.value if each.op == "const" else None for each in expr.args[1:]]
        match expr.op, *literal:
            case "eq" | "ne", _:
                return text.equals(rest[0]) if expr.op == "eq" else negate(text.equals(rest[0]))
            case "ite", *_:
                pairs = [(rest[0].get(n), rest[1].get(n)) for n in range(max(len(each.codes) for each in rest))]
                return Letters(choose(text, rest[0].size, rest[1].size), [choose(text, *pair) for pair in pairs])
            case ("length",):
                return text.size
            case "at", _:
                return z3.ZeroExt(32 - WIDTH, text.at(rest[0]))
            case "slice", *_:
                return text.slice(*rest)
            case "concat", *_:
                return reduce(Letters.concat, rest, text)
            case "starts", _:
                return text.holds_at(rest[0], 0)
            case "ends", _:
                return every(
                    [text.size >= rest[0].size, text.slice(text.size - rest[0].size, text.size).equals(rest[0])]
                )
            case "find" | "rfind", *_:
                return _find(text, *rest, backwards=expr.op == "rfind")
            case ("trim",):
                solid = [z3.UGT(each, 32) for each in text.codes]
                return text.slice(first(solid, code(0, 32)), first(solid, _NONE, range(len(solid))[::-1]) + 1)
            case ("upper" | "lower",):
                letters = ((97, 122),) if expr.op == "upper" else ((65, 90),)
                return Letters(text.size, [choose(among(each, letters), each ^ 32, each) for each in text.codes])
            case ("reverse",):
                count = len(text.codes)
                return Letters(text.size, Letters(None, text.codes[::-1]).moved(count - text.size, 1, count))
            case "order", _:
                return _order(text, rest[0])
            case "hash", *_:
                return _horner(text, 32, lambda total, each: total * 31 + each, text.has)
            case ("letter",):
                self.facts.append(text & 0xFFFF != 0)
                return Letters(code(1, 32), [z3.Extract(WIDTH - 1, 0, text)])
            case "in_radix", int(radix):
                return _horner(text, BITS[expr.sort], lambda total, each: total * radix + _digit(each), text.has)
            case "residue", int(divisor):
                self.facts.append(_matches(text, "[0-9]*"))
                bits = max(WIDTH, divisor.bit_length() + 4)
                rest = _horner(text, bits, lambda total, each: z3.URem(total * 10 + (each & 15), divisor), text.has)
                return z3.ZeroExt(32 - bits, rest)
            case "padded", int(width):
                spelt = self._unknown(max(width, 11))
                form = f"[0-9]{{{width}}}|[1-9][0-9]{{{width},}}"
                self.facts += [_matches(spelt, form), _whole(spelt) == z3.SignExt(64 - text.size(), text)]
                return spelt
            case "matches", str(pattern):
                return _matches(text, pattern)
            case "group", str(pattern), int(number):
                return self._group(text, pattern, number)
            case "replace", str(old), str(new):
                return self._replace(text, re.escape(old), new)
            case "replace_all", str(pattern), str(new):
                return self._replace(text, pattern, new)
            case "pieces" | "piece", str(pattern), int(limit), *index:
                return self._split(text, pattern, limit, *index)
        return self._numeral(expr, text)

    def _numeral(self, expr: Expr, text: Any) -> Any:
        if expr.op == "spell" and expr.args[0].sort in "IJ":
            spelt = self._unknown(11 if expr.args[0].sort == "I" else 19)
            self.facts += [_matches(spelt, "0|-?[1-9][0-9]*"), _whole(spelt) == z3.SignExt(64 - text.size(), text)]
            return spelt
        if expr.op == "is_whole":
            edge, number = 1 << int(expr.args[1].value) - 1, self.of(apply("whole", "J", expr.args[0]))
            return every([_matches(text, WHOLE), text.size <= 18, number >= -edge, number <= edge - 1])
        if expr.op == "whole":
            return (
                _whole(text)
                if expr.sort == "J"
                else z3.Extract(BITS["I"] - 1, 0, self.of(apply("whole", "J", *expr.args)))
            )
        if expr.op == "real":
            self.facts.append(_matches(text, WHOLE))
            return self.of(apply("cast", expr.sort, apply("whole", "J", *expr.args)))
        return _matches(text, REAL) if expr.op == "is_real" else None

    def _group(self, text: Letters, pattern: str, number: int) -> Letters:
        edges = [z3.ZeroExt(22, z3.FreshConst(z3.BitVecSort(10))) for _ in range(2)]

        def mark(group: int, edge: int, positions: Sequence[Truth]) -> Sequence[Truth]:
            if group != number:
                return positions
            return [every([each, same(edges[edge], code(n, 32))]) for n, each in enumerate(positions)]

        matcher = text.matcher()._replace(mark=mark)
        self.facts.append(matcher.starts(parse(pattern), matcher.ends)[0])
        return text.slice(*edges)

    def _hits(self, text: Letters, pattern: str) -> tuple[Sequence[Truth], int]:
        """Where the pattern starts, and its width. It is taken to be as short as it can, with its matches apart."""
        hits = text.matcher().starts(parse(pattern), [True] * (len(text.codes) + 1))
        least, most = parse(pattern).getwidth()
        reach = least if least == most else least + 1
        self.facts += [negate(every([hit, later])) for n, hit in enumerate(hits) for later in hits[n + 1 : n + reach]]
        return hits, least

    def _replace(self, text: Letters, pattern: str, new: str) -> Letters:
        hits, width = self._hits(text, pattern)
        if len(new) > width:
            self.facts.append(negate(some(hits)))
            return text
        codes, kept = list(text.codes), []
        for n in range(len(codes)):
            for offset, letter in enumerate(new[: n + 1]):
                codes[n] = choose(hits[n - offset], code(ord(letter)), codes[n])
            kept.append(negate(some([hits[n - offset] for offset in range(len(new), min(width, n + 1))])))
        replaced = Letters(text.size, codes)
        return replaced if len(new) == width else replaced.keeping(kept)

    def _split(self, text: Letters, pattern: str, limit: int, index: Any = None) -> Any:
        hits, width = self._hits(text, pattern)
        if width == 0:
            return None
        count = sum((choose(hit, code(1, 32), code(0, 32)) for hit in hits), code(1, 32))
        if limit == 0:  # Java would drop an empty last piece.
            self.facts += [negate(every([hit, same(text.size, code(n + width, 32))])) for n, hit in enumerate(hits)]
        if index is None:
            return choose(count > limit, code(limit, 32), count) if limit > 0 else count
        end = code(-width, 32)
        for _ in range(index + 1):
            start = end + width
            end = first([every([hit, start <= n]) for n, hit in enumerate(hits)], text.size)
        return text.slice(start, text.size if index == limit - 1 else end)


def _matches(text: Letters, pattern: str) -> Truth:
    matcher = text.matcher()
    return matcher.starts(parse(pattern), matcher.ends)[0]


def _find(text: Letters, part: Letters, start: Any, *, backwards: bool) -> Any:
    positions = range(len(text.codes) + 1)
    start = start if backwards else choose(start > text.size, text.size, start)
    hits = [every([text.holds_at(part, n), start >= n if backwards else start <= n]) for n in positions]
    return first(hits, _NONE, positions[::-1] if backwards else positions)


def _order(a: Letters, b: Letters) -> Any:
    result = a.size - b.size
    for n in reversed(range(min(len(a.codes), len(b.codes)))):
        gap = z3.ZeroExt(32 - WIDTH, a.codes[n]) - z3.ZeroExt(32 - WIDTH, b.codes[n])
        result = choose(every([a.has(n), b.has(n), negate(same(a.codes[n], b.codes[n]))]), gap, result)
    return result


def _horner(text: Letters, bits: int, add: Any, counts: Any) -> Any:
    total = code(0, bits)
    for n, each in enumerate(text.codes):
        total = choose(counts(n), add(total, z3.ZeroExt(bits - WIDTH, each)), total)
    return total


def _digit(letter: Any) -> Any:
    return z3.If(letter > ord("9"), (letter & 31) + 9, letter & 15)


def _whole(text: Letters) -> Any:
    bits = max(WIDTH, min(64, 4 * len(text.codes)))
    size = _horner(
        text, bits, lambda total, each: total * 10 + (each & 15), lambda n: among(text.codes[n], ((48, 57),))
    )
    size = z3.ZeroExt(64 - bits, size)
    return choose(same(text.get(0), code(ord("-"))), -size, size)
