"""The journal and flipping, on made-up Steps."""

import pytest

from droidconc.model.event import Event
from droidconc.model.expr import apply, compare, const, var
from droidconc.model.step import Decision, Step, Write
from droidconc.solver.solver import Solver
from droidconc.trace import journal as limits
from droidconc.trace.flip import RefusedError, solve_flip
from droidconc.trace.journal import LAUNCH, Journal, Observation

MS, TOTAL = var("I", "ms"), var("I", "@A.total")


def add(journal, ms, *conditions, total=0, writes=None):
    decisions = tuple(Decision(f"LA;->f()V@{offset}", "taken", each) for offset, each in enumerate(conditions))
    step = Step(decisions, writes=writes or {}, values={MS: ms, TOTAL: total}, activity="A")
    return journal.add(Observation(Event.of("wait", ms=ms), step))


def flipped(journal, entry, index):
    flip = solve_flip(journal.life_until(entry), index, Solver())
    return {number: event.number("ms") for number, event in flip.changed.items()}


def test_a_flip_changes_the_earlier_event_that_decides_and_keeps_its_path():
    journal = Journal()
    add(journal, 3, compare("lt", MS, 12), compare("gt", MS, 0), writes={"A.total": Write(0, 3, MS)})
    add(journal, 7)
    entry = add(journal, 1, compare("le", TOTAL, 10), total=3)
    assert flipped(journal, entry, 0) == {1: 11}


def test_an_impossible_flip_is_refused():
    journal = Journal()
    entry = add(journal, 3, compare("lt", MS, 5), compare("lt", MS, 9), compare("eq", TOTAL, 0))
    with pytest.raises(RefusedError, match="No input takes the other side"):
        flipped(journal, entry, 1)
    with pytest.raises(RefusedError, match="No input decides"):
        flipped(journal, entry, 2)


def test_a_location_stops_being_symbolic_after_an_unseen_write_or_a_launch():
    journal = Journal()
    add(journal, 3, writes={"A.total": Write(0, 3, MS)})
    assert add(journal, 1, total=3).depends_on_input(TOTAL)
    assert not add(journal, 1, total=4).depends_on_input(TOTAL)
    journal.add(Observation(LAUNCH, Step()))
    assert not add(journal, 1, total=3).depends_on_input(TOTAL)


def test_read_only_is_judged_symbolically():
    journal = Journal()
    assert add(journal, 0, writes={"A.total": Write(0, 0, TOTAL)}).is_read_only
    assert not add(journal, 0, writes={"A.total": Write(0, 0, MS)}).is_read_only
    assert add(journal, 5, writes={"A.total": Write(0, 0, TOTAL)}).is_read_only
    assert not add(journal, 5, writes={"A.total": Write(0, 0)}).is_read_only


def test_it_forgets_old_entries_and_ever_growing_terms(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 20)
    journal = Journal()
    for total in range(1000):
        entry = add(journal, 1, total=total, writes={"A.total": Write(total, total + 1, apply("add", "I", TOTAL, MS))})
        assert len(entry.inputs) <= 101
    assert [each.number for each in journal.entries] == list(range(981, 1001))


def test_a_forgotten_event_is_left_as_it_was(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 1)
    journal = Journal()
    add(journal, 3, writes={"A.total": Write(0, 3, MS)})
    entry = add(journal, 1, apply("ne", "Z", apply("add", "I", TOTAL, MS), const("I", 10)), total=3)
    assert flipped(journal, entry, 0) == {2: 7}
