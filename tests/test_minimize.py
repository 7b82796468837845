"""The minimisers on models of apps, with no sandbox."""

import random
from statistics import mean, median

import pytest

from droidconc.minimize import proposals
from droidconc.minimize.oracle import Observation, Outcome
from droidconc.minimize.parameters import Parameters
from droidconc.minimize.schedulers import SCHEDULERS
from droidconc.minimize.session import DEFAULT, Method, Minimisation
from droidconc.minimize.shrink import neighbours
from droidconc.model.event import Event
from droidconc.model.step import SCREEN, Write
from scripts.bench.minimize.needles import HAYSTACK, Needles, our_calls, picire_calls


def key(number):
    return Event.of("key", key=number)


def minimised(trace, oracle, scheduler=DEFAULT, **options):
    minimisation = Minimisation(tuple(trace), oracle, Method(scheduler, **options))
    assert minimisation.perform()
    return minimisation


class Predicate:
    def __init__(self, holds, width=1):
        self.holds, self.width, self.calls = holds, width, 0

    def run(self, traces, shadowed=False):
        self.calls += len(traces)
        return [Outcome(len(trace) if self.holds(trace) else None) for trace in traces]


class Shop:
    """Keys 0 to 9 open and close pages. On page 3, keys 10 to 13 set a flag each; on page 7, 20 needs all four.

    With `dialog`, the launch may show one, which takes the first event.
    """

    width = 1

    def __init__(self, dialog=0, seed=0):
        self.dialog, self.chance = dialog, random.Random(seed)

    def run(self, traces, shadowed=False):
        return [self.play(trace, shadowed) for trace in traces]

    def play(self, trace, shadowed):
        page, fields = "dialog" if self.chance.random() < self.dialog else "home", {}
        seen = [Observation((str(page),) * 3)]
        for event in trace:
            code, before, reads, writes = event.number("key"), page, set(), {}
            if page in ("dialog", code):
                page = "home"
            elif page == "home" and code < 10:
                page = code
            elif page == 3 and 10 <= code < 20:
                writes[f"flag{code}"] = Write(fields.get(code, 0), 1)
                fields[code] = 1
            elif page == 7 and code == 20:
                reads = {f"flag{each}" for each in range(10, 14)}
            writes = (writes if shadowed else {}) | ({SCREEN: Write(before, page)} if page != before else {})
            seen.append(Observation((str(page),) * 3, frozenset(reads if shadowed else ()), writes))
            if reads and fields.keys() >= set(range(10, 14)):
                return Outcome(len(seen) - 1, seen)
        return Outcome(None)


def shop_traces(count, length=1500):
    chance = random.Random(0)
    traces = ([key(30), *(key(chance.randrange(24)) for _ in range(length))] for _ in range(1000))
    return [
        trace for trace, _ in zip(filter(lambda t: Shop().play(t, False).reached, traces), range(count), strict=False)
    ]


def test_five_among_500_take_fewer_runs_than_cdd_and_picire():
    ours, theirs = ([calls(Needles(seed)) for seed in range(20)] for calls in (our_calls, picire_calls))
    assert median(ours) <= 86 < median(theirs)


@pytest.mark.parametrize("scheduler", [DEFAULT, *SCHEDULERS])
@pytest.mark.parametrize("width", [1, 3])
def test_the_result_is_1_minimal_even_where_more_events_can_hurt(scheduler, width):
    def holds(trace):
        present = {event.number("key") for event in trace}
        return {3, 17, 30} <= present and (8 in present or not present & {5, 22})

    parameters = Parameters(parts=3, trials=4, threshold=3, round_size=3)
    oracle = Predicate(holds, width)
    result = minimised(HAYSTACK[:40], oracle, scheduler, parameters=parameters)
    assert holds(result.trace)
    assert not any(map(holds, neighbours(result.trace)))
    assert result.check == (4, 0)
    assert result.runs == oracle.calls - 2 * 4


@pytest.mark.parametrize("scheduler", [DEFAULT, "heuristic"])
@pytest.mark.parametrize("length", [0, 1, 30])
def test_a_goal_that_the_launch_reaches_needs_no_events(scheduler, length):
    assert minimised(HAYSTACK[:length], Predicate(lambda _: True), scheduler).trace == ()


@pytest.mark.parametrize(
    ("scheduler", "successes", "accepted"), [("greedy", 14, False), ("greedy", 15, True), (DEFAULT, 0, False)]
)
def test_the_input_is_checked(scheduler, successes, accepted):
    oracle = Predicate(lambda trace: oracle.calls == 20 and next(answers))
    answers = iter([True] * successes + [False] * 20)
    assert Minimisation(HAYSTACK[:4], oracle, Method(scheduler)).perform() == accepted


def test_shadowing_proposes_the_events_that_the_goal_depends_on():
    shadowed, blind = ([minimised(t, Shop(), shadow=shadow) for t in shop_traces(5)] for shadow in (True, False))
    assert {len(each.trace) for each in shadowed + blind} == {8}
    assert 2 * mean(each.runs for each in shadowed) < mean(each.runs for each in blind)


def test_the_result_survives_a_dialog_that_is_only_sometimes_there():
    runs = {}
    for scheduler in (DEFAULT, "heuristic"):
        results = [minimised(trace, Shop(0.5, seed), scheduler) for seed, trace in enumerate(shop_traces(3))]
        assert all(each.check.successes == 20 for each in results)
        runs[scheduler] = sum(each.runs for each in results)
    assert 2 * runs[DEFAULT] < runs["heuristic"]


def test_flakiness_that_only_the_result_shows_sends_the_search_back():
    chance = random.Random(1)
    oracle = Predicate(
        lambda trace: key(9) in trace and (key(4) in trace or oracle.calls < 30 or chance.random() < 0.5)
    )
    result = minimised(HAYSTACK[:12], oracle)
    assert result.trace == (key(4), key(9))
    assert result.runs == oracle.calls - 40


@pytest.mark.parametrize("seed", range(5))
def test_when_nothing_passes_the_result_is_short_and_comes_with_its_rate(seed):
    chance = random.Random(seed)
    result = minimised(
        HAYSTACK[:100], Predicate(lambda trace: {key(7), key(60)} <= set(trace) and chance.random() < 0.6)
    )
    assert result.trace == (key(7), key(60))
    assert 5 < result.check.successes < 18


def test_when_nothing_passes_a_clearly_more_reliable_trace_wins():
    chance = random.Random(0)
    oracle = Predicate(lambda trace: key(7) in trace and chance.random() < (0.7 if key(3) in trace else 0.1))
    assert {key(3), key(7)} <= set(minimised(HAYSTACK[:10], oracle).trace)


def test_typed_text_is_shortened():
    def holds(trace):
        return any("'" in dict(event.parameters).get("text", "") for event in trace)

    trace = [key(1), Event.of("text", text="Robert'); DROP TABLE"), key(2)]
    assert minimised(trace, Predicate(holds)).trace == (Event.of("text", text="'"),)


def test_a_route_leaves_out_loops_but_visits_its_anchors():
    run = [Observation((name,)) for name in "aabcbdae"]
    assert proposals.route(run, 0) == (6,)
    assert proposals.route(run, 0, {3}) == (1, 2, 3, 4, 5, 6)
