"""`explore` and `replay` end to end, on the demo app."""

import json
import os
import pty
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from cli_support import COMMAND, ENVIRONMENT, droidconc, refusal, summary_of

CRASH = {"exception": "java.lang.ArrayIndexOutOfBoundsException", "frame": "dev.droidconc.demo.Screening.book"}


@pytest.fixture(scope="module")
def run(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "run"
    return folder, summary_of("demo", "--out", folder)


def crashes(summary):
    return [{name: crash[name] for name in CRASH} for crash in summary["crashes"]]


def test_the_demo_solves_for_its_crash(run):
    folder, summary = run
    assert crashes(summary) == [CRASH]
    assert summary["crashes"][0]["length"] == 3
    assert summary["activities"]["total"] == len(summary["activities"]["reached"]) == 2
    assert (summary["divergences"], summary["unconfirmed"]) == (0, 0)
    assert json.loads((folder / "summary.json").read_text()) | {"folder": str(folder)} == summary


def test_every_path_is_accounted_for(run):
    _, summary = run
    for level, paths in zip(summary["levels"], summary["paths"], strict=True):
        assert paths == level["kept"] + level["ended"] + sum(level["pruned"].values())
        assert level["solver_calls"] > 0
    assert "android.view.View.invalidate" in summary["writes"]["ignored"]
    assert any(name.startswith("dev.droidconc.demo.") for name in summary["writes"]["blocking"])


def test_replaying_a_run_covers_what_it_reported(demo, run, tmp_path):
    folder, summary = run
    replayed = summary_of("replay", demo, folder, "--out", tmp_path, status=1)
    assert replayed["branches"] == summary["branches"]
    assert crashes(replayed) == [CRASH]
    assert [each["reproduced"] for each in replayed["replays"]] == [True] * (len(summary["tests"]) + 1)


def test_a_trace_follows_its_widgets_to_another_screen_size(demo, run, tmp_path):
    trace = json.loads((run[0] / "crashes/1.json").read_text())
    for event in trace["events"]:
        event["x"], event["y"] = 3 * event["x"] + 1, 3 * event["y"] + 1
        event["widget"]["bounds"] = [3 * edge for edge in event["widget"]["bounds"]]
    (tmp_path / "large.json").write_text(json.dumps(trace))
    result = droidconc("replay", demo, "large.json", cwd=tmp_path)
    assert result.returncode == 1
    assert f"large.json: reproduced, ending in {CRASH['exception']}" in result.stdout
    assert len(list(tmp_path.glob("droidconc-runs/*/summary.json"))) == 1


def test_contest_covers_what_classic_does_with_fewer_paths(demo, build_apk, tmp_path):
    app = build_apk("tax")
    classic = summary_of("explore", app, "--strategy", "classic", "-k", 2, "--out", tmp_path / "classic")
    contest = summary_of("explore", app, "-k", 2, "--out", tmp_path / "contest")
    assert contest["branches"] == classic["branches"]
    assert sum(contest["paths"]) < sum(classic["paths"])


def test_irrelevant_writes_can_be_added(demo, tmp_path):
    config = tmp_path / "settings.toml"
    config.write_text('irrelevant = ["dev.droidconc.demo.*", "widgets", "screen"]')
    summary = summary_of("explore", demo, "-k", 1, "--config", config, "--out", tmp_path / "run")
    assert any(name.startswith("dev.droidconc.demo.") for name in summary["writes"]["ignored"])
    assert not any(name.startswith("dev.droidconc.demo.") for name in summary["writes"]["blocking"])


@pytest.mark.parametrize("strategy", ["crawl", "monkey"])
def test_a_baseline_keeps_to_its_budget_and_its_seed(demo, tmp_path, strategy):
    options = ("explore", demo, "--strategy", strategy, "--events", 200, "--seed", 3)
    first, second = (summary_of(*options, "--out", tmp_path / name) for name in "ab")
    assert 180 < first["events"] + 20 * first["restarts"] <= 200
    assert first["branches"]["covered"]
    assert all(first[name] == second[name] for name in ("events", "restarts", "branches", "tests"))


def test_the_default_strategy_finds_the_crash(demo, tmp_path):
    """Z3's choices differ between runs, so an unlucky one gets two more."""
    for seed in range(3):
        result = droidconc("explore", demo, "--events", 500, "--seed", seed, "--json", "--out", tmp_path / str(seed))
        if result.returncode:
            break
    assert result.returncode == 1, result.stderr
    summary = json.loads(result.stdout)
    assert (summary["strategy"], crashes(summary)) == ("auto", [CRASH])


def test_ctrl_c_on_a_terminal_keeps_what_was_found(demo, tmp_path):
    ours, theirs = pty.openpty()
    # A job in the background inherits an ignored SIGINT.
    line = ["env", "--default-signal", *COMMAND, "explore", demo, "--strategy", "classic", "-k", "9", "--out", tmp_path]
    environment = {**ENVIRONMENT, "TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(line, stdout=theirs, stderr=theirs, env=environment, start_new_session=True) as process:
        os.close(theirs)
        shown = b""
        while b"solved" not in shown or not (tmp_path / "tests/2.json").exists():
            shown += os.read(ours, 65536)
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (process.returncode, summary["stopped"]) == (130, "interrupted")
    assert summary["branches"]["covered"]
    assert all((tmp_path / test["trace"]).exists() for test in summary["tests"])
    assert b"Ctrl-C stops" in shown
    assert b"Interrupted after" in shown


def test_a_run_never_writes_over_another(demo, run):
    assert "is not empty" in refusal("explore", demo, "--out", run[0])


def test_a_trace_of_another_app_is_refused(demo, tmp_path):
    (tmp_path / "other.json").write_text('{"format": 1, "package": "com.other", "events": []}')
    assert "is a trace of com.other" in refusal("replay", demo, "other.json", cwd=tmp_path)
