"""Text that is parsed as a number is treated as that number's spelling, so that the solver meets only arithmetic."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal

from droidconc.model.evaluate import Evaluator, to_bits, to_float
from droidconc.model.expr import FALSE, TRUE, Expr, Model, Value, apply, compare, conjunction, const, parts_of, var
from droidconc.solver.rewriting import folded, rewritten

_PARSES = ("whole", "real", "is_whole", "is_real")
_SPELLINGS = ("spell", "padded", "fixed")
_DIGITS = 18


def unspelt(constraints: Sequence[Expr]) -> list[Expr]:
    """Takes out the round trips of numbers through text, and their comparisons as text."""
    return rewritten(constraints, _unspelt)


def _unspelt(part: Expr) -> Expr:
    if part.op in _PARSES and (source := _source(part.args[0])).op in _SPELLINGS:
        number = _spelt(source)
        return _parsed(part, number) if number.sort in "IJ" or "real" in part.op else part
    if part.op == "eq" and part.args[0].sort == "S":
        text, literal = sorted(part.args, key=lambda each: each.op == "const")
        if text.op in _SPELLINGS and literal.op == "const":
            return _spells(text, literal)
    return part


def _spelt(text: Expr) -> Expr:
    return apply("rounded", "D", *text.args) if text.op == "fixed" else text.args[0]


def _spells(text: Expr, literal: Expr) -> Expr:
    number = _spelt(text)
    wanted = folded(apply("whole" if number.sort in "IJ" else "real", number.sort, literal))
    if folded(apply(text.op, "S", wanted, *text.args[1:])) is not literal:
        return FALSE
    return compare("eq", apply("cmp" if number.sort in "IJ" else "cmpl", "I", number, wanted), 0)


def _source(text: Expr) -> Expr:
    """Looks through the cleaning that leaves a numeral as it is."""
    while text.op in ("trim", "upper", "lower", "replace", "replace_all"):
        probe = var("S", "probe")
        cleaned = apply(text.op, "S", probe, *text.args[1:])
        if cleaned.variables != {probe} or Evaluator([cleaned])({probe: "1234567890"})[cleaned] != "1234567890":
            break
        text = text.args[0]
    return text


def _parsed(parse: Expr, number: Expr) -> Expr:
    if parse.op == "is_whole" and (bits := int(parse.args[1].value)) < (32 if number.sort == "I" else 64):
        return conjunction([compare("ge", number, -(1 << bits - 1)), compare("lt", number, 1 << bits - 1)])
    if parse.sort == "Z":
        return TRUE
    return number if number.sort == parse.sort else apply("cast", parse.sort, number)


def spell(number: float, sort: str) -> Value:
    """A number as the value of a variable of the sort."""
    if sort == "S":
        return str(int(number)) if number == int(number) else f"{Decimal(repr(number)):f}"
    return to_bits(sort, number) if sort in "FD" else int(number)


class Numerals:
    def __init__(self, constraints: Sequence[Expr], start: Model) -> None:
        parses = [part for part in parts_of(constraints) if part.op in _PARSES and _source(part.args[0]).op == "var"]
        texts = {_source(part.args[0]) for part in parses if part.sort != "Z"}
        whole = {_source(part.args[0]) for part in parses if part.op == "whole"}
        # For each variable that has a numeric meaning, the variable that is its number.
        self.numbers = {each: each for each in start if each.sort != "S"}
        self._forms: dict[Expr, list[Expr]] = {text: [] for text in sorted(texts, key=repr)}
        arithmetic = []
        for each in constraints:
            is_form = len(each.variables) == 1 and each.variables <= texts
            if is_form and not any(part.op in ("whole", "real") for part in parts_of([each])):
                self._forms[min(each.variables, key=repr)].append(each)
            else:
                arithmetic.append(each)
        bounds = []
        for text in self._forms:
            is_whole = text in whole or not self._allows(text, ["1.5", ".5", "11.5", "1.55", "11.55"])
            self.numbers[text] = var("J" if is_whole else "D", f"number {text.value}")
            bounds += self._bounds(text)

        def as_number(part: Expr) -> Expr:
            text = _source(part.args[0])
            return _parsed(part, self.numbers[text]) if part.op in _PARSES and text in texts else part

        ranges = [
            _parsed(each, self.numbers[text]) for text, forms in self._forms.items() for each in forms if each in parses
        ]
        numeric = [*bounds, *ranges, *rewritten(arithmetic, as_number)]
        # Empty where some text is more than a numeral.
        self.constraints = [] if any(part.sort == "S" for part in parts_of(numeric)) else numeric

    def read(self, variable: Expr, value: Value) -> float:
        if variable.sort != "S":
            number = to_float(variable.sort, int(value)) if variable.sort in "FD" else int(value)
        else:
            parse = apply(
                "real" if self.numbers[variable].sort == "D" else "whole", self.numbers[variable].sort, variable
            )
            number = Evaluator([parse])({variable: value})[parse]
        return number if math.isfinite(number) else 0

    def spellings(self, solved: Model) -> Iterator[Model]:
        """A model of `constraints` as models of the original ones, with ever more decimal places."""
        exact = {each: self.read(number, solved[number]) for each, number in self.numbers.items() if number in solved}
        for places in range(17):
            for nudge in (0, 1, -1):
                yield {each: self._written(each, number, places, nudge) for each, number in exact.items()}
            if all(round(number, places) == number for number in exact.values()):
                break
        yield {each: self._written(each, number, 400, 0) for each, number in exact.items()}

    def _written(self, variable: Expr, number: float, places: int, nudge: int) -> Value:
        if self.numbers[variable].sort in "FD":
            number = round(number + nudge * 10.0**-places, places)
        plain = spell(number, variable.sort)
        padded = (str(plain).zfill(size) for size in range(_DIGITS) if variable.sort == "S")
        return next((text for text in padded if self._allows(variable, [text])), plain)

    def _allows(self, text: Expr, samples: Sequence[str]) -> bool:
        evaluate = Evaluator(self._forms[text])
        return any(all(map(evaluate({text: sample}).get, self._forms[text])) for sample in samples)

    def _bounds(self, text: Expr) -> list[Expr]:
        """What the constraints on its form say about its sign and size, found by trying numerals on them."""
        number = self.numbers[text]
        above, below = (
            max((size for size in range(1, _DIGITS + 1) if self._allows(text, [sign + "1" * size])), default=0)
            for sign in ("", "-")
        )
        # A form that none of the samples has tells nothing.
        limits = [("lt", 10**above), ("gt", -(10**below)) if below else ("ge", 0)] if above else []
        if number.sort == "J":
            return [compare(op, number, limit) for op, limit in limits]
        return [compare(op, apply("cmpl", "I", number, const("D", to_bits("D", limit))), 0) for op, limit in limits]
