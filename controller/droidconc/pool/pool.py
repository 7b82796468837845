"""Shares tasks among workers, and hands on the task of a worker that dies."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from droidconc.errors import TargetError
from droidconc.runner.app import AppRunner

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

_LIVES = 3  # A seat is given up when so many workers in a row die in it before they finish a task.


class Worker(Protocol):
    """One running copy of the app."""

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        """Gives `task(app, *arguments)`, all of which must pickle. Raises TargetError if the worker is lost."""

    def close(self) -> None: ...


@dataclass(eq=False)
class _Seat:
    """A place for a worker: a share of this host, or a device."""

    start: Callable[[], Worker]
    worker: Worker
    deaths: int = 0


class Pool:
    """Any thread may use it."""

    def __init__(self, starts: Sequence[Callable[[], Worker]]) -> None:
        """Each of `starts` makes a worker without waiting for it, and is called again if that one dies."""
        self._seats = [_Seat(start, start()) for start in starts]
        self._idle = deque(self._seats)
        self._changed = threading.Condition()
        self._last_loss: Exception = TargetError("the pool is closed")
        self.started = len(starts)
        self.losses = 0
        self.on_loss: Callable[[Exception], None] = lambda _: None

    @property
    def size(self) -> int:
        return max(1, len(self._seats))

    def run(self, task: Callable[Concatenate[AppRunner, P], R], /, *arguments: P.args, **_: P.kwargs) -> R:
        """Runs a task that starts from a fresh app on the next idle worker, and on another if that one dies."""
        while True:
            with suppress(WorkerLostError), self.lease() as worker:
                result: R = worker.call(task, *arguments)
                return result

    def greet(self) -> None:
        """Waits for each worker in turn, so that a wrong serial or file is refused before any work is done."""
        for _ in range(self.size):
            self.run(_nothing)

    def each(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Applies a function that uses the pool, on as many threads as there are workers."""
        if self.size == 1 or len(items) == 1:
            return [function(item) for item in items]
        threads = ThreadPoolExecutor(self.size)
        try:
            return list(threads.map(function, items))
        except Exception:
            threads.shutdown(cancel_futures=True)
            raise
        finally:
            threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for a worker.

    @contextmanager
    def lease(self) -> Iterator[Worker]:
        """A worker for the caller alone. Raises WorkerLostError if it dies, and TargetError once none is left."""
        with self._changed:
            self._changed.wait_for(lambda: self._idle or not self._seats)
            if not self._seats:
                raise self._last_loss
            seat = self._idle.popleft()
        lost = False
        try:
            yield seat.worker
        except TargetError as error:
            lost = True
            threading.Thread(target=self._replace, args=(seat, error), daemon=True).start()
            raise WorkerLostError from error
        finally:
            if not lost:
                seat.deaths = 0
                self._release(seat)

    def close(self) -> None:
        with self._changed:
            seats, self._seats = self._seats, []
            self._changed.notify_all()
        for seat in seats:
            seat.worker.close()

    def _release(self, seat: _Seat) -> None:
        with self._changed:
            self._idle.append(seat)
            self._changed.notify_all()

    def _replace(self, seat: _Seat, error: Exception) -> None:
        """The new worker gets no task until it is ready, which it may never be if its device or its host has gone."""
        while True:
            seat.worker.close()
            with self._changed:
                if seat in self._seats and not seat.deaths:
                    self.on_loss(error)
                self.losses += 1
                self._last_loss = error
                seat.deaths += 1
                if seat.deaths == _LIVES or seat not in self._seats:
                    self._seats = [other for other in self._seats if other is not seat]
                    self._changed.notify_all()
                    return
                seat.worker = seat.start()
            try:
                seat.worker.call(_nothing)
                break
            except Exception as again:  # No one would see it on this thread, and those who wait would do so for ever.
                error = again
        self._release(seat)


def _nothing(_app: AppRunner) -> None:
    pass


class WorkerLostError(Exception):
    """The leased worker died, and its app's state with it. Others may be left."""
