"""The controller's end of the connection to the agent. The other end is `agent/src/controller.ts`."""

import atexit
import queue
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.resources import files
from typing import Any

import frida
from frida import Session

from droidconc.compiler.helpers import recognise
from droidconc.compiler.linker import Linker
from droidconc.errors import TargetError
from droidconc.model.patterns import translate

Report = dict[str, Any]

# Frida's thread would otherwise tell of the app's end while Python is being torn down, which crashes it.
atexit.register(frida.shutdown)


class AgentLostError(Exception):
    """The app's process ended or stopped answering."""

    def __init__(self, kind: str) -> None:
        self.kind = kind  # killed or hang.


class Agent:
    def __init__(self, session: Session, linker: Linker, services: Mapping[str, Callable[..., None]] = {}) -> None:
        """Loads the agent, which hooks the scope's entry methods. It may ask for `services` during a command."""
        self._services = services
        self._session = session
        self.pushed: deque[Report] = deque()  # What it has sent unasked.
        self._answers = {
            "code": linker.code,
            "link": linker.link,
            "isHelper": linker.is_helper,
            "helper": recognise,
            "pattern": lambda regex, flags: {"pattern": translate(regex, flags)},
        }
        self._replies: queue.SimpleQueue[Report | Exception | Callable[[], None]] = queue.SimpleQueue()
        session.on("detached", lambda *_: self._replies.put(AgentLostError("killed")))
        source = files("droidconc").joinpath("_built", "agent.js").read_text()
        # QuickJS makes a JNI call in less than half of V8's time, and those calls are most of the work.
        self._script = session.create_script(source, name="droidconc", runtime="qjs")
        self._script.on("message", self._on_message)
        self._script.load()
        scope = linker.scope
        entries = {
            descriptor: [(method.id, method.ref.signature) for method in scope.entries(definition)]
            for descriptor, definition in scope.classes.items()
        }
        self.call("hook", entries)
        if scope.marks:
            self.call("mark", [f"{method} {offset}" for method, offset in scope.marks])

    def call(self, name: str, *arguments: object) -> Any:
        """Calls one of the exports of `agent/src/index.ts`."""
        try:
            return getattr(self._script.exports_sync, name)(*arguments)
        except (frida.RPCException, frida.InvalidOperationError) as error:
            raise TargetError(f"the agent failed to {name}: {error}") from error

    def command(self, body: dict[str, Any], timeout: float) -> Report:
        """Has the driver do something, and waits for its report."""
        self._post("command", body)
        try:
            while callable(reply := self._replies.get(timeout=timeout)):
                reply()
        except queue.Empty:
            raise AgentLostError("hang") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def lose(self, lost: AgentLostError) -> None:
        """Has the next command fail in this way, where the caller has no Step to report it in."""
        self._replies.put(lost)

    def leave(self, *, stay_loaded: bool) -> None:
        """Lets the process go on alone."""
        if stay_loaded:
            self._script.eternalize()
        else:
            self._script.unload()

    def _post(self, kind: str, body: object) -> None:
        with suppress(frida.InvalidOperationError):  # The process has gone, which `detached` reports.
            self._script.post({"type": kind, "body": body})

    def _on_message(self, message: Any, _data: bytes | None) -> None:
        """Runs on Frida's thread, so that a question is answered whatever the main one is doing."""
        payload = message.get("payload") or {"error": message.get("stack")}
        if "reply" in payload:
            self._replies.put(payload["reply"])
        elif "pushed" in payload:
            self.pushed.append(payload["pushed"])
        elif "error" in payload:
            self._replies.put(TargetError(f"the agent failed: {payload['error']}"))
        elif service := self._services.get(payload["question"]):
            # A service may call Frida, which cannot be done from Frida's own thread.
            self._replies.put(lambda: self._post(payload["id"], service(*payload["args"])))
        else:
            answer: Any = self._answers[payload["question"]]
            try:
                self._post(payload["id"], answer(*payload["args"]))
            except Exception as error:  # Frida would swallow it, and leave the main thread waiting.
                self._replies.put(error)
