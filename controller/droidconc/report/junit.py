"""JUnit XML, in the form that Jenkins, GitLab and GitHub's actions read."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from droidconc.interchange.words import in_words
from droidconc.report.runs import Comparison, Runs, Saved
from droidconc.results.result import Result
from droidconc.text import printable, printable_lines

_UNFINISHED = ("running", "failed", "interrupted")


class _Case(NamedTuple):
    group: str
    name: str
    verdict: str = ""  # failure, error or skipped; empty for a pass.
    message: str = ""
    text: str = ""


def junit_xml(runs: Runs, comparison: Comparison | None) -> bytes:
    """Against a baseline, the crashes that it has too are skipped, so that only new ones fail a build."""
    crashes = [
        _crash(each, is_known=comparison is not None and each not in comparison.new) for each in runs.crashes.values()
    ]
    cases = [
        *(crashes or [_Case("crashes", "no crash")]),
        *(case for each in runs.results for case in _cases(each, runs)),
    ]
    counts = {
        "tests": str(len(cases)),
        **{key: str(sum(case.verdict == verdict for case in cases)) for key, verdict in _COUNTED.items()},
        "time": f"{sum(each.seconds for each in runs.results):.2f}",
    }
    package = printable(runs.first.package)
    root = Element("testsuites", name="droidconc", **counts)  # type: ignore[arg-type]
    suite = SubElement(root, "testsuite", {"name": package, **counts})
    properties = SubElement(suite, "properties")
    for name, value in (("branches.covered", len(runs.coverers)), ("branches.total", runs.total)):
        SubElement(properties, "property", name=name, value=str(value))
    for case in cases:
        element = SubElement(suite, "testcase", classname=f"{package}.{case.group}", name=printable(case.name))
        if case.verdict:
            SubElement(element, case.verdict, message=printable(case.message)).text = printable_lines(case.text)
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def _crash(saved: Saved, *, is_known: bool) -> _Case:
    crash = saved.crash
    name = crash.title + f", line {crash.line}" * bool(crash.line)
    steps = [f"{number}. {in_words(event)}" for number, event in enumerate(saved.trace.events, 1)]
    text = "\n".join([*steps, "", saved.command, "", crash.stack])
    return _Case("crashes", name, *(("skipped", "the baseline has it too") if is_known else ("failure", name)), text)


def _cases(run: Result, runs: Runs) -> Iterator[_Case]:
    prefix = f"run {runs.results.index(run) + 1}: " * (len(runs.results) > 1)
    is_unfinished = run.stopped in _UNFINISHED
    yield _Case("runs", prefix + run.strategy, "error" * is_unfinished, f"the run did not finish: {run.stopped}")
    for target in run.targets:
        # Branches that the user did not name are leads, and most apps have some that cannot be reached.
        verdict = "failure" if target.location in (run.options.locations or ()) else "skipped"
        yield _Case("targets", prefix + target.location, verdict * (not target.reached), target.reason, target.detail)
    for replay in run.replays:
        verdict = "" if replay.reproduced else "failure"
        yield _Case("replays", prefix + replay.trace, verdict, replay.shortfall, "\n".join(replay.missed_branches))
