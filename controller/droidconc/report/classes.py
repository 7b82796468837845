"""Coverage by class, down to each arm, with its test or with what stands in its way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from droidconc.dex.names import MethodRef, name_of
from droidconc.model.formula import PRIMITIVES
from droidconc.report.runs import Runs, Saved
from droidconc.results.code import Fork


@dataclass(frozen=True)
class Arm:
    name: str  # OFFSET:ARM
    line: int
    is_covered: bool
    test: Saved | None = None
    reason: str = ""  # Empty where the instruction never ran.
    condition: str = ""

    @property
    def has_run(self) -> bool:
        return self.is_covered or bool(self.reason)


@dataclass(frozen=True)
class MethodRow:
    name: str
    id: str  # With `@` and an arm's name, a branch id.
    arms: list[Arm]

    @property
    def covered(self) -> int:
        return sum(arm.is_covered for arm in self.arms)


@dataclass(frozen=True)
class ClassRow:
    name: str
    source: str
    methods: list[MethodRow]
    covered: int
    total: int


def class_rows(runs: Runs) -> list[ClassRow]:
    """The classes with the most arms left come first, since a tester's next step is there."""
    conditions = {branch: text for atlas in runs.atlases for branch, text in atlas.conditions.items()}
    targets = (target for each in runs.results for target in each.targets if target.reason)
    reasons = {target.location: f"{target.reason}: {target.detail}" for target in targets}
    rows = []
    for descriptor, code in runs.code.classes.items():
        methods = []
        for signature, forks in code.methods.items():
            method = f"{descriptor}->{signature}"
            arms = [arm for fork in forks for arm in _arms(method, fork, runs, conditions, reasons)]
            methods.append(MethodRow(code.names.get(signature) or _as_java(signature), method, arms))
        covered, total = sum(each.covered for each in methods), sum(len(each.arms) for each in methods)
        rows.append(ClassRow(code.name or descriptor[1:-1].replace("/", "."), code.source, methods, covered, total))
    return sorted(rows, key=lambda row: (row.covered - row.total, row.name))


def _arms(
    method: str, fork: Fork, runs: Runs, conditions: Mapping[str, str], reasons: Mapping[str, str]
) -> Iterator[Arm]:
    offset, line, arms = fork
    site = f"{method}@{offset}"
    has_run = any(f"{site}:{arm}" in runs.coverers for arm in arms)
    for arm in arms:
        branch, name = f"{site}:{arm}", f"{offset}:{arm}"
        if branch in runs.coverers:
            yield Arm(name, line, True, runs.coverers[branch])
        elif branch in conditions:
            yield Arm(
                name,
                line,
                False,
                None,
                f"{reasons[branch]}; it needs" if branch in reasons else "needs",
                conditions[branch],
            )
        elif branch in reasons:
            yield Arm(name, line, False, None, reasons[branch])
        elif f"{site}:other" in conditions:
            yield Arm(name, line, False, None, "needs another value than in", conditions[f"{site}:other"])
        else:
            yield Arm(name, line, False, None, "went the other way, with no known condition" if has_run else "")


def _as_java(signature: str) -> str:
    method = MethodRef.parse(f"->{signature}")
    return f"{method.name}({', '.join(map(_simple_name, method.parameters))})"


def _simple_name(descriptor: str) -> str:
    element = descriptor.lstrip("[")
    return (PRIMITIVES.get(element) or name_of(element).rpartition(".")[2]) + "[]" * descriptor.count("[")
