"""The pool: with workers that are only objects, with real sandboxes, and on Ray."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from cli_support import refusal
from droidconc.errors import InputError, TargetError
from droidconc.explore.strategies import explore, make_plan
from droidconc.model.event import Event
from droidconc.pool.app import PooledApp
from droidconc.pool.local import OwnWorker
from droidconc.pool.opening import open_pool
from droidconc.pool.pool import Pool
from droidconc.pool.recipe import Recipe
from droidconc.results.run import Run
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import Budget


class Mortal:
    """It dies at its call number `life`."""

    def __init__(self, life):
        self.life, self.closed = life, False

    def call(self, task, *arguments):
        self.life -= 1
        if self.life == 0:
            raise TargetError("it died")
        return task(self, *arguments)

    def close(self):
        self.closed = True


def squares(pool, count):
    return pool.each(lambda number: pool.run(lambda _, each: each * each, number), range(count))


def test_tasks_run_at_the_same_time_on_different_workers():
    barrier = threading.Barrier(3, timeout=30)
    with closing(Pool([lambda: Mortal(-1)] * 3)) as pool:
        workers = pool.each(lambda _: pool.run(lambda app: (barrier.wait(), app)[1]), range(3))
    assert len(set(workers)) == 3
    assert all(worker.closed for worker in workers)


def test_the_work_of_a_dead_worker_is_handed_on():
    with closing(Pool([lambda: Mortal(4)] * 2)) as pool:
        assert squares(pool, 30) == [number * number for number in range(30)]
        assert pool.losses >= 5


def test_a_device_that_never_comes_back_leaves_the_rest_to_work():
    with closing(Pool([lambda: Mortal(1), lambda: Mortal(-1)])) as pool:
        assert squares(pool, 30) == [number * number for number in range(30)]


def test_with_no_worker_left_the_last_cause_is_given():
    with closing(Pool([lambda: Mortal(1)] * 2)) as pool, pytest.raises(TargetError, match="it died"):
        squares(pool, 5)


def test_a_tasks_own_error_costs_no_worker():
    def refuse(_):
        raise InputError("no")

    with closing(Pool([lambda: Mortal(-1)])) as pool:
        with pytest.raises(InputError):
            pool.run(refuse)
        assert (squares(pool, 2), pool.losses) == ([0, 1], 0)


def test_a_worker_that_cannot_open_its_target_is_found_at_the_start():
    def refuse():
        raise InputError("there is no device B")

    with closing(Pool([lambda: Mortal(-1), lambda: OwnWorker(refuse)])) as pool, pytest.raises(InputError):
        pool.greet()


def test_more_sandboxes_than_fit_are_refused():
    assert "has memory for" in refusal("explore", "app.apk", "--jobs", 1024)


def test_a_pooled_app_answers_for_every_method_of_a_runner():
    # The first calls only others. The rest serve `trace` and runs with no restarts, which have one app.
    derived = {"steps", "watch", "read", "screenshot"}
    methods = {name for name, member in vars(AppRunner).items() if callable(member) and not name.startswith("_")}
    assert methods - derived <= vars(PooledApp).keys()


def test_a_recipe_carries_its_files_to_another_host(tmp_path):
    (tmp_path / "app.apk").write_bytes(b"app")
    recipe = Recipe(str(tmp_path / "app.apk"))
    moved = recipe.unpacked(recipe.files(), tmp_path / "node")
    assert Path(moved.target).read_bytes() == b"app"
    assert Path(moved.target).is_relative_to(tmp_path / "node")


@pytest.fixture(scope="module")
def app(demo):
    with open_pool(Recipe(str(demo)), jobs=2) as pool:
        yield PooledApp(pool, 0)


def process_of(_app):
    return os.getpid()


def test_another_sandbox_takes_over_in_the_middle_of_a_life(app):
    events = [Event.of("menu"), Event.of("back"), Event.of("menu")]
    expected = [step.screen.layout for step in app.replay(events)]
    steps = app.steps(events)
    layouts = [next(steps).screen.layout for _ in range(2)]
    os.kill(app._lane.worker.call(process_of), signal.SIGKILL)
    assert layouts + [step.screen.layout for step in steps] == expected
    assert len(set(expected)) > 1
    app.release()


def test_contest_on_two_sandboxes_finds_what_it_finds_on_one(app, tmp_path):
    plan = make_plan("classic", 3, kinds=["menu", "back"])  # Nothing to solve, so no time-out can change a count.
    results = []
    for lanes in (1, 2):
        app.lanes = lanes
        summary = explore(Run(app, "contest", Budget(), tmp_path / str(lanes)), plan)
        results.append((summary["paths"], summary["branches"]))
    assert results[0] == results[1]
    assert results[0][0][-1] > 2


@pytest.mark.parametrize("strategy", ["auto", "crawl", "monkey"])
def test_lanes_share_one_budget(app, tmp_path, strategy):
    summary = explore(Run(app, strategy, budget := Budget(max_cost=200), tmp_path), make_plan(strategy))
    assert (summary["stopped"], summary["unconfirmed"]) == ("events", 0)
    assert 180 <= budget.cost <= 200
    assert budget.restarts >= 2
    assert summary["branches"]["covered"]


def test_a_run_on_two_ray_nodes_outlives_a_worker(demo, tmp_path):
    pytest.importorskip("ray")
    # Ray listens without asking who calls, so it gets a network of its own with only loopback in it. When the process
    # namespace ends, so do all of Ray's processes. Under a /proc of bwrap's, a sandbox could not mount its own.
    apart = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"]
    apart += ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
    root = Path(__file__).parents[1]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(root / "controller"), str(root / "tests")])}
    command = [*apart, sys.executable, "-m", "ray_cluster", demo, tmp_path / "run"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=400, check=False)
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout.splitlines()[-1])
    assert (report["nodes"], report["summary"]["workers"]) == (2, {"started": 2, "lost": 1})
    assert (report["summary"]["stopped"], report["summary"]["length"], report["summary"]["successes"]) == (
        "done",
        2,
        20,
    )
    assert "phone-1" in report["refusal"]
