"""The branches that do not count against reach: those that left_out.toml lists, and all that lie only behind them."""

import re
import tomllib
from collections.abc import Callable, Collection
from fnmatch import translate
from pathlib import Path

from droidconc.dex.reader import Method
from droidconc.dex.scope import Scope, branch_id
from droidconc.reach.flow import Flow

UNCALLED = "Nothing calls the method"


def short(branch: str) -> str:
    """`Class.method@OFFSET:ARM`, as the list spells it."""
    return re.sub(r".*?([^/]+);->(.+)\(.*@", r"\1.\2@", branch)


class _Barred(Flow):
    """The control flow without some arms."""

    def __init__(self, scope: Scope, is_barred: Callable[[str], object]) -> None:
        super().__init__(scope)
        self._is_barred = is_barred

    def can_run(self, branch: str, covered: Collection[str]) -> bool:
        if self._is_barred(short(branch)):
            return False
        return any(lead in covered or self._is_root(lead) for lead, _ in self.leads([self.point_of(branch)]))

    def _is_root(self, lead: str) -> bool:
        """Whether it is a callback of a class that the framework instantiates."""
        if "@" in lead:
            return False
        method, _ = self.point_of(f"{lead}@0")
        return self._is_callback(method) and not self.creations(method.owner.descriptor)

    def _find_predecessors(self, method: Method) -> dict[int, list[tuple[int, str]]]:
        return {
            offset: [
                (at, arm) for at, arm in ways if not (arm and self._is_barred(short(branch_id(method.ref, at, arm))))
            ]
            for offset, ways in super()._find_predecessors(method).items()
        }


def left_out(package: str, scope: Scope, covered: Collection[str]) -> dict[str, str]:
    """Why each is left out. `covered` holds what any run has covered, which proves a listed arm wrongly listed."""
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).get(package, {})
    flow = Flow(scope)
    missed = sorted(scope.branches - {*covered})
    found = {branch: UNCALLED for branch in missed if flow.is_dead(flow.point_of(branch)[0])}
    patterns: list[str] = []
    for why, globs in groups.items():
        patterns += map(translate, globs.split())
        is_barred = re.compile("|".join(patterns)).match
        if wrong := sorted(filter(is_barred, map(short, covered))):
            raise SystemExit(f"left_out.toml lists branches of {package} that were covered: {' '.join(wrong)}")
        barred = _Barred(scope, is_barred)
        found |= {branch: why for branch in missed if branch not in found and not barred.can_run(branch, covered)}
    return found
