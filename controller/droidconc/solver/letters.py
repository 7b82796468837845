"""A text of bounded length as bit-vectors, one for its length and one for each character."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import z3

from droidconc.model.patterns import Matcher, Ranges, Truth

WIDTH = 16


@cache
def code(value: int, bits: int = WIDTH) -> Any:
    return z3.BitVecVal(value, bits)


def _connective(make: Callable[..., Any], neutral: bool) -> Callable[[Sequence[Truth]], Truth]:
    """It folds Python's bools, and passes over the checks of Z3's wrappers, which cost more than the solving."""

    def connect(truths: Sequence[Truth]) -> Truth:
        if any(each is (not neutral) for each in truths):
            return not neutral
        unknown = [each for each in truths if each is not neutral]
        if len(unknown) < 2:
            return unknown[0] if unknown else neutral
        array = (z3.Ast * len(unknown))(*(each.ast for each in unknown))
        return z3.BoolRef(make(unknown[0].ctx_ref(), len(unknown), array))

    return connect


every, some = _connective(z3.Z3_mk_and, True), _connective(z3.Z3_mk_or, False)


def negate(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else z3.BoolRef(z3.Z3_mk_not(truth.ctx_ref(), truth.ast))


def same(a: Any, b: Any) -> Truth:
    return z3.BoolRef(z3.Z3_mk_eq(a.ctx_ref(), a.ast, b.ast))


def choose(condition: Truth, then: Any, otherwise: Any) -> Any:
    if isinstance(condition, bool):
        return then if condition else otherwise
    return z3.BitVecRef(z3.Z3_mk_ite(then.ctx_ref(), condition.ast, then.ast, otherwise.ast))


def among(letter: Any, ranges: Ranges) -> Truth:
    def below(a: Any, b: Any) -> Truth:
        return z3.BoolRef(z3.Z3_mk_bvule(a.ctx_ref(), a.ast, b.ast))

    return some([every([below(code(low), letter), below(letter, code(high))]) for low, high in ranges])


def first(truths: Sequence[Truth], otherwise: Any, positions: Sequence[int] | None = None) -> Any:
    """The position of the first that holds."""
    found = otherwise
    for position in reversed(positions or range(len(truths))):
        found = choose(truths[position], code(position, 32), found)
    return found


class Letters(NamedTuple):
    """No character is zero, and all that lies past the end is."""

    size: Any
    codes: Sequence[Any]

    @staticmethod
    def of(text: str) -> Letters:
        return Letters(code(len(text), 32), [code(ord(letter) or 1) for letter in text])

    def get(self, position: int) -> Any:
        return self.codes[position] if 0 <= position < len(self.codes) else code(0)

    def has(self, position: int) -> Truth:
        return negate(same(self.codes[position], code(0))) if position < len(self.codes) else False

    def at(self, index: Any) -> Any:
        return self.moved(index, 1, 1)[0]

    def moved(self, by: Any, direction: int, count: int) -> list[Any]:
        """`count` characters, of which the nth is this text's at `n + direction * by`."""
        by = z3.simplify(by)
        if z3.is_bv_value(by):
            return [self.get(n + direction * by.as_signed_long()) for n in range(count)]
        span = max(count, len(self.codes))
        codes, stages = [self.get(n) for n in range(span)], span.bit_length()
        for stage in range(stages):
            moves, shifted = same(z3.Extract(stage, stage, by), code(1, 1)), Letters(None, codes)
            codes = [choose(moves, shifted.get(n + (direction << stage)), codes[n]) for n in range(span)]
        near = z3.ULT(by, 1 << stages)
        return [choose(near, each, code(0)) for each in codes[:count]]

    def slice(self, start: Any, end: Any) -> Letters:
        start, end = (choose(each < 0, code(0, 32), each) for each in (start, end))
        asked = z3.simplify(end - start)
        count = max(0, min(len(self.codes), asked.as_signed_long())) if z3.is_bv_value(asked) else len(self.codes)
        size = choose(end < self.size, end, self.size) - start
        codes = [choose(asked > n, each, code(0)) for n, each in enumerate(self.moved(start, 1, count))]
        return Letters(choose(size < 0, code(0, 32), size), codes)

    def concat(self, other: Letters) -> Letters:
        tail = other.moved(self.size, -1, len(self.codes) + len(other.codes))
        return Letters(self.size + other.size, [choose(self.has(n), self.get(n), each) for n, each in enumerate(tail)])

    def equals(self, other: Letters) -> Truth:
        return every([same(self.get(n), other.get(n)) for n in range(max(len(self.codes), len(other.codes)))])

    def holds_at(self, part: Letters, position: int) -> Truth:
        fits = self.has(position - 1) if position else True
        agreeing = (
            some([negate(part.has(n)), same(self.get(position + n), each)]) for n, each in enumerate(part.codes)
        )
        return every([fits, *agreeing])

    def keeping(self, kept: Sequence[Truth]) -> Letters:
        """Without the other characters."""
        codes, size = [code(0)] * len(self.codes), code(0, 32)
        for n in reversed(range(len(self.codes))):
            keeps = every([kept[n], self.has(n)])
            codes = [choose(keeps, new, old) for new, old in zip([self.codes[n], *codes], codes, strict=False)]
            size = choose(keeps, size + 1, size)
        return Letters(size, codes)

    def matcher(self) -> Matcher:
        @cache
        def within(position: int, ranges: Ranges) -> Truth:
            return among(self.codes[position], tuple((max(1, low), high) for low, high in ranges))

        ends = [same(self.size, code(n, 32)) for n in range(len(self.codes) + 1)]
        return Matcher(ends, within, every, some, negate)
