"""Tells the failures that come from where the app runs from the app's own crashes."""

from droidconc.model.crash import Crash

_CAUSES = {
    "killed": "the process was killed",
    "java.lang.UnsatisfiedLinkError": "no native library",
    "java.net.UnknownHostException": "no network",
    "java.net.ConnectException": "no network",
}


def environment_cause(crash: Crash) -> str | None:
    """What the environment lacks, if that is why the run ended."""
    if "droidconc's agent failed" in crash.stack:
        return "a fault in the agent"
    return _CAUSES.get(crash.exception)
