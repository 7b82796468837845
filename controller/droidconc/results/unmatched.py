"""Finds the rules about widgets that matched nothing in a run, which are probably mistyped."""

from functools import lru_cache

from droidconc.errors import closest
from droidconc.model.screen import Screen
from droidconc.results.result import Result
from droidconc.steering.rules import Steering, fields_on, matches, names_of

_NAMES_KEPT = 5000


class Unmatched:
    def __init__(self, steering: Steering) -> None:
        self.given = {"fields": list(steering.fields), "avoid.widgets": list(steering.widgets)}
        self.rules = dict(self.given)  # Those that are left.
        self._seen: dict[str, set[str]] = {key: set() for key in self.rules}
        self.observe = lru_cache(maxsize=256)(self._observe)

    def restore(self, earlier: Result) -> None:
        """What matched before a run was resumed has matched, unless the rules have changed."""
        if earlier.summary.get("rules") == self.given:
            for each in earlier.unmatched:
                self._seen.get(each.key, set()).add(each.suggestion)
            left = {(each.key, each.rule) for each in earlier.unmatched}
            self.rules = {key: [rule for rule in rules if (key, rule) in left] for key, rules in self.rules.items()}

    def _observe(self, screen: Screen) -> None:
        if not any(self.rules.values()):
            return
        shown = {
            "fields": {name for _, names in fields_on(screen) for name in names},
            "avoid.widgets": {name for widget in screen.widgets for name in names_of(widget)},
        }
        for key, names in shown.items():
            self.rules[key] = [rule for rule in self.rules[key] if not any(matches(rule, name) for name in names)]
            if len(self._seen[key]) < _NAMES_KEPT:
                self._seen[key] |= names

    def summary(self) -> list[dict[str, str]]:
        return [
            {"key": key, "rule": rule, "suggestion": closest(rule, self._seen[key].copy())}
            for key, rules in self.rules.items()
            for rule in rules
        ]
