"""A code such as PRO-1234-5678 is solved a field at a time, with all that lies between its fields left as it is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from droidconc.model.evaluate import evaluate
from droidconc.model.expr import Expr, Model, apply, const, parts_of, var
from droidconc.solver.rewriting import rewritten

_CUTS = ("piece", "slice", "group")
_PLAIN = "[0-9A-Za-z.]+"


class _Span(NamedTuple):
    text: Expr
    start: int
    end: int


class Fields:
    def __init__(self, constraints: Sequence[Expr], start: Model) -> None:
        self._whole = start
        cuts = {part: span for part in parts_of(constraints) if (span := _span_of(part, start))}
        self._spans = {span: var("S", f"{span.text.value} {span.start}:{span.end}") for span in cuts.values()}
        texts = {span.text for span in self._spans}
        self.start = {each: value for each, value in start.items() if each not in texts}
        self.start |= {self._spans[span]: evaluate(part, start) for part, span in cuts.items()}
        # Only a piece between separators can change its length without moving the others.
        forms = [
            _PLAIN if part.op == "piece" else _PLAIN.replace("+", f"{{{span.end - span.start}}}")
            for part, span in cuts.items()
        ]
        separate = rewritten(constraints, lambda part: self._spans[cuts[part]] if part in cuts else part)
        # Empty where there are no fields. What is asked of a whole text is left for the caller to check.
        self.constraints = [
            *(
                apply("matches", "Z", self._spans[span], const("S", form))
                for span, form in zip(cuts.values(), forms, strict=True)
            ),
            *(each for each in separate if cuts and texts.isdisjoint(each.variables)),
        ]

    def joined(self, solved: Model) -> Model:
        """A model of `constraints` as values for the original variables."""
        model = self._whole | {each: value for each, value in solved.items() if each in self._whole}
        for span in sorted(self._spans, key=lambda each: -each.start):
            model = _with(model, span, str(solved[self._spans[span]]))
        return model


def _with(values: Model, span: _Span, content: str) -> Model:
    text = str(values[span.text])
    return values | {span.text: text[: span.start] + content + text[span.end :]}


def _span_of(part: Expr, values: Model) -> _Span | None:
    """Where a cut lies in its text: changing what is there changes the cut in the same way."""
    if part.op not in _CUTS or len(part.variables) != 1 or any(each.op in _CUTS for each in parts_of(part.args)):
        return None
    (text,) = part.variables
    content = str(evaluate(part, values))
    if text.sort != "S" or not re.fullmatch(_PLAIN, content) or len(content) == len(str(values[text])):
        return None
    other = re.sub("[0-9]", lambda digit: str((int(digit[0]) + 1) % 10), content)
    other = re.sub("[a-zA-Z]", lambda letter: chr(ord(letter[0]) + (-1 if letter[0] in "zZ" else 1)), other)
    for found in re.finditer(f"(?={re.escape(content)})", str(values[text]), re.IGNORECASE):
        span = _Span(text, found.start(), found.start() + len(content))
        if evaluate(part, _with(values, span, other)) == other:
            return span
    return None
