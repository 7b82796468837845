"""A baseline: a widget-aware crawler that takes the least-tried action, with random and dictionary text."""

from collections import Counter
from random import Random

from droidconc.explore.actions import Action
from droidconc.explore.values import vary
from droidconc.explore.walk import Walk
from droidconc.runner.budget import RESTART_COST

_PERSISTENCE = 0.3  # The chance of pressing a button for as long as it turns a page. Taking turns never ends a wizard.


def crawl(walk: Walk, chance: Random) -> None:
    """Goes on until the budget is spent, or the app does not start."""
    tries: Counter[Action] = Counter()
    while True:
        walk.restart()
        if walk.is_over:
            return
        while not walk.is_over:
            action = min(walk.offered, key=lambda each: (tries[each], chance.random()))
            if action.family.kind == "tap" and len(action.label) > 1 and chance.random() < _PERSISTENCE:
                walk.leave_by(action)
            else:
                walk.take(action, vary(walk.offered[action], chance))
            # An action that ends the run has cost a restart, and counts as that many tries.
            tries[action] += 1 if walk.offered else RESTART_COST
