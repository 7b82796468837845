"""Rewrites constraints into ones that are easier to solve."""

from collections.abc import Callable, Mapping, Sequence

from droidconc.model.evaluate import TRANSCENDENTAL, Evaluator, evaluate
from droidconc.model.expr import TRUE, Expr, Value, apply, const, parts_of, var

_LONGER = 300


def rewritten(constraints: Sequence[Expr], rule: Callable[[Expr], Expr]) -> list[Expr]:
    """Applies `rule` to each operation, from the leaves up."""
    done: dict[Expr, Expr] = {}
    for part in parts_of(constraints):
        done[part] = rule(apply(part.op, part.sort, *(done[arg] for arg in part.args))) if part.args else part
    return [done[each] for each in constraints]


def folded(part: Expr) -> Expr:
    """Works out an operation on constants. Only Z3 interprets `isa`."""
    is_known = part.op != "isa" and all(arg.op == "const" for arg in part.args)
    return const(part.sort, evaluate(part, {})) if is_known else part


def frozen(constraints: Sequence[Expr], values: Mapping[Expr, Value]) -> list[Expr]:
    """Z3 has no logarithms or the like, so each keeps the result that it has for `values`."""
    return rewritten(
        constraints, lambda part: const(part.sort, evaluate(part, values)) if part.op in TRANSCENDENTAL else part
    )


def with_known_lengths(constraints: Sequence[Expr], values: Mapping[Expr, Value]) -> list[Expr]:
    """Where a test or a loop allows a text only its present length, indices from its end are constant."""
    known: dict[Expr, Expr] = {}
    probe = var("I", "length")
    for length in (part for part in parts_of(constraints) if part.op == "length"):
        tests = [each for each in _replaced(constraints, {length: probe}) if each.variables == {probe}]
        now, test = int(evaluate(length, values)), Evaluator(tests)
        others = (size for size in (now + 1, *range(now + _LONGER)) if size != now)
        fitting = (size for size in others if all(map(test({probe: size}).get, tests)))
        if all(map(test({probe: now}).get, tests)) and next(fitting, None) is None:
            known[length] = const("I", now)
    rest = [each for each in _replaced(constraints, known) if each is not TRUE]
    return [*(apply("eq", "Z", *pair) for pair in known.items()), *rest]


def _replaced(constraints: Sequence[Expr], terms: Mapping[Expr, Expr]) -> list[Expr]:
    return rewritten(constraints, lambda part: terms.get(part) or folded(part))
