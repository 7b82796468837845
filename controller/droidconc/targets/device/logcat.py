"""Reads from the system's log why a process ended, where the agent could not say."""

import re
from collections.abc import Callable

from droidconc.model.crash import Crash, parse_crash
from droidconc.targets.device.phone import Phone

_LINE = re.compile(r"^[A-Z]/(.*?) *\( *(\d+)\): ?(.*)$", re.MULTILINE)
_OWN_FRAME = re.compile(
    r"^ +#\d+ pc \w+ +/data/app/\S*/(\S+)(?: \(offset \w+\))?(?: \((?!BuildId)(.+?)(?:\+\d+)?\))?", re.MULTILINE
)


def recent_log(phone: Phone) -> str:
    """The crash buffer is read apart, so that a talkative app cannot crowd a crash out."""
    buffers = (["-b", "main", "-b", "system", "-t", "1000"], ["-b", "crash", "-t", "500"])
    return "\n".join(phone.run(["logcat", "-d", "-v", "brief", *each]).output for each in buffers)


def messages(log: str, *, tag: str | None = None, pid: int | None = None) -> str:
    lines = _LINE.findall(log)
    return "".join(f"{text}\n" for by, of, text in lines if tag in (None, by) and pid in (None, int(of)))


def cause_of_death(log: str, pid: int, is_own: Callable[[str], bool]) -> Crash | None:
    def find(pattern: str, tag: str | None, by: int | None) -> re.Match[str] | None:
        return re.search(f"^{pattern}", messages(log, tag=tag, pid=by), re.MULTILINE)

    if java := find(r"FATAL EXCEPTION: (.*)\nProcess: .*\n((?s:.*))", "AndroidRuntime", pid):
        return parse_crash("crash", java[1], java[2], is_own)
    if fatal := find(r"Fatal signal \d+ \((\w+)\).*? in tid (\d+) \((.*?)\).*", "libc", pid):
        # Another process, crash_dump, writes the tombstone.
        stack = (find(rf"pid: {pid}, (?s:.*?)(?=^\*\*\* |\Z)", "DEBUG", None) or fatal)[0]
        frame = _OWN_FRAME.search(stack)
        thread = "main" if int(fatal[2]) == pid else fatal[3]
        return Crash("crash", fatal[1], (frame[2] or frame[1]) if frame else "", stack, thread)
    if anr := find(rf"ANR in .*\nPID: {pid}\n.*", "ActivityManager", None):
        return Crash("hang", "hang", "", anr[0])
    if leaving := find(rf"(System\.exit called|Sending signal\. PID: {pid} ).*", None, pid):
        return Crash("exit", "exit", "", leaving[0])
    return None
