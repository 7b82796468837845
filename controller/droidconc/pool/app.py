"""A pool that looks like one app, so that `explore` and `reach` need not know where their events run.

A search stays in one process, with one model and one set of findings. Its *lanes* are threads, each with a life of
the app on a worker. Only one lane runs at a time, and gives way while it waits for its worker, so the search's data
needs no locks.
"""

import pickle
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from droidconc.dex.apk import Apk
from droidconc.dex.mapping import Mapping as NameMapping
from droidconc.dex.program import Program
from droidconc.dex.reader import DexFile
from droidconc.dex.scope import Scope
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value
from droidconc.model.screen import BLANK, Screen
from droidconc.model.step import Step
from droidconc.pool.pool import Pool, Worker, WorkerLostError
from droidconc.runner.app import AppRunner
from droidconc.runner.budget import BudgetSpentError
from droidconc.runner.pictures import Camera
from droidconc.runner.protocol import Mode
from droidconc.steering.rules import Steering

T = TypeVar("T")
Call = tuple[str, tuple[Any, ...]]  # A method of AppRunner, and its arguments.
# A Step, with its screen apart. Most screens come again and again, and are costly to pickle each time.
Packed = tuple[Step, tuple[str, str], bytes]

_SCREENS_KEPT = 512
_pickled = lru_cache(_SCREENS_KEPT)(pickle.dumps)


class _Lane(threading.local):
    def __init__(self) -> None:
        self.lease = ExitStack()
        self.worker: Worker | None = None
        self.life: list[Call] = []  # From the restart on: what another worker must do to take over.
        self.done = 0  # How many of those calls the worker has had.
        self.screen = BLANK
        self.has_turn = False


class PooledApp(AppRunner):
    def __init__(self, pool: Pool, seed: int) -> None:
        apk, files, (classes, mapping, basis), self.is_sandboxed, self.steering = pool.run(_describe)
        program = Program([DexFile(data, ordinal) for ordinal, data in enumerate(files)])
        self.apk = replace(apk, program=program)
        vars(self.apk).update(sha256=apk.sha256)  # The file may be on another host.
        self.scope = Scope(program, [program.classes[descriptor] for descriptor in classes], mapping, basis)
        self.seed = seed
        self.pool = pool
        self.lanes = pool.size
        self._lane = _Lane()
        self._turn = threading.Lock()
        self._screens: dict[tuple[str, str], Screen] = {}
        self._abandoned = False

    @property
    def screen(self) -> Screen:  # type: ignore[override]
        return self._lane.screen

    def restart(self, mode: Mode = "inputs") -> Step:
        return self._arrive(*self._begin("restart", mode))

    def fire(self, event: Event) -> Step:
        return self._arrive(*self._call("fire", event))

    def forget(self) -> None:
        self._lane.life.append(("forget", ()))

    def assume(self, values: Mapping[Expr, Value]) -> None:
        self._lane.life.append(("assume", (dict(values),)))

    def replay(self, events: Sequence[Event], mode: Mode = "off") -> list[Step]:
        return list(map(self._arrive, self._begin("replay", events, mode)))

    def filmed(self, events: Sequence[Event], camera: Camera) -> list[Step]:
        return list(map(self._arrive, self._begin("filmed", events, camera)))

    def each(self, work: Callable[[T], object], items: Iterable[T]) -> None:
        if self._lane.has_turn:  # A lane does its own parts itself.
            return super().each(work, items)

        def lane(item: T) -> None:
            with self._turn:
                self._lane.has_turn = True
                try:
                    work(item)
                finally:
                    self._lane.has_turn = False
                    self.release()

        self.release()
        try:
            return self._run_lanes(lane, list(items))
        except KeyboardInterrupt:
            self._abandoned = True
            raise

    def release(self) -> None:
        """Gives up the calling thread's worker. If the life goes on, another catches up with it."""
        self._lane.worker, self._lane.done = None, 0
        self._lane.lease.close()

    def _run_lanes(self, lane: Callable[[T], None], items: list[T]) -> None:
        """The first failure stops the other lanes at their next call, and is the one that is raised."""
        failures: list[Exception] = []

        def guarded(item: T) -> None:
            try:
                if not failures:
                    lane(item)
            except Exception as error:
                failures.append(error)
                self._abandoned = True

        self.pool.each(guarded, items)
        self._abandoned = False
        if failures:
            raise failures[0]

    def _begin(self, *call: Any) -> list[Packed]:
        self.release()  # If a device has gone, the lanes share those that are left.
        self._lane.life = []
        return self._call(*call)

    def _call(self, name: str, *arguments: Any) -> list[Packed]:
        lane = self._lane
        lane.life.append((name, arguments))
        while not self._abandoned:
            marks = frozenset(self.scope.marks)
            with self._waiting():
                try:
                    with lane.lease:
                        lane.worker = lane.worker or lane.lease.enter_context(self.pool.lease())
                        result: list[Packed] = lane.worker.call(_perform, lane.life[lane.done :], self.seed, marks)
                        lane.lease = lane.lease.pop_all()
                    lane.done = len(lane.life)
                    return result
                except BaseException as error:
                    lane.worker, lane.done = None, 0
                    if not isinstance(error, WorkerLostError):
                        raise
        raise BudgetSpentError("interrupted")

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        if self._lane.has_turn:
            self._turn.release()
        try:
            yield
        finally:
            if self._lane.has_turn:
                self._turn.acquire()

    def _arrive(self, packed: Packed) -> Step:
        """Equal screens become one object again, which is what the searches' caches go by."""
        if len(self._screens) > _SCREENS_KEPT:
            self._screens.clear()
        step, key, screen = packed
        self._lane.screen = self._screens[key] = self._screens.get(key) or pickle.loads(screen)
        return replace(step, screen=self._lane.screen)


def _describe(app: AppRunner) -> tuple[Apk, list[bytes], tuple[list[str], NameMapping, str], bool, Steering]:
    apk = replace(app.apk, program=Program([]))
    vars(apk).update(sha256=app.apk.sha256)
    scope = list(app.scope.classes), app.scope.mapping, app.scope.basis
    return apk, [file.data for file in app.apk.program.files], scope, app.is_sandboxed, app.steering


def _perform(app: AppRunner, calls: Sequence[Call], seed: int, marks: frozenset[tuple[int, int]]) -> list[Packed]:
    """The Steps of the last call. Catching up with a flaky app may end early, and that end is then the result."""
    app.seed = seed
    app.scope.marks.update(marks)
    for name, arguments in calls:
        result = getattr(app, name)(*arguments)
        if isinstance(result, Step) and result.crash:
            break
    steps = [result] if isinstance(result, Step) else result
    return [
        (replace(step, screen=BLANK), (step.screen.layout, step.screen.content), _pickled(step.screen))
        for step in steps
    ]
