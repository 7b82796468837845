"""An app that a person is using. The agent's end is `agent/src/watch/watcher.ts`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from droidconc.model.event import Event, Locator
from droidconc.model.regions import widget_at
from droidconc.model.screen import BLANK, Screen, Trait
from droidconc.model.step import Step
from droidconc.runner.app import AppRunner
from droidconc.steering.guard import Guard
from droidconc.trace.flip import Flip, RefusedError
from droidconc.trace.journal import ATTACH, BACKGROUND, LAUNCH, Observation

Gesture = dict[str, Any]

_NOT_READ = "the screen, as the next event came too soon"
_DROPPED = "all of it, as the trace fell behind"


class WatchedApp:
    is_driven = False

    def __init__(self, app: AppRunner) -> None:
        self.has_ended = True
        self._app = app
        self._guard = Guard(app.steering)
        self._last = Step()
        self._open: dict[str, Any] = {}  # What is known of the event that is under way.

    def start(self) -> Iterator[Observation]:
        if not self.has_ended:
            raise RefusedError("The app is still running.")
        self._last = step = self._app.restart("state")
        self.has_ended = step.crash is not None
        since = list(self.poll())  # The first call starts the watching, which the person must not get ahead of.
        yield Observation(LAUNCH if self._app.target.spawned else ATTACH, step)
        yield from since

    def poll(self) -> Iterator[Observation]:
        return self._watch(None, now=False)

    def offers(self, step: Step) -> list[Event]:
        return []

    def perform(self, event: Event) -> Iterator[Observation]:
        """The agent notices the event as it would the person's."""
        yield from self._watch(None, now=True)
        self._check_place(event)
        event = event.adapted(self._app.screen)
        if not self._guard.allows(event, self._app.screen, self._last.activity):
            raise RefusedError("The [avoid] rules of --config forbid that event.")
        yield from self._watch(event, now=True)

    def flip(self, flip: Flip) -> Iterator[Observation]:
        """The app is someone's own, so it is not restarted, and no event between the changed ones is repeated."""
        last = flip.life[-1]
        events = [*flip.changed.values(), *([last.event] if last.event and last.number not in flip.changed else [])]
        for event in events:
            yield from self.perform(event)

    def stop(self) -> Iterator[Observation]:
        return self._watch(None, now=True)

    def _check_place(self, event: Event) -> None:
        """A tap is real, so it must not land on whatever has taken its widget's place."""
        if self.has_ended or not self._last.activity:
            raise RefusedError("The app is not in front.")
        screen = self._app.screen
        if event.widget is None and "x" in dict(event.parameters):
            raise RefusedError("That touch was on no widget, so it cannot be repeated safely.")
        if event.widget is not None:
            widget = event.widget.find(screen)
            is_named = event.widget.id or event.kind == "text"
            if widget is None or not (is_named or event.widget.text == (widget.text or widget.description)):
                raise RefusedError(f"Go back to the screen with {event.widget}, and flip again.")

    def _watch(self, event: Event | None, *, now: bool) -> Iterator[Observation]:
        if self.has_ended:
            return
        death = self._app.watch([event] if event else [], now=now)
        while self._app.pushed:
            message = self._app.pushed.popleft()
            if "report" in message:
                self._open = {}
                yield self._observation(message["gesture"], self._read(message["report"]))
            else:
                self._open = message
        if death is not None:
            self.has_ended = True
            draft = self._app.read(self._open["draft"]) if "draft" in self._open else Step()
            yield self._observation(self._open.get("gesture"), replace(draft, crash=death, screen=BLANK))

    def _read(self, report: dict[str, Any] | None) -> Step:
        """What the agent had no time to look at is taken to be as before."""
        last = self._last
        if report is None:
            return Step(opaque=frozenset([_DROPPED]), activity=last.activity, screen=last.screen)
        step = self._app.read(report)
        if "screen" in report:
            return step
        return replace(step, screen=last.screen, activity=last.activity, opaque=step.opaque | {_NOT_READ})

    def _observation(self, gesture: Gesture | None, step: Step) -> Observation:
        step = replace(step, opaque=step.opaque | self._app.target.unseen)
        before, self._last = self._last, step
        self._app.screen = step.screen
        return Observation(_event_of(gesture, before.screen, step.screen) if gesture else BACKGROUND, step)


def _event_of(gesture: Gesture, before: Screen, after: Screen) -> Event:
    kind, parameters = gesture["kind"], gesture["parameters"]
    if kind == "key":
        return Event.of_key(parameters["key"])
    widget = _focused_field(after, before) if kind == "text" else widget_at(before, parameters["x"], parameters["y"])
    return Event.of(kind, widget, **parameters)


def _focused_field(after: Screen, before: Screen) -> Locator | None:
    """As it was before the typing. Focus comes with a tap, but the app may move it on once a field is full."""
    for screen in (before, after):
        if field := next((each for each in screen.widgets if (Trait.EDITABLE | Trait.FOCUSED) in each.traits), None):
            return Locator.of(field, screen)
    return None
