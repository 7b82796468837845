"""Gives a crash the names and lines of the app's source."""

from dataclasses import replace

from droidconc.dex.manifest import Manifest
from droidconc.dex.mapping import Mapping
from droidconc.dex.ownership import own_packages
from droidconc.model.crash import Crash


def retraced(crash: Crash, mapping: Mapping, manifest: Manifest) -> Crash:
    if not mapping or not crash.frame:
        return crash
    owner, _, name = crash.frame.rpartition(".")
    origins = mapping.frames(owner, name, crash.line)
    own = [each for each in origins if each.owner.startswith(own_packages(manifest))]
    origin = next(iter(own or origins), None)
    return replace(
        crash,
        exception=mapping.original(crash.exception),
        frame=origin.dotted if origin else mapping.readable(crash.frame),
        line=origin.source_line(crash.line) if origin and crash.line in origin.lines else crash.line,
        stack=mapping.retrace(crash.stack),
        minified=crash.title,
    )
