"""Runs that are killed or fill the disk, and --resume."""

import errno
import json
import os
import shutil
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from cli_support import COMMAND, ENVIRONMENT
from droidconc import api
from droidconc.errors import WriteError
from droidconc.results.folder import RunFolder, traces_in
from droidconc.results.trace import load_trace
from phone.computer import wait_until
from scripts.build import products

KILLS = 20


@pytest.fixture(scope="module")
def apk(build_apk, tmp_path_factory):
    """A copy, whose path tells this module's sandboxes from others."""
    for product in ("agent", "host"):
        products.build(product)
    return shutil.copy(build_apk("guards"), tmp_path_factory.mktemp("app") / "guards.apk")


def findings(folder):
    """All that the folder's traces record, which includes all that its summary claims."""
    if not (folder / "summary.json").exists():
        return set()
    result, traces = api.load(folder), [*map(load_trace, traces_in(folder))]
    found = {each for trace in traces for each in (*trace.branches, *trace.activities)}
    found |= {trace.crash.identity for trace in traces if trace.crash}
    claimed = {*result.branches.covered, *result.activities.reached}
    assert claimed | {(each.exception, each.frame, each.line) for each in result.crashes} <= found
    return found


def processes():
    """Each living one's parent and command line."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent = (folder / "stat").read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                found[int(folder.name)] = int(parent), (folder / "cmdline").read_bytes()
    return found


def family(pid, table):
    return {pid}.union(*(family(child, table) for child, (parent, _) in table.items() if parent == pid))


def kill(process, apk):
    started = family(process.pid, processes())
    process.kill()
    assert process.wait() == -9, process.stderr.read()
    wait_until(lambda: not any(pid in started or bytes(apk) in line for pid, (_, line) in processes().items()))


def progress(folder):
    """The traces saved, and the restarts made."""
    has_begun = (folder / "summary.json").exists()
    return (len(traces_in(folder)), api.load(folder).restarts) if has_begun else (0, 0)


def await_finding(folder, process):
    traces, restarts = progress(folder)

    def has_moved():
        now = progress(folder)
        return now[0] > traces or now[1] > restarts + 20 or process.poll() is not None

    wait_until(has_moved, 300)


def assert_summarises(result, known):
    crashes = {(each.exception, each.frame, each.line) for each in result.crashes}
    assert known <= {*result.branches.covered, *result.activities.reached, *crashes} == findings(result.folder)
    listed = sorted(result.folder / each.trace for each in [*result.tests, *result.crashes])
    assert listed == sorted(traces_in(result.folder))
    counts = [count for *_, count in result.growth]
    assert (counts, counts[-1]) == (sorted(counts), len(result.branches.covered))


def test_runs_that_are_killed_at_random_lose_nothing(apk, tmp_path):
    chance, folder, known = Random(1), tmp_path / "run", set()
    # This search restarts, and so saves findings, every few events.
    line = [*COMMAND, "explore", apk, "-k", "9", "--out", folder, "--resume"]
    for number in range(KILLS):
        with subprocess.Popen(line, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            try:
                if number % 3 == 1:
                    await_finding(folder, process)
                    time.sleep(chance.uniform(0, 0.2))
                else:  # Somewhere between its start and its first events.
                    time.sleep(chance.uniform(0, 2))
            finally:
                kill(process, apk)
        earlier, known = known, findings(folder)
        assert earlier <= known
    killed = api.load(folder)
    assert (killed.stopped, len(traces_in(folder)) > 3, killed.resumed > 5) == ("running", True, True)
    assert {*api.report([folder])["branches"]["covered"]} >= {*killed.branches.covered}
    result = api.explore(apk, out=folder, resume=True, events=25)
    assert (result.strategy, result.stopped, result.restarts) == ("contest", "events", killed.restarts + 1)
    assert_summarises(result, known)


def test_a_run_goes_on_after_a_full_disk(apk, tmp_path, monkeypatch):
    folder = tmp_path / "run"

    def flush(_descriptor):
        if any(folder.glob("*/[!.]*.json")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", flush)
        with pytest.raises(api.InputError, match=r"No space left.*--resume"):
            api.explore(apk, events=30, shorten=False, out=folder)
    known = findings(folder)
    assert known
    assert not list(folder.rglob("*.partial"))
    result = api.explore(apk, out=folder, resume=True)
    assert (result.stopped, result.resumed, result.events + 20 * result.restarts) == ("events", 1, 30)
    assert_summarises(result, known)
    again = api.explore(apk, out=folder, resume=True)  # The budget is spent.
    assert (again.resumed, again.events, again.growth) == (2, result.events, result.growth)


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({"format": 2}, {}, "has format 2"),
        ({"apk_sha256": "0" * 64}, {}, "another build of guards.app"),
        ({"package": "com.other"}, {}, "is a run of com.other"),
        ({"options": {"command": "reach"}}, {}, "not of explore"),
        ({}, {"seed": 5}, "cannot change --seed"),
        ({"events": "many"}, {}, "is damaged"),
    ],
)
def test_a_folder_that_cannot_be_resumed_is_left_as_it_is(apk, tmp_path, change, options, cause):
    summary = {"format": 1, "package": "guards.app", "strategy": "auto", "stopped": "running", "seconds": 1}
    text = json.dumps(summary | {"options": {"command": "explore"}} | change)
    (tmp_path / "summary.json").write_text(text)
    with pytest.raises(api.InputError, match=cause):
        api.explore(apk, out=tmp_path, resume=True, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_two_runs_cannot_share_a_folder(tmp_path):
    with closing(RunFolder(tmp_path, "a")), pytest.raises(api.InputError, match="another run is writing"):
        RunFolder(tmp_path, "a", resumes=True)


def test_events_whose_findings_were_lost_are_spent_again(apk, tmp_path, monkeypatch):
    def fail(*_):
        raise WriteError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "add", fail)
        with pytest.raises(api.InputError, match="--resume"):
            api.explore(apk, events=30, shorten=False, out=tmp_path)
    assert api.explore(apk, out=tmp_path, resume=True).branches.covered
