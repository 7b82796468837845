"""The deterministic runtime under translated code. The scenarios are in tests/fixtures/lives."""

import subprocess
from typing import NamedTuple

import pytest

from jvm_support import hotspot_command, output_lines


class Life(NamedTuple):
    log: str
    elapsed: int
    sleepers: list[str]
    survivors: int  # Threads left from earlier lives.
    failure: list[str]


@pytest.fixture(scope="module")
def command(build_classes, build_dex):
    return hotspot_command(build_classes("launcher"), "-Xms128m", "-Xmx128m", "Lives", build_dex("lives"))


@pytest.fixture(scope="module")
def live(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def run(scenario, seed=1, millis=1000):
            print(f"app.{scenario} {seed} {millis}", file=process.stdin, flush=True)
            log, elapsed, sleepers, survivors, failure = process.stdout.readline().rstrip("\n").split("\t")
            return Life(log, int(elapsed), sleepers.split(), int(survivors), failure.split("|")[:-1])

        yield run
        process.kill()


LOGS = {
    "Time.dates": "2024-06-12T10:00:01.500 1500 1500 1500 true",
    "Time.timedWaits": "wait@100 latch@200 queue@300 handoff@400 join@500 future@600",
    "Time.timers": "timer@100 pool@250 timer@500 pool@750 timer@900",
    "Time.polling": "done@300",
    "Chance.constants": "-1170105035 true Thread-0/2",
    "Turns.order": "true true true a b c a b c c@1 b@2 a@3",
    "Turns.notifyEach": "a@10 b@10 c@20",
    "Turns.interrupts": "true InterruptedException " * 3 + "true noticed",
    "Turns.sleepInsideMonitor": "holder@200 main@200",
    "Turns.sleepInsideInitialiser": "7@200",
    "Turns.sleepInsideLibraryMonitor": "7@200",
    "Turns.spinOnMain": "released",
    "Turns.blockedOnInput": "writing 1",
    "Turns.pools": "first common second",
    "Library.patterns": " ".join(["true"] * 18),
    "Library.processState": "Dalviknullen_USUTC set 1",
}


@pytest.mark.parametrize("scenario", LOGS)
def test_scenario_goes_the_same_way_in_each_life(live, scenario):
    for _ in range(3):
        life = live(scenario)
        assert (life.log, life.failure) == (LOGS[scenario], [])


def test_every_source_of_chance_follows_the_seed(live, command):
    values = live("Chance.sources", seed=5).log.split()
    assert len(set(values)) == 13
    assert live("Chance.sources", seed=5).log.split() == values
    assert output_lines(command, ["app.Chance.sources 5 1000"])[0].split("\t")[0].split() == values
    assert not set(live("Chance.sources", seed=6).log.split()) & set(values)


def test_a_race_has_one_outcome_for_each_seed(live):
    outcomes = [{live("Turns.race", seed).log for _ in range(8)} for seed in range(4)]
    assert [len(logs) for logs in outcomes] == [1] * 4
    assert len(set.union(*outcomes)) == 4


def test_busy_threads_hold_up_neither_time_nor_others(live):
    life = live("Turns.busyThreads", millis=200)
    assert (life.log, life.elapsed, life.failure) == ("true", 200, [])


def test_sleepers_are_named_and_leave_out_idle_pools(live):
    assert live("Time.timers").sleepers == ["java.util.concurrent.ThreadPoolExecutor$Worker", "java.util.TimerThread"]
    assert len(live("Turns.pools").sleepers) == 1


def test_threads_die_at_a_restart(live):
    live("Turns.stubborn", millis=50)
    assert live("Ends.nothing") == Life("fine", 1000, [], 0, [])


@pytest.mark.parametrize(
    ("scenario", "kind", "thread", "title"),
    [
        ("crash", "crash", "main", "java.lang.IllegalStateException: on main"),
        ("handledCrash", "crash", "worker", "java.lang.IllegalStateException: on a worker"),
        ("badCast", "crash", "main", "java.lang.ClassCastException: app.Ends cannot be cast to java.lang.String"),
        ("badIndex", "crash", "main", "java.lang.ArrayIndexOutOfBoundsException: length=2; index=5"),
        ("recursion", "crash", "main", "java.lang.StackOverflowError"),
        ("exit", "exit", "main", "System.exit(3)"),
        ("exitOnWorker", "exit", "Thread-0", "System.exit(4)"),
        ("endlessLoop", "hang", "main", "ANR: The main thread was busy or waiting for 20 s"),
        ("longSleep", "hang", "main", "ANR: The main thread was busy or waiting for 20 s"),
        ("endlessWait", "hang", "main", "ANR: The main thread waits for something that cannot happen"),
        ("deadlock", "hang", "main", "ANR: The main thread waits for something that cannot happen"),
        ("hoard", "memory", "main", "java.lang.OutOfMemoryError: Java heap space"),
    ],
)
def test_a_failure_is_recorded_and_the_next_life_is_clean(live, scenario, kind, thread, title):
    failure = live(f"Ends.{scenario}").failure
    assert failure[:3] == [kind, thread, title]
    assert next(frame for frame in failure[3:] if not frame.startswith("at java.")).startswith("at app.Ends.")
    assert live("Ends.nothing") == Life("fine", 1000, [], 0, [])


def test_a_deadlock_inside_the_library_ends_the_jvm(command):
    result = subprocess.run(
        command, input="app.Ends.libraryDeadlock 1 0\n", capture_output=True, text=True, timeout=120, check=False
    )
    assert result.returncode == 70
    assert "hang\nmain\nANR" in result.stderr
    assert "at app.Ends.libraryDeadlock" in result.stderr
