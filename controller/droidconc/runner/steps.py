"""Turns the agent's reports (`agent/src/shadow/record.ts`) into Steps."""

import re
from dataclasses import replace
from functools import cache

from droidconc.compiler.linker import Linker
from droidconc.dex.names import descriptor_of
from droidconc.dex.scope import MARK, branch_id
from droidconc.model.crash import Crash, parse_crash
from droidconc.model.expr import decode_terms
from droidconc.model.step import LIBRARY, SCREEN, WIDGETS, WORLD, Decision, Step, Write, label_of
from droidconc.runner.agent import Report
from droidconc.runner.screens import parse_screen


class StepReader:
    """Reads the reports of one app in order: a change to the screen or the world outside is a write too."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._method = cache(linker.program.method_ref)
        self._branch = cache(self._branch_id)
        self._is_irrelevant = cache(linker.summaries.is_irrelevant)
        self._observed: dict[str, str] = {}

    def read(self, report: Report) -> Step:
        terms, values = decode_terms(report["terms"])
        writes = {
            location: Write(old, new, None if term is None else terms[term], shared)
            for location, old, new, term, shared in report["writes"]
        }
        if report["world"][0] != report["world"][1]:
            writes[WORLD] = Write(*report["world"], shared=True)  # type: ignore[misc]
        if "screen" in report:
            writes |= self._observe(report)
        ignored = [location for location in writes if self._is_irrelevant(label_of(location))]
        for location in ignored:
            del writes[location]
        initialisers = [each for each in report["initialised"] if not self._linker.initialises_only_itself(each)]
        faults = [f"agent fault: {report['fault']}"] if report["fault"] else []
        ran = frozenset(map(self._branch, report["arms"] + report.get("probes", [])))
        marks = frozenset(each for each in ran if each.endswith(f":{MARK}"))
        step = Step(
            decisions=tuple(Decision(*self._arm(arm), terms[term]) for arm, term in report["decisions"]),
            branches=ran - marks,
            marks=marks,
            reads=frozenset([*report["reads"], SCREEN, *[LIBRARY] * report["readsLibrary"]]),
            writes=writes,
            values=values,
            entries=tuple(str(self._method(method)) for method in report["entries"]),
            effects=frozenset(report["effects"]),
            ignored=frozenset([*report["ignored"], *map(label_of, ignored)]),
            opaque=frozenset([*report["opaque"], *faults, *(f"{each}-><clinit>()V" for each in initialisers)]),
            concretised=frozenset(report["concretised"]),
        )
        if "screen" not in report:
            return step
        timers = [
            int(left)
            for label, value in self._observed.items()
            if label.startswith(("timer:", "alarms")) and not self._is_irrelevant(label)
            for left in re.findall(r"(?:^|,)(\d+)", value)
        ]
        screen = parse_screen(report["screen"])
        if "receivers" in self._observed:
            step = replace(step, receivers=frozenset(self._observed["receivers"].partition(" ")[0].split(",")))
        return replace(step, crash=self._crash(report), activity=report["foreground"], screen=screen, timers=(*timers,))

    def parse_failure(self, failure: str) -> Crash:
        kind, thread, stack = failure.split("\n", 2)
        return parse_crash(kind, thread, stack, lambda name: descriptor_of(name) in self._linker.scope)

    def _observe(self, report: Report) -> dict[str, Write]:
        screen = parse_screen(report["screen"])
        before = self._observed
        now = self._observed = dict(line.partition("\t")[::2] for line in report["outside"].splitlines())
        now |= {SCREEN: screen.layout, WIDGETS: screen.content}
        changes = {label: Write(before.get(label, ""), now.get(label, ""), shared=True) for label in before | now}
        return {label: write for label, write in changes.items() if write.old != write.new}

    def _crash(self, report: Report) -> Crash | None:
        if not report["failure"]:
            return None
        crash = self.parse_failure(report["failure"])
        if not report["throwSite"]:
            return crash
        site = report["throwSite"]
        number, offset = map(int, site.split()[:2])
        ref = self._method(number)
        method = self._linker.program.classes[ref.owner].methods[ref.signature]
        return replace(crash, frame=ref.dotted, line=method.line_at(offset) if crash.is_exact else 0, site=site)

    def _arm(self, text: str) -> tuple[str, str]:
        method, place, arm = text.split()
        return f"{self._method(int(method))}@{place}", arm

    def _branch_id(self, text: str) -> str:
        method, offset, arm = text.split()
        return branch_id(self._method(int(method)), int(offset), arm)
