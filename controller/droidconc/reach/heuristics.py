"""What the paper's reprioritisation (section 6.3) asks of paths: which are alike, and which undo each other."""

from collections.abc import Sequence

from droidconc.model.expr import TRUE, Expr, apply, conjunction, negate, var
from droidconc.reach.sequences import Partial
from droidconc.reach.summary import Summary
from droidconc.reach.terms import stride

ALTERNATIVES = 4  # How many paths with the same effect are kept apart.


def merged(group: Sequence[Summary], handler: Sequence[Summary], *, is_anchor: bool) -> tuple[Expr, ...]:
    """One condition for some of a handler's paths: enough to tell them from its other known paths."""
    common = [each for each in group[0].conditions if all(each in other.conditions for other in group[1:])]
    rivals = [frozenset(each.conditions) for each in handler if each not in group]
    if not is_anchor and group[0].witness:
        # A connector's branches seldom decide where it goes, and each one kept would call for anchors of its own.
        common = [each for each in common if any(each not in rival for rival in rivals)]
    if len(group) > 1 and any(all(negate(each) not in rival for each in common) for rival in rivals):
        rests = [conjunction(each for each in path.conditions if each not in common) for path in group[:ALTERNATIVES]]
        if TRUE not in rests:
            common.append(apply("any", "Z", *rests))
    return tuple(common)


def undoes(summary: Summary, partial: Partial) -> bool:
    """Whether the path counts a location one way, or toggles it, and a later anchor does the opposite."""
    later = [link.summary for link in partial.links if link.role == "anchor"]
    for name in (str(each.value) for each in partial.dependencies):
        if change := _change(summary, name):
            opposite = change if change == "toggle" else "down" if change == "up" else "up"
            if any(_change(each, name) == opposite for each in later):
                return True
    return False


def _change(summary: Summary, name: str) -> str:
    effect = summary.effects.get(name)
    if effect is None or effect.sort not in "IJFD":
        return ""
    if amount := stride(name, effect):
        return "up" if int(amount.value) > 0 else "down"  # A float's bits have its sign.
    location = var(effect.sort, name)
    # `a = !a` compiles to an xor, or to a branch with a constant on each side.
    is_tested = any(each.variables == {location} and each.op in ("eq", "ne") for each in summary.conditions)
    is_set = effect.op == "const" and {effect.value, summary.values.get(location)} == {0, 1} and is_tested
    return "toggle" if is_set or (effect.op in ("xor", "ite") and effect.variables == {location}) else ""
