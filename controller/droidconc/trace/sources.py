"""Where a trace's Steps come from."""

from collections.abc import Iterator
from typing import Protocol

from droidconc.model.event import Event
from droidconc.runner.app import AppRunner
from droidconc.trace.flip import Flip, RefusedError
from droidconc.trace.journal import LAUNCH, Observation


class Source(Protocol):
    """Each method does its work as its result is iterated."""

    is_driven: bool  # Whether nothing happens but what `perform` does.

    def start(self) -> Iterator[Observation]: ...

    def poll(self) -> Iterator[Observation]:
        """What has happened since the last call."""

    def perform(self, event: Event) -> Iterator[Observation]: ...

    def flip(self, flip: Flip) -> Iterator[Observation]: ...

    def stop(self) -> Iterator[Observation]: ...


class DrivenApp:
    """An app in the sandbox, where the person chooses each event."""

    is_driven = True

    def __init__(self, app: AppRunner) -> None:
        self._app = app
        self._has_ended = True

    def start(self) -> Iterator[Observation]:
        step = self._app.restart("state")
        self._has_ended = step.ends_run
        yield Observation(LAUNCH, step)

    def poll(self) -> Iterator[Observation]:
        yield from ()

    def perform(self, event: Event) -> Iterator[Observation]:
        if self._has_ended:
            raise RefusedError("The app has ended, and takes no more events.")
        event = event.adapted(self._app.screen)
        step = self._app.fire(event)
        self._has_ended = step.ends_run
        yield Observation(event, step)

    def flip(self, flip: Flip) -> Iterator[Observation]:
        """Starts again, so that the changed events meet the very state that the old ones did."""
        if flip.life[0].cause != LAUNCH:
            raise RefusedError("The events that led here are too old to replay.")
        yield from self.start()
        for entry in flip.life:
            if entry.event and not self._has_ended:
                yield from self.perform(flip.changed.get(entry.number, entry.event))

    def stop(self) -> Iterator[Observation]:
        yield from ()
