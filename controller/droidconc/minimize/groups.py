"""Probabilistic delta debugging (Wang and others, FSE 2021): remove the group with the greatest expected gain."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import prod

Group = frozenset[int]


def remove_groups(chances: Mapping[int, float], attempt: Callable[[Iterable[Group]], Group | None]) -> Iterator[Group]:
    """Each group that could be removed, until every item left has been tried alone.

    `chances` has each item's chance of being needed. `attempt` removes the first of some groups that it can, and gives
    the items that went, which may be more.
    """
    chances = dict(chances)
    while True:
        offered: list[tuple[Group, dict[int, float]]] = []
        removed = attempt(_offers(dict(chances), offered))
        if removed is None:
            return
        # An offer's successors were made on the assumption that it would fail.
        for group, raised in offered:
            if group <= removed:
                break
            chances.update(raised)
        chances = {item: chance for item, chance in chances.items() if item not in removed}
        yield removed


def _offers(chances: dict[int, float], offered: list[tuple[Group, dict[int, float]]]) -> Iterator[Group]:
    while group := _best_group(chances):
        failing = 1 - prod(1 - chances[item] for item in group)
        raised = {item: chances[item] / failing if len(group) > 1 else 1.0 for item in group}
        offered.append((group, raised))
        yield group
        chances.update(raised)


def _best_group(chances: Mapping[int, float]) -> Group:
    """Items of equal chance stay in order, so a group is a stretch of the trace where it can be."""
    group: list[int] = []
    for item in sorted((item for item in chances if chances[item] < 1), key=chances.__getitem__):
        if (len(group) + 1) * (1 - chances[item]) <= len(group):
            break
        group.append(item)
    return frozenset(group)
