"""How an app's run ended badly."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

_FRAME = re.compile(r"^\s+at (?:[^\s(]*/)?([^\s(/]+)\.([^\s.(]+)\([^:)\n]*(?::(\d{1,9}))?", re.MULTILINE)
_CAUSE = re.compile(r"^Caused by: ", re.MULTILINE)
_OPENING = re.compile(r"[A-Za-z ]*")  # Of a message. Data seldom comes before a digit or a mark.
_MINIFIED = re.compile(r"\((?:SourceFile|r8-map-id-\w+)[:)]")  # What R8 calls every file.
_OVERFLOW = "java.lang.StackOverflowError"

Identity = tuple[str, str, int | str]


@dataclass(frozen=True)
class Crash:
    kind: str  # crash, hang, exit, memory, or killed where the whole process went.
    exception: str  # The class of the root cause.
    frame: str  # The innermost method of the app, as pkg.Class.method.
    stack: str
    thread: str = "main"
    line: int = 0  # The one in the frame that threw.
    minified: str = ""  # The title in the build's own names, if a mapping has given it the source's.
    site: str = field(default="", compare=False)  # Where shadowed code threw it, which the stack does not show.
    is_sandboxed: bool = field(default=False, compare=False)

    @property
    def is_failure(self) -> bool:
        """An app that calls `System.exit` means to."""
        return self.kind != "exit"

    @property
    def is_exact(self) -> bool:
        """Whether one line is to blame. Time, stack and heap run out at any point."""
        return self.kind == "crash" and self.exception != _OVERFLOW

    @property
    def message(self) -> str:
        """The first line of the root cause's."""
        return _CAUSE.split(self.stack)[-1].partition("\n")[0].partition(": ")[2]

    @property
    def identity(self) -> Identity:
        """What makes two crashes the same. R8 merges methods, and may strip their lines or let them coincide."""
        if not self.is_exact or (self.line and not _MINIFIED.search(self.stack)):
            return self.exception, self.frame, self.line
        return self.exception, self.frame, " ".join([str(self.line), *_OPENING.findall(self.message)[0].split()[:3]])

    @property
    def title(self) -> str:
        return f"{self.exception} in {self.frame or 'the app'}"

    def matches(self, recorded: Crash) -> bool:
        """The record may be of an earlier build, with other lines. Another tool's log records only the exception."""
        if not recorded.frame:
            return self.exception == recorded.exception
        return bool({self.title, self.minified} & {recorded.title, recorded.minified} - {""})


def parse_crash(kind: str, thread: str, stack: str, is_own: Callable[[str], bool]) -> Crash:
    """Reads a Java stack trace. `is_own` tells the app's classes by their dotted names."""
    causes = _CAUSE.split(stack)[::-1]
    frames = [frame for cause in causes for frame in _FRAME.findall(cause)]
    frames = [frame for frame in frames if is_own(frame[0])] or frames or [("", "", "")]
    exception = re.split(r"[:\s]", causes[0], maxsplit=1)[0] if kind in ("crash", "memory") else kind
    owner, name, line = frames[0]
    if exception == _OVERFLOW:  # Any method of the recursion may be innermost.
        counts = Counter(frame[:2] for frame in frames)
        owner, name = min(frame for frame, count in counts.items() if 2 * count > max(counts.values()))
    crash = Crash(kind, exception, f"{owner}.{name}" if owner else "", stack, thread)
    return replace(crash, line=int(line)) if line and crash.is_exact else crash
