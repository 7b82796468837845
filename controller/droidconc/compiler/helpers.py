"""Helpers: the methods of bundled libraries that only compute, such as Kotlin's on strings. R8 leaves them no names.

One that answers some sample texts as a known function does gets that function's expression. That beats following its
code, whose loops would tie each path to one length of text.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from droidconc.dex.program import Program
from droidconc.dex.reader import Method
from droidconc.model.evaluate import evaluate
from droidconc.model.expr import TRUE, Expr, apply, compare, const, decode_value, var

_HARMLESS = ("Ljava/lang/", "Ljava/util/", "Ljava/math/", "Ljava/text/", "Landroid/text/TextUtils;", "[")
_HARMFUL = ("Ljava/lang/reflect/Method", "Ljava/lang/Runtime;", "Ljava/util/concurrent/", "Ljava/util/Random;")
_MOST_METHODS = 200


def is_helper(program: Program, method: Method) -> bool:
    """Whether it gives a result, and what it is known to call keeps away from statics, locks and the system."""
    if not method.has_code or method.ref.signature.endswith(")V"):
        return False
    pending, seen = [method], {method}
    while pending and len(seen) <= _MOST_METHODS:
        caller = pending.pop()
        for each in caller.code().instructions:
            if each.name in ("sput", "monitor-enter", "invoke-custom", "invoke-polymorphic"):
                return False
            if each.name == "iput" and caller is method and not method.is_static:
                return False
            if each.name.startswith("invoke-"):
                ref = caller.owner.dex.method(each.operand)
                if (callee := program.method(ref)) is None:
                    is_harmless = ref.owner.startswith(_HARMLESS) and not ref.owner.startswith(_HARMFUL)
                    if not (is_harmless or ref.owner in program.classes):
                        return False
                elif callee.has_code and callee not in seen:
                    seen.add(callee)
                    pending.append(callee)
    return not pending


def recognise(sort: str, samples: Sequence[tuple[Sequence[str], Any]]) -> dict[str, Any]:
    """The known function that agrees with all the samples, if any, as trees over the positions of its arguments.

    A sample is some texts and a result of `sort`, or None where the method threw or gave null.
    """
    variables = [var("S", str(position)) for position in range(len(samples[0][0]))]
    expected = [(dict(zip(variables, texts, strict=True)), result) for texts, result in samples]
    for order in permutations(variables):
        for result, valid in _known(*order):
            if result.sort == sort and all(
                evaluate(valid, values) == (given is not None)
                and (given is None or evaluate(result, values) == decode_value(sort, given))
                for values, given in expected
            ):
                return {"result": _tree(result), "valid": None if valid is TRUE else _tree(valid)}
    return {}


def _tree(expr: Expr) -> Any:
    if expr.op == "var":
        return int(expr.value)
    return [expr.op, expr.sort, *(map(_tree, expr.args) if expr.args else [expr.value])]


def _int(value: int) -> Expr:
    return const("I", value)


def _truth(condition: Expr) -> Expr:
    return apply("ite", "I", condition, _int(1), _int(0))


def _known(text: Expr, *others: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each function, and the condition under which it has a result."""
    if len(others) == 2:
        yield apply("replace", "S", text, *others), TRUE
    elif others:
        yield from ((each, TRUE) for each in _of_two(text, others[0]))
    else:
        for sort, bits in (("I", 32), ("J", 64)):
            yield apply("whole", sort, text), apply("is_whole", "Z", text, _int(bits))
        yield from ((apply("real", sort, text), apply("is_real", "Z", text)) for sort in "FD")
        yield from ((apply(op, "S", text), TRUE) for op in ("trim", "reverse", "upper", "lower"))
        for pattern in (r"[\t-\r\x1c- ]*", "[0-9]*"):
            fits = apply("matches", "Z", text, const("S", pattern))
            yield from ((_truth(each), TRUE) for each in (fits, apply("not", "Z", fits)))


def _of_two(text: Expr, part: Expr) -> Iterator[Expr]:
    size, width = apply("length", "I", text), apply("length", "I", part)
    for a, b in ((text, part), (apply("lower", "S", text), apply("lower", "S", part))):
        yield from (_truth(apply(op, "Z", a, b)) for op in ("eq", "starts", "ends"))
        yield _truth(compare("ge", apply("find", "I", a, b, _int(0)), 0))
    for place in (apply("find", "I", text, part, _int(0)), apply("rfind", "I", text, part, size)):
        yield place
        for edges in ((_int(0), place), (apply("add", "I", place, width), size)):
            yield apply("ite", "S", compare("ge", place, 0), apply("slice", "S", text, *edges), text)
    for op, edges in (("starts", (width, size)), ("ends", (_int(0), apply("sub", "I", size, width)))):
        yield apply("ite", "S", apply(op, "Z", text, part), apply("slice", "S", text, *edges), text)
