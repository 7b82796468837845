"""One sandbox for all these tests, with the app tests/fixtures/apps/platform."""

import pytest

from droidconc.model.event import Event
from droidconc.runner.app import open_app
from scripts.build import products

FIRST_CHARACTER = 1000


class Phone:
    def __init__(self, runner):
        self.runner = runner
        self.restart()

    def restart(self):
        self.step = self.runner.restart("off")

    def fire(self, kind, **parameters):
        """Gives the app's journal after the event."""
        self.step = self.runner.fire(Event.of(kind, **parameters))
        return self.journal

    def run(self, scenario):
        for character in scenario + "\n":
            self.fire("key", key=FIRST_CHARACTER + ord(character))
        return self.journal

    def tap(self, text, kind="tap"):
        x, y = self.find(text).bounds.centre
        return self.fire(kind, x=x, y=y)

    def find(self, text):
        (widget,) = (widget for widget in self.step.screen.widgets if widget.text == text)
        return widget

    @property
    def journal(self):
        texts = (widget.text for window in self.step.screen.windows for widget in window.root.walk())
        return next((text.split(";")[1:] for text in texts if text.startswith("journal;")), None)

    @property
    def activity(self):
        return self.step.activity.removeprefix("fixture.platform.")


@pytest.fixture(scope="session")
def platform_apk(build_apk):
    products.build("host")
    products.build("agent")
    return build_apk("platform")


@pytest.fixture(scope="session")
def runner(platform_apk):
    with open_app(platform_apk) as runner:
        yield runner


@pytest.fixture
def phone(runner):
    return Phone(runner)
