"""Where a trace's Steps come from."""

from collections.abc import Iterator
from typing import Protocol

from droidconc.explore.choices import choices_among
from droidconc.model.event import PARAMETERS, Event
from droidconc.model.step import Step
from droidconc.runner.app import AppRunner
from droidconc.trace.flip import Flip, RefusedError
from droidconc.trace.journal import LAUNCH, Observation


class Source(Protocol):
    """A method that gives Observations does its work as its result is iterated."""

    is_driven: bool  # Whether nothing happens but what `perform` does.
    has_ended: bool

    def start(self) -> Iterator[Observation]: ...

    def poll(self) -> Iterator[Observation]:
        """What has happened since the last call."""

    def offers(self, step: Step) -> list[Event]:
        """The events that the person can choose among after the Step."""

    def perform(self, event: Event) -> Iterator[Observation]: ...

    def flip(self, flip: Flip) -> Iterator[Observation]: ...

    def stop(self) -> Iterator[Observation]: ...


class DrivenApp:
    """An app in the sandbox, where the person chooses each event."""

    is_driven = True

    def __init__(self, app: AppRunner) -> None:
        self._app = app
        self._choices = choices_among(list(PARAMETERS), by_handlers=True, app=app)
        self.has_ended = True

    def start(self) -> Iterator[Observation]:
        step = self._app.restart("state")
        self.has_ended = step.ends_run
        yield Observation(LAUNCH, step)

    def poll(self) -> Iterator[Observation]:
        yield from ()

    def offers(self, step: Step) -> list[Event]:
        return [choice.event for choice in self._choices(step)]

    def perform(self, event: Event) -> Iterator[Observation]:
        if self.has_ended:
            raise RefusedError("The app has ended, and takes no more events.")
        event = event.adapted(self._app.screen)
        step = self._app.fire(event)
        self.has_ended = step.ends_run
        yield Observation(event, step)

    def flip(self, flip: Flip) -> Iterator[Observation]:
        """Starts again, so that the changed events meet the very state that the old ones did."""
        if flip.life[0].cause != LAUNCH:
            raise RefusedError("The events that led here are too old to replay.")
        yield from self.start()
        for entry in flip.life:
            if entry.event and not self.has_ended:
                yield from self.perform(flip.changed.get(entry.number, entry.event))

    def stop(self) -> Iterator[Observation]:
        yield from ()
