"""Restarts: each is fresh, repeats the last, and recovers from whatever ended it."""

from pathlib import Path

import pytest


def test_a_restart_clears_statics_preferences_settings_files_and_threads(phone):
    assert phone.run("count") == ["1 1 1 1 1"]
    assert phone.run("count") == ["2 2 2 2 2"]
    phone.restart()
    assert phone.run("count") == ["1 1 1 1 1"]


def test_one_seed_gives_one_run(phone, monkeypatch):
    first = phone.run("chance")
    phone.restart()
    assert phone.run("chance") == first
    monkeypatch.setattr(phone.runner, "seed", 1)
    phone.restart()
    assert phone.run("chance") != first


@pytest.mark.parametrize(
    ("scenario", "kind"),
    [("hang", "hang"), ("exit", "exit"), ("kill", "exit"), ("hoard", "memory"), ("throw", "crash")],
)
def test_a_failure_costs_one_restart(phone, scenario, kind):
    phone.run(scenario)
    assert phone.step.crash.kind == kind
    assert "fixture.platform.Scenarios" in phone.step.crash.stack
    phone.restart()
    assert phone.run("count") == ["1 1 1 1 1"]


def test_a_worn_process_is_replaced_at_a_restart(phone, monkeypatch):
    first, worn = phone.run("chance"), phone.runner.target._pid
    with monkeypatch.context() as patch:
        patch.setattr("droidconc.targets.sandbox.target.WORN_SECONDS", 0)
        patch.setattr("droidconc.targets.sandbox.target.WORN_BYTES", 1 << 20)
        phone.restart()
    assert phone.run("chance") == first
    assert not Path(f"/proc/{worn}").exists()
