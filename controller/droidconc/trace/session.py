"""Runs a Source on a thread of its own, so that neither the app nor the terminal ever waits for the other."""

import gc
import queue
import threading
from collections.abc import Callable, Iterable
from functools import partial

from droidconc.model.crash import Crash
from droidconc.model.event import Event
from droidconc.model.screen import BLANK
from droidconc.solver.solver import Solver
from droidconc.steering.passwords import without_password
from droidconc.steering.secrets import Secrets
from droidconc.trace.flip import RefusedError, other_arm, solve_flip
from droidconc.trace.journal import LAUNCH, Entry, Journal, Observation
from droidconc.trace.sources import Source

_POLL_SECONDS = 0.05


class Session:
    def __init__(self, source: Source, *, records: bool = False, secrets: Secrets | None = None) -> None:
        self.source = source
        self.journal = Journal()
        self.on_entry: Callable[[Entry], None] = lambda _: None
        self.on_refusal: Callable[[str], None] = lambda _: None
        self.activity = "Starting the app…"  # What it is busy with, or "".
        self.notice = ""  # How the last request went.
        self.has_crashed = False
        # Since the last launch: the events if they are to be recorded, and the crash that they ended in.
        self.events: list[Event] = []
        self.crash: Crash | None = None
        self._records = records
        self._secrets = secrets or Secrets({})
        self._screen = BLANK
        self._solver = Solver()
        self._lock = threading.Lock()
        self._requests: queue.SimpleQueue[tuple[str, Callable[[], object]]] = queue.SimpleQueue()
        self._is_stopping = False
        self._failure: BaseException | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def entries(self) -> list[Entry]:
        with self._lock:
            return list(self.journal.entries)

    def start(self) -> None:
        gc.freeze()  # Or each full collection would walk the whole model of the app, and stall the view.
        self._thread.start()

    def perform(self, event: Event) -> None:
        self._requests.put(("Running…", lambda: self._take(self.source.perform(event))))

    def restart(self) -> None:
        self._requests.put(("Restarting the app…", lambda: self._take(self.source.start())))

    def flip(self, entry: Entry, index: int) -> None:
        self._requests.put(("Solving…", partial(self._flip, entry, index)))

    def wait(self) -> None:
        """Until the requests made so far have been served."""
        served = threading.Event()
        self._requests.put(("", served.set))
        while self.is_running and not served.wait(_POLL_SECONDS):
            pass

    def stop(self) -> None:
        """Drops the requests that are waiting, then raises whatever ended the session early."""
        self._is_stopping = True
        self._requests.put(("", lambda: None))
        if self.is_running:
            self._thread.join()
        if self._failure is not None:
            raise self._failure

    def _run(self) -> None:
        try:
            self._take(self.source.start())
            self.activity = ""
            while not self._is_stopping:
                self._serve()
                self._take(self.source.poll())
            self._take(self.source.stop())
        except BaseException as failure:
            self._failure = failure

    def _serve(self) -> None:
        try:
            request = self._requests.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return
        self.notice = ""
        self.activity, work = request
        try:
            work()
        except RefusedError as refusal:
            self.notice = str(refusal)
            self.on_refusal(self.notice)
        self.activity = ""

    def _take(self, observations: Iterable[Observation]) -> Entry | None:
        """Gives the entry of the last event."""
        last = None
        for observation in observations:
            with self._lock:
                entry = self.journal.add(self._without_password(observation))
            if entry.cause == LAUNCH:
                self.events, self.crash = [], None
            if entry.event:
                last = entry
                if self._records:
                    self.events.append(entry.event)
            if entry.step.crash and entry.step.crash.is_failure:
                self.crash, self.has_crashed = entry.step.crash, True
            self.on_entry(entry)
        return last

    def _without_password(self, observation: Observation) -> Observation:
        (cause, step), before = observation, self._screen
        self._screen = step.screen
        if not isinstance(cause, Event) or (event := without_password(cause, before, self._secrets)) is cause:
            return observation
        return Observation(event, self._secrets.hidden(step))

    def _flip(self, entry: Entry, index: int) -> None:
        flip = solve_flip(self.journal.life_until(entry), index, self._solver)
        self.activity = "Injecting…"
        result = self._take(self.source.flip(flip))
        inputs = "; ".join(map(str, flip.changed.values()))
        if result and other_arm(entry, index, result.step) is not None:
            self.notice = f"Flipped in event {result.number}: {inputs}"
        else:
            self.notice = f"Not flipped, as the app went another way: {inputs}"
