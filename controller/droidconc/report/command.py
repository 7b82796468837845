"""Writes the report of one run, or of several."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.report.junit import junit_xml
from droidconc.report.page import page_html
from droidconc.report.runs import Runs, Saved, compare
from droidconc.results.files import read_bytes, write_bytes
from droidconc.results.folder import JUNIT, REPORT, SUMMARY, new_folder


def write_report(folders: Sequence[Path], against: Sequence[Path] = (), out: Path | None = None) -> dict[str, Any]:
    """A single run's report goes in its own folder, and others in a new one. Gives its summary."""
    runs = Runs(folders)
    comparison = compare(runs, Runs(against)) if against else None
    page, junit = page_html(runs, comparison), junit_xml(runs, comparison)
    own = runs.first.folder if len(runs.results) == 1 and not against else None
    out = out or own or new_folder(runs.first.package, "-report")
    if (out / SUMMARY).exists() and not (own and out.samefile(own)):
        raise InputError(f"{out} is a run folder, whose own report this would replace; give --out another")
    for path in (out / REPORT, out / JUNIT):
        if out is not own and os.path.lexists(path) and b'="droidconc"' not in read_bytes(path)[:200]:
            raise InputError(f"{path} is another program's; give --out another folder")
    write_bytes(out / REPORT, page)
    write_bytes(out / JUNIT, junit)
    summary = {
        "package": runs.first.package,
        "report": str(out / REPORT),
        "junit": str(out / JUNIT),
        "runs": [str(each.folder) for each in runs.results],
        "branches": {"total": runs.total, "covered": sorted(runs.coverers)},
        "activities": {"total": len(runs.code.activities), "reached": sorted(runs.activities)},
        "crashes": [_entry(each) for each in runs.crashes.values()],
    }
    if comparison:
        summary["comparison"] = {
            "same_apk": comparison.is_same_apk,
            "new_crashes": [_entry(each) for each in comparison.new],
            "gone_crashes": [_entry(each) for each in comparison.gone],
            "gained": comparison.gained,
            "lost": comparison.lost,
        }
    return summary


def _entry(saved: Saved) -> dict[str, Any]:
    place = {"trace": str(saved.run.folder / saved.name), "length": len(saved.trace.events)}
    return {"exception": saved.crash.exception, "frame": saved.crash.frame, "line": saved.crash.line, **place}
