"""Texts that the constraints themselves suggest. One of them is the answer far more often than not."""

import re
import string
from collections.abc import Iterator, Sequence
from typing import Any

from droidconc.model.evaluate import to_float
from droidconc.model.expr import Expr, Model, parts_of
from droidconc.model.patterns import letters, parse
from droidconc.model.text import hash_of
from droidconc.solver.distance import Distance

LONGEST = 300
_ROUNDS = 3
_GUESSES = 80  # For one variable in one round.
_EDGES = ("1", "a", "0", "-1", "0.5", "A", "", " ", ".", "-", "9" * 9, "2147483647", "9" * 11, "9" * 20)
_PREFERRED = "a1A" + string.ascii_lowercase + string.digits + string.ascii_uppercase + string.punctuation + " "
TAKES_PATTERN = ("matches", "group", "replace_all", "pieces", "piece")


def guess(distance: Distance, start: Model) -> Model | None:
    """Changes one text at a time, as long as that leaves fewer constraints failing."""
    model, failing = start, distance.failing(start)
    for _ in range(_ROUNDS):
        before = model
        texts = sorted({each for constraint in failing for each in constraint.variables if each.sort == "S"}, key=repr)
        hints = parts_of(failing)
        for variable in reversed(texts):
            for text in list(dict.fromkeys(_candidates(hints, str(before[variable]), before)))[:_GUESSES]:
                trial = before | {variable: text}
                if len(left := distance.failing(trial)) < len(failing):
                    model, failing = trial, left
                    if not left:
                        return model
        if model is before:
            break
    return None if failing else model


def tidy(distance: Distance, model: Model) -> Model:
    """Makes a solver's texts short and readable."""
    for variable in [each for each in model if each.sort == "S"]:
        for position in reversed(range(len(str(model[variable])))):
            text = str(model[variable])
            for letter in ["", "a", "1", "A"][len(text) == 1 :]:
                trial = model | {variable: text[:position] + letter + text[position + 1 :]}
                if letter == text[position] or distance.is_zero(trial):
                    model = trial
                    break
    return model


def _candidates(parts: Sequence[Expr], now: str, model: Model) -> Iterator[str]:
    patterns = [part.args[1] for part in parts if part.op in TAKES_PATTERN]
    words = [str(part.value) for part in parts if part.op == "const" and part.sort == "S" and part not in patterns]
    words += [example(parse(str(pattern.value))) for pattern in patterns]
    operations = {part.op for part in parts}
    numbers = [_number(part) for part in parts if part.op == "const" and part.sort in "IJFD"]
    wholes = [int(number) for number in numbers if abs(number) < 1 << 63]
    yield from words
    for word in words:
        yield from (now + word, word + now, now + word + now[-1:], word.upper())
    yield from (str(value) for variable, value in model.items() if variable.sort == "S")
    if "hash" in operations:
        yield from (text for whole in wholes for text in _with_hash(whole))
    if operations & {"is_whole", "is_real"}:
        yield re.sub("[A-Za-z]", "1", now)
    if operations & {"whole", "real"}:
        yield from (str(whole + offset) for whole in wholes for offset in (0, 1, -1))
        yield from (f"{number:.7g}" for number in numbers if number % 1)
    if "at" in operations:
        for index in (int(part.args[1].value) for part in parts if part.op == "at" and part.args[1].op == "const"):
            for letter in [*(chr(whole) for whole in wholes if 32 <= whole < 127), *"1aA "]:
                yield now[:index].ljust(min(index, LONGEST), "1") + letter + now[index + 1 :]
    if "length" in operations:
        for size in (whole + offset for whole in wholes for offset in (0, 1, -1) if 0 < whole + offset <= LONGEST):
            yield now[:size].ljust(size, now[-1:] or "1")
    yield from _EDGES


def _number(constant: Expr) -> float:
    return to_float(constant.sort, int(constant.value)) if constant.sort in "FD" else int(constant.value)


def _with_hash(code: int) -> list[str]:
    """A switch on strings first switches on their hash. Spelling that in base 31 often gives the very word."""
    found = []
    for size in range(1, 8):
        for base in "a0A":
            rest, text = (code - hash_of(base * size)) % (1 << 32), ""
            for _ in range(size):
                rest, digit = divmod(rest, 31)
                text = chr(ord(base) + digit) + text
            if rest == 0 and text.isprintable():
                found.append(text)
    return found


def example(nodes: Any) -> str:
    """A short text that matches a parsed pattern, unless that looks ahead."""
    text = ""
    for kind, argument in nodes:
        if (ranges := letters(str(kind), argument, 0)) is not None:
            fitting = (each for each in _PREFERRED if any(low <= ord(each) <= high for low, high in ranges))
            text += next(fitting, chr(ranges[0][0]) if ranges else "")
        elif str(kind) == "SUBPATTERN":
            text += example(argument[3])
        elif str(kind) == "BRANCH":
            text += example(argument[1][0])
        elif str(kind).endswith("_REPEAT"):
            text += example(argument[2]) * min(argument[0], LONGEST)
    return text
