"""How an app's run ended badly."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

_FRAME = re.compile(r"^\s+at (?:[^\s(]*/)?([^\s(/]+)\.([^\s.(]+)\(", re.MULTILINE)


@dataclass(frozen=True)
class Crash:
    kind: str  # crash, hang, exit, memory, or killed where the whole process went.
    exception: str  # The class of the root cause.
    frame: str  # The innermost method of the app, as pkg.Class.method.
    stack: str
    thread: str = "main"
    site: str = field(default="", compare=False)  # Where shadowed code threw it, which the stack does not show.

    @property
    def is_failure(self) -> bool:
        """An app that calls `System.exit` means to."""
        return self.kind != "exit"

    @property
    def identity(self) -> tuple[str, str]:
        """What makes two crashes the same."""
        return self.exception, self.frame

    def matches(self, recorded: "Crash") -> bool:
        """Another tool's log records only the exception."""
        return self.exception == recorded.exception and recorded.frame in ("", self.frame)


def parse_crash(kind: str, thread: str, stack: str, is_own: Callable[[str], bool]) -> Crash:
    """Reads a Java stack trace. `is_own` tells the app's classes by their dotted names."""
    causes = re.split(r"^Caused by: ", stack, flags=re.MULTILINE)[::-1]
    frames = [frame for cause in causes for frame in _FRAME.findall(cause)]
    frame = next((frame for frame in frames if is_own(frame[0])), frames[0] if frames else ())
    exception = re.split(r"[:\s]", causes[0], maxsplit=1)[0] if kind in ("crash", "memory") else kind
    return Crash(kind, exception, ".".join(frame), stack, thread)
