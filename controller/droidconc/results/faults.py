"""Tells the failures that come from where the app runs from the app's own crashes."""

import re
from collections.abc import Iterable
from typing import Any

from droidconc.model.crash import Crash
from droidconc.results.result import Fault

LAUNCH = "the launch"
_MAX_BLOCKED = 20


def _thrown(*exceptions: str) -> str:
    """Anywhere in the chain. A failed initialiser leaves only its exception's name for later uses of the class."""
    return rf"^(?:Caused by: )?(?:java\.lang\.ExceptionInInitializerError: Exception )?(?:{'|'.join(exceptions)})\b"


def _from(*classes: str, exception: str = r"\S+") -> str:
    """The root cause was thrown in one of these, or in the core library right under it."""
    return rf"^(?:Caused by: )?{exception}.*\n(?:\tat java\..*\n)*\tat (?:{'|'.join(classes)})(?s:(?!.*^Caused by: ))"


_SLIPS = (
    r"java\.\w+\.(?:NullPointerException(?:$|: Could not find object)"
    r"|(?:ClassCast|UnsupportedOperation|ConcurrentModification)Exception)"
)
_PLATFORM = r"(?:java|javax|android|dalvik|libcore|sun|com.android|com.google.android.maps|org.apache.http)[./]"

# Causes, and the patterns of their stack traces. The first that fits counts.
_ANYWHERE = {
    "a fault in the agent": "droidconc's agent failed",
    "no network": _thrown(r"java\.net\.(?:UnknownHost|Connect|NoRouteToHost)Exception", r".*: Network is unreachable"),
}
_IN_THE_SANDBOX = {
    "no native library": _thrown(r"java\.lang\.UnsatisfiedLinkError"),
    "no code loaded at run time": _from(r"dalvik\.system\.\w*Dex") + r"| cannot be cast to dalvik\.system\.",
    "no Google Play services": _thrown(
        r"com\.google\.android\.gms\.[\w.$]*(?:NotAvailable|Repairable|Api|Loading)Exception",
        r".*(?:CameraUpdateFactory|IBitmapDescriptorFactory) is not initialized",
        r".*: API: \S+ is not available on this device",  # A minifier renames the exception.
    ),
    "no downloadable fonts": r"NotFoundException: Font resource ID \S+ could not be retrieved",
    "no camera": _from(r"android\.hardware\.(?:Camera|camera2)\b"),
    "no codec or sound effect": _from(
        r"android\.media\.(?:Media(?:Codec|Drm|Extractor|Muxer)|CamcorderProfile|audiofx)\b"
    ),
    "no web engine": _from(r"android\.webkit\.WebView(?:Factory)?\."),
    "no PDF engine": _from(r"android\.(?:graphics|print)\.pdf\."),
    # Room's bundled SQLite has more of them than the framework's, which stands in for it.
    "no SQLite extension": _from(r"droidconc\.android\.libraries\.Sql", exception=r".*: no such (?:module|function):"),
    "no RenderScript": _from(r"android\.renderscript\."),
    "no answer from a system service": _from(
        r"android\.[\w.]+(?:Manager|Adapter)\.", r"com\.android\.\S+ResultReceiver\.", exception="ANR: .* cannot happen"
    ),
    "no other programs": _thrown(r"java\.io\.IOException: Cannot run program"),
    "a fault in the translation": _thrown(
        r"java\.lang\.(?:Verify|ClassFormat|IllegalAccess|IncompatibleClassChange|Linkage|Internal)Error"
    ),
    "a part of Android is missing": _thrown(
        rf"java\.lang\.No(?:ClassDefFound|Such\w+)Error: .*?(?<![\w./]){_PLATFORM}",
        r"java\.lang\.reflect\.InaccessibleObjectException",  # Only the JDK has modules.
    ),
    "a fault in the sandbox": _from(r"droidconc\.", r"org\.robolectric\.", exception=_SLIPS),
}
# The sandbox ends a stack trace with this if it had just given the failing method an answer that no phone would.
_GAP = re.compile(r"^The sandbox has no (.+)\n\Z", re.MULTILINE)


def environment_cause(crash: Crash) -> str | None:
    """What the environment lacks, if that is why the run ended."""
    if crash.kind == "killed":
        return "the process was killed"
    # Shadowed methods have no frames, so the sandbox cannot tell them apart. The replay decides.
    if crash.is_sandboxed and not crash.site and (gap := _GAP.search(crash.stack)):
        return f"no {gap[1]}"
    causes = _ANYWHERE | _IN_THE_SANDBOX if crash.is_sandboxed else _ANYWHERE
    return next((cause for cause, pattern in causes.items() if re.search(pattern, crash.stack, re.MULTILINE)), None)


class Faults:
    """A run's environment faults, each with what it kept from running."""

    def __init__(self) -> None:
        self._found: dict[str, dict[str, Any]] = {}

    def restore(self, earlier: Iterable[Fault]) -> None:
        self._found = {each.cause: vars(each) | {"blocked": list(each.blocked)} for each in earlier}

    def note(self, crash: Crash | None, *, at_launch: bool, again: bool = False) -> bool:
        """Whether the crash is such a fault. `again` is for the replay of a run that has been noted."""
        if crash is None or (cause := environment_cause(crash)) is None:
            return False
        fault = self._found.setdefault(cause, {"cause": cause, "count": 0, "blocked": [], "stack": crash.stack})
        place = LAUNCH if at_launch else crash.frame
        is_new = place and place not in fault["blocked"] and len(fault["blocked"]) < _MAX_BLOCKED
        fault["blocked"] += [place] * bool(is_new)
        fault["count"] += not again or not fault["count"]
        return True

    def summary(self) -> list[dict[str, Any]]:
        return sorted(self._found.values(), key=lambda fault: -fault["count"])
