"""Which failures are the app's. The scenarios are in the fixture's Needs.java."""

from dataclasses import replace

import pytest

from droidconc.model.crash import parse_crash
from droidconc.results.faults import Faults, environment_cause

CAUSES = {
    "native": "no native library",
    "overload": "no native library",
    "extension": "no SQLite extension",
    "typo": None,
    "lens": "no camera",
    "effect": "no codec or sound effect",
    "searchable": "no answer to ISearchManager.getSearchableInfo",
    "host": "no network",
    "offline": None,
}


@pytest.mark.parametrize("scenario", CAUSES)
def test_what_the_sandbox_lacks_is_no_crash(phone, scenario):
    phone.run(scenario)
    assert environment_cause(phone.step.crash) == CAUSES[scenario]


def test_a_fault_is_listed_with_what_it_blocked(phone):
    phone.run("lens")
    faults = Faults()
    for again in (False, True, False):
        faults.note(phone.step.crash, at_launch=False, again=again)
    (fault,) = faults.summary()
    assert (fault["count"], fault["blocked"]) == (2, ["fixture.platform.Needs.fail"])


def test_two_lines_of_one_method_are_two_crashes(phone):
    identities = set()
    for scenario in ("offline", "other", "another"):
        phone.restart()
        phone.run(scenario)
        identities.add(phone.step.crash.identity)
    assert len(identities) == 2
    assert {identity[:2] for identity in identities} == {
        ("java.lang.NullPointerException", "fixture.platform.Needs.offline")
    }


@pytest.mark.parametrize(("file", "crashes"), [("A.java", 1), ("SourceFile", 2)])
def test_inlined_code_shares_lines_so_the_message_tells_its_crashes_apart(file, crashes):
    stacks = (
        f"app.Refused: {message}\n\tat app.A.run({file}:6)\n" for message in ("no seat 1", "no seat 2", "no card")
    )
    assert len({parse_crash("crash", "main", stack, bool).identity for stack in stacks}) == crashes


def test_a_recursion_is_one_crash_wherever_it_ends():
    def crash(*methods):
        frames = "".join(f"\tat app.A.{name}(A.java:{line})\n" for line, name in enumerate(methods))
        return parse_crash("crash", "main", f"java.lang.StackOverflowError\n{frames}", bool)

    assert crash("leaf", *["ping", "pong"] * 9).identity == crash(*["pong", "ping"] * 9).identity


@pytest.mark.parametrize(
    ("thrown", "cause"),
    [
        ("java.lang.UnsatisfiedLinkError: x", "no native library"),
        ("a.Resources$NotFoundException: Font resource ID #0x7f01 could not be retrieved.", "no downloadable fonts"),
        ("a.b: 17: API: LocationServices.API is not available on this device.", "no Google Play services"),
        ("java.lang.NoClassDefFoundError: com/google/android/maps/MapActivity", "a part of Android is missing"),
        ("java.lang.reflect.InaccessibleObjectException: Unable to make field", "a part of Android is missing"),
        ("java.lang.NoClassDefFoundError: org/shop/android/Cart", None),
    ],
)
def test_what_the_sandbox_lacks_is_the_apps_fault_on_a_device(thrown, cause):
    crash = parse_crash("crash", "main", f"{thrown}\n", bool)
    assert (environment_cause(crash), environment_cause(replace(crash, is_sandboxed=True))) == (None, cause)


def test_a_deadlock_that_takes_the_process_with_it_is_a_hang(phone):
    phone.run("deadlock")
    assert (phone.step.crash.kind, phone.step.crash.frame) == ("hang", "fixture.platform.Needs.deadlock")
    assert environment_cause(phone.step.crash) is None
