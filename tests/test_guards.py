"""Contest solves the guards that take few events, in the sandbox, before and after R8."""

import pytest

from droidconc.explore.choices import choices_among
from droidconc.explore.contest import Contest
from droidconc.explore.pruning import PRUNINGS
from droidconc.model.event import Event
from droidconc.runner.app import open_app


class FoundError(Exception):
    pass


class OneScreen:
    """A runner whose every life starts on one guard's screen."""

    def __init__(self, app, label):
        self.app, self.label = app, label
        self.fire, self.forget = app.fire, app.forget

    def restart(self, mode="inputs"):
        button = next(each for each in self.app.restart(mode).screen.widgets if each.text == self.label)
        x, y = button.bounds.centre
        self.opening = Event.of("tap", x=x, y=y)
        return self.app.fire(self.opening)


@pytest.fixture(scope="module", params=["d8", "r8"])
def app(request, build_apk):
    with open_app(build_apk("guards", r8=request.param == "r8")) as runner:
        yield runner


def search(app, label, kinds, bound):
    def observe(path):
        assert not path.step.opaque
        if path.step.crash:
            raise FoundError(path.events)

    runner = OneScreen(app, label)
    with pytest.raises(FoundError) as found:
        Contest(runner, choices_among(kinds.split(), by_handlers=True), list(PRUNINGS), observe).search(bound)
    return [runner.opening, *found.value.args[0]]


@pytest.mark.parametrize(
    ("label", "kinds", "bound", "guard"),
    [
        ("Arithmetic", "tap text", 2, "Arithmetic"),
        ("Code", "tap text", 2, "Code"),
        ("Range", "tap text", 2, "Range"),
        ("Worker", "tap text", 2, "Worker"),
        ("Command", "text", 1, "Command"),
        ("Order", "tap text", 4, "Payment"),
    ],
)
def test_contest_passes_the_guard_and_the_events_replay_natively(app, label, kinds, bound, guard):
    crash = app.replay(search(app, label, kinds, bound))[-1].crash
    assert crash is not None
    assert f": {guard}\n" in crash.stack
