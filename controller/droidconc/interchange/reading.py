"""Reads a trace of any format, which it tells by the content, and fits it to the app that will replay it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from droidconc.dex.manifest import Manifest
from droidconc.errors import InputError
from droidconc.interchange import droidbot, monkey_in, shell_in
from droidconc.interchange.files import lines_of, read_text
from droidconc.interchange.recording import Point, Recording, Skipped
from droidconc.model.event import Event
from droidconc.model.screen import Rect
from droidconc.results.trace import Trace, load_trace

_ADB = ("adb ", "adb.exe ")
_SCRIPT_COMMAND = re.compile(r"(capture)?(Tap|Drag|UserWait|LaunchActivity|Dispatch[A-Z]\w{2,9})\s{0,9}\(")
_PLACES_SHOWN = 8
_KINDS_SHOWN = 20


@dataclass(frozen=True)
class Imported:
    trace: Trace
    skipped: Sequence[Skipped] = ()
    notes: Sequence[str] = ()

    def warnings(self) -> list[str]:
        """A line for each kind of command that was left out, since a long log has thousands of one kind."""
        places: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for place, command, reason in self.skipped:
            places[command, reason].append(place)
        lines = list(self.notes)
        for (command, reason), found in list(places.items())[:_KINDS_SHOWN]:
            more = f" and {len(found) - _PLACES_SHOWN:,} more" if len(found) > _PLACES_SHOWN else ""
            lines.append(f"{', '.join(found[:_PLACES_SHOWN])}{more}: {command} is not replayed: {reason}")
        if rest := [place for found in list(places.values())[_KINDS_SHOWN:] for place in found]:
            lines.append(f"{rest[0]} and {len(rest) - 1:,} more: other commands are not replayed")
        return lines


def read_trace(path: Path, screen: Point | None = None) -> Imported:
    """`screen` is the size of the one that it was made on, if the user knows better than the file."""
    imported = _read(path)
    return replace(imported, trace=replace(imported.trace, screen=screen or imported.trace.screen))


def _read(path: Path) -> Imported:
    recording = Recording()
    if path.is_dir():
        if not (files := droidbot.event_files(path)):
            raise InputError(f"{path} is a folder with no DroidBot events; give a trace's file")
        droidbot.read_events(files, recording)
    elif (text := read_text(path)).lstrip().startswith("{"):
        return Imported(load_trace(path))
    else:
        _read_lines(lines_of(text), recording, path)
    imported = Imported(recording.finish(), recording.skipped, recording.notes)
    if not (imported.trace.events or recording.has_launched):
        why = f"; {imported.warnings()[-1]}" if recording.skipped else ""
        raise InputError(f"{path} has no events that can be replayed{why}")
    return imported


def _read_lines(lines: Sequence[str], recording: Recording, path: Path) -> None:
    if "COMMANDS = [" in lines:
        shell_in.read_pytest(lines, recording)
    elif any(line == monkey_in.SCRIPT_START or _SCRIPT_COMMAND.match(line) for line in lines):
        monkey_in.read_script(lines, recording)
    elif any(monkey_in.LOG_LINE.search(line) for line in lines if not line.startswith((*_ADB, "#", "echo "))):
        monkey_in.read_log(lines, recording)
    elif any(line.startswith(_ADB) for line in lines):
        shell_in.read_adb_script(lines, recording)
    else:
        raise InputError(
            f"{path} is not a trace: not droidconc's, a Monkey script, a Monkey -v -v log or an adb script"
        )


def check_app(trace: Trace, manifest: Manifest, subject: object) -> None:
    if trace.package not in ("", manifest.package):
        raise InputError(f"{subject} is a trace of {trace.package}, not of {manifest.package}")


def fitted(imported: Imported, manifest: Manifest, screen: Point) -> Imported:
    """For this app, on a screen of this size."""
    trace, notes = imported.trace, list(imported.notes)
    check_app(trace, manifest, "this")
    events = trace.events
    if trace.screen and min(screen) and sorted(trace.screen) != sorted(screen):
        events = tuple(_scaled(event, trace.screen, screen) for event in events)
    elif not trace.screen and any(_reach(event) > max(screen) for event in events):
        notes.append("it touches outside this {}x{} screen; give its own screen's size with --screen".format(*screen))
    launchers = [each.name for each in manifest.components if each.is_launcher]
    if trace.activity and trace.activity not in launchers:
        events = (Event.of("start", activity=trace.activity, action="", data="", type=""), *events)
    trace = replace(
        trace, package=manifest.package, events=events, activity=launchers[0], screen=screen if min(screen) else None
    )
    return replace(imported, trace=trace, notes=notes)


def _reach(event: Event) -> int:
    return max((int(value) for name, value in event.parameters if name in ("x", "y")), default=0)


def _scaled(event: Event, old: Point, new: Point) -> Event:
    def scale(value: int, axis: int) -> int:
        return value * new[axis] // old[axis]

    axes = {"x": 0, "to_x": 0, "y": 1, "to_y": 1}
    moved = {name: scale(int(value), axes[name]) for name, value in event.parameters if name in axes}
    widget = event.widget
    if widget is not None:
        widget = widget._replace(bounds=Rect(*(scale(edge, side % 2) for side, edge in enumerate(widget.bounds))))
    return replace(event.with_parameters(moved), widget=widget)
