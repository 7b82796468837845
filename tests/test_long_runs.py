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


def test_runs_that_are_killed_at_random_lose_nothing(apk, tmp_path):
    chance, folder, known = Random(1), tmp_path / "run", set()
    line = [*COMMAND, "explore", apk, "--out", folder, "--resume", "--events", "100000"]

    def restarts():
        return api.load(folder).restarts if (folder / "summary.json").exists() else 0

    for _ in range(KILLS):
        before = restarts()
        with subprocess.Popen(line, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            try:
                # Half die as they start. The others have begun a second life, so they have been saving findings.
                if chance.random() < 0.5:
                    wait_until(lambda: restarts() > before or process.poll() is not None, 300)  # noqa: B023
                time.sleep(chance.uniform(0, 1.2))
            finally:
                kill(process, apk)
        earlier, known = known, findings(folder)
        assert earlier <= known
    killed = api.load(folder)
    assert (killed.stopped, bool(known), killed.resumed > 5) == ("running", True, True)
    assert len(api.report([folder])["branches"]["covered"]) >= len(killed.branches.covered)

    result = api.explore(apk, out=folder, resume=True, events=killed.events + 20 * killed.restarts + 60, shorten=False)
    assert known <= findings(folder)
    assert known - {*result.branches.covered, *result.activities.reached} <= {
        (each.exception, each.frame, each.line) for each in result.crashes
    }
    assert killed.events < result.events <= killed.events + 40
    assert sorted(each.trace for each in [*result.tests, *result.crashes]) == sorted(
        str(path.relative_to(folder)) for path in traces_in(folder)
    )
    counts = [count for *_, count in result.growth]
    assert (counts, counts[-1]) == (sorted(counts), len(result.branches.covered))


def test_a_run_goes_on_after_a_full_disk(apk, tmp_path, monkeypatch):
    def flush(_descriptor):
        if len(list(tmp_path.glob("run/*/[!.]*.json"))) >= 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", flush)
        with pytest.raises(api.InputError, match=r"No space left.*--resume"):
            api.explore(apk, k=1, shorten=False, out=tmp_path / "run")
    known = findings(tmp_path / "run")
    assert known
    assert not list(tmp_path.rglob("*.partial"))
    result = api.explore(apk, out=tmp_path / "run", resume=True)
    assert (result.strategy, result.stopped, result.resumed) == ("contest", "done", 1)
    assert known < findings(tmp_path / "run")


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
