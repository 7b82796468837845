"""Workers on this host. Each has a process of its own, since reading the agent's reports keeps Python busy."""

import multiprocessing
import pickle
import signal
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from multiprocessing.connection import Connection
from typing import Any

from droidconc.errors import DroidconcError, TargetError
from droidconc.runner.app import AppRunner

Opener = Callable[[], AbstractContextManager[AppRunner]]

CLOSE_SECONDS = 600  # A sandbox closes at once, but a device first gets the app's data back.


class OwnWorker:
    """The app in the caller's process, which is all that one job needs."""

    def __init__(self, opener: Opener) -> None:
        self._opener = opener
        self._stack = ExitStack()
        self._app: AppRunner | None = None

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        return task(self.open(), *arguments)

    def open(self) -> AppRunner:
        if self._app is None:
            self._app = self._stack.enter_context(self._opener())
        return self._app

    def close(self) -> None:
        self._app = None
        self._stack.close()


class ProcessWorker:
    def __init__(self, opener: Opener) -> None:
        context = multiprocessing.get_context("spawn")  # Frida's threads do not survive a fork.
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(opener, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        try:
            self._connection.send((task, arguments))
            result, error = self._connection.recv()
        except (EOFError, OSError) as lost:
            raise TargetError("a worker's process ended") from lost
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        self._process.terminate()
        self._process.join(CLOSE_SECONDS)
        self._process.kill()
        self._process.join()


def _serve(opener: Opener, connection: Connection) -> None:
    """Ends when the pool's process does, which closes the connection."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends it to all; the pool's process decides.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a device is left in good order.
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), closing(OwnWorker(opener)) as worker:
        with suppress(DroidconcError):  # It boots while it waits. A failure comes again, as the first task's.
            worker.open()
        while True:
            task, arguments = connection.recv()
            try:
                reply = pickle.dumps((worker.call(task, *arguments), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = pickle.dumps((None, error))
            connection.send_bytes(reply)
