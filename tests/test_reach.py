"""`droidconc reach`, from the command line to the sandbox."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from droidconc.dex.apk import open_apk
from droidconc.dex.archives import read_manifest
from droidconc.dex.scope import choose_scope
from droidconc.errors import InputError
from droidconc.reach.flow import Flow
from droidconc.reach.locations import locate
from scripts import ROOT
from scripts.build import products

APPS = Path(__file__).parent / "fixtures" / "apps"
CHECK = "Ldev/droidconc/boiler/Panel;->check()V"


def line_of(app, file, words):
    lines = next((APPS / app).rglob(file)).read_text().splitlines()
    return f"{file}:{next(number for number, line in enumerate(lines, 1) if words in line)}"


def droidconc(*words):
    products.build("agent")
    products.build("host")
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "controller")}
    line = [sys.executable, "-m", "droidconc", *map(str, words)]
    return subprocess.run(line, capture_output=True, text=True, env=environment, timeout=600, check=False)


def reach(apk, out, *words):
    result = droidconc("reach", apk, *words, "--no-minimize", "--out", out, "--json")
    assert result.stdout, result.stderr
    return result.returncode, json.loads(result.stdout)


def test_the_tax_calculator_takes_eight_events_and_two_anchors(build_apk, tmp_path):
    target = line_of("tax", "TaxResult.java", "The paper's target")
    status, summary = reach(build_apk("tax"), tmp_path, target, "--relearn", "--events", 3000)
    (found,) = summary["targets"]
    assert (status, found["reached"], found["length"], found["anchors"]) == (0, True, 8, 2)


CHOKED, MANUAL = line_of("boiler", "Panel.java", "// choked"), line_of("boiler", "Panel.java", "// manual")


@pytest.fixture(scope="module")
def boiler(build_apk, tmp_path_factory):
    out = tmp_path_factory.mktemp("boiler")
    locations = ["Alarm", CHOKED, "Toast.show", "Panel.vent", "Panel.scrap", MANUAL]
    status, summary = reach(build_apk("boiler"), out, *locations, "--kinds", "tap,back", "--relearn", "--events", 1200)
    assert status == 1
    return out, summary, {each["location"]: each for each in summary["targets"]}


@pytest.mark.parametrize(("location", "length"), [("Alarm", 47 + 1), (CHOKED, 23 * 2 + 1), ("Toast.show", 47 + 1 + 30)])
def test_counters_are_run_up_to_an_activity_a_handler_and_a_call(boiler, location, length):
    assert (boiler[2][location]["reached"], boiler[2][location]["length"]) == (True, length)


@pytest.mark.parametrize(
    ("location", "reason", "named"),
    [
        ("Panel.vent", "unsatisfiable", "valves"),
        ("Panel.scrap", "no handler", "scrap"),
        (MANUAL, "unmodelled", "exists"),
    ],
)
def test_a_miss_has_its_reason(boiler, location, reason, named):
    missed = boiler[2][location]
    assert (missed["reached"], missed["reason"]) == (False, reason)
    assert named in missed["detail"]


def test_a_branch_that_ran_only_from_an_assumed_state_is_not_covered(boiler, build_apk):
    model = Path(boiler[1]["model"]["file"]).read_text()
    (vents,) = locate("Panel.vent", flow_of(build_apk("boiler")), read_manifest(build_apk("boiler"))).approaches & set(
        json.loads(model)["names"]
    ) - {"Ldev/droidconc/boiler/Panel;->vent()V"}
    assert vents.startswith(CHECK)
    assert vents not in boiler[1]["branches"]["covered"]


def test_missed_branches_are_reached_from_the_saved_model(boiler, build_apk, tmp_path):
    hot = next(iter(boiler[1]["branches"]["covered"]))
    others = sorted(flow_of(build_apk("boiler")).scope.branches - {hot})
    earlier = tmp_path / "summary.json"
    earlier.write_text(json.dumps({"format": 1, "package": "dev.droidconc.boiler", "branches": {"covered": others}}))
    status, summary = reach(build_apk("boiler"), tmp_path / "out", "--missed-by", tmp_path, "--kinds", "tap,back")
    assert (status, [each["location"] for each in summary["targets"]]) == (0, [hot])
    assert summary["model"]["reused"] == boiler[1]["model"]["summaries"]
    assert summary["phases"]["exploring"] == summary["phases"]["summarising"] == 0


def flow_of(path):
    apk = open_apk(path)
    return Flow(choose_scope(apk.program, apk.manifest))


@pytest.mark.parametrize(
    "spellings",
    [
        ["dev.droidconc.boiler.Panel.check", "Panel.check", " boiler.Panel.check() ", CHECK],
        ["Alarm", ".Alarm", "dev.droidconc.boiler.Alarm"],
        ["File.exists", "java.io.File.exists"],
        ["Panel.startActivity", "Activity.startActivity"],
        [CHOKED, f"boiler/{CHOKED}", f"app/src/main/java/dev/droidconc/boiler/{CHOKED}"],
    ],
)
def test_spellings_of_one_location(build_apk, spellings):
    flow = flow_of(build_apk("boiler"))
    (evidence,) = {locate(each, flow, read_manifest(build_apk("boiler"))).evidence for each in spellings}
    assert len(evidence) == 1


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("Panel.chek", "did you mean Panel.check?"),
        ("Panel.java:1", "no code on line 1; the nearest"),
        ("Pannel.java:40", "did you mean Panel.java?"),
        (f"{CHECK}@999:taken", "is no branch in the scope"),
        ("check", "a LOCATION is a branch id"),
        ("", "names nothing"),
    ],
)
def test_a_bad_location_is_explained(build_apk, location, message):
    with pytest.raises(InputError) as error:
        locate(location, flow_of(build_apk("boiler")), read_manifest(build_apk("boiler")))
    assert message in str(error.value)


def test_a_run_of_another_app_is_refused(boiler, build_apk, tmp_path):
    result = droidconc("reach", build_apk("tax"), "--missed-by", boiler[0], "--out", tmp_path / "out")
    assert result.returncode == 2
    assert result.stderr.endswith("is a run of dev.droidconc.boiler, not of dev.droidconc.tax\n")
    assert not (tmp_path / "out").exists()
