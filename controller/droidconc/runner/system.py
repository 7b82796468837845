"""Spells a system event out as commands of a device's shell. The sandbox takes the same ones (`Shell.java`)."""

from urllib.parse import quote, urlencode

from droidconc.dex.manifest import Manifest
from droidconc.model.broadcasts import BROADCASTS, SMS
from droidconc.model.event import Event

Command = tuple[str, ...]

_OPTIONS = {"string": "--es", "int": "--ei", "long": "--el", "float": "--ef", "boolean": "--ez"}
LAUNCHER = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")


def commands(event: Event, manifest: Manifest) -> list[Command]:
    """Empty for an event that Android would refuse to another app. One that starts with `emu` is for `adb emu`."""
    if event.kind == "rotate":
        turns = str(event.number("degrees") // 90 % 4)
        return [
            ("settings", "put", "system", *each) for each in (("accelerometer_rotation", "0"), ("user_rotation", turns))
        ]
    if event.kind == "home":
        assert manifest.launcher is not None
        icon = f"{manifest.package}/{manifest.launcher.name}"
        return [("input", "keyevent", "KEYCODE_HOME"), ("am", "start", *LAUNCHER, "-n", icon)]
    if event.kind == "link":
        return [("am", "start", "-a", "android.intent.action.VIEW", "-d", _link(event), "-p", manifest.package)]
    if event.kind == "broadcast":
        return [_broadcast(event, manifest)]
    name = event.text("activity")
    if not any(each.name == name and each.is_open for each in manifest.components):
        return []
    return [("am", "start", *_intent(event), "-n", f"{manifest.package}/{name}")]


def _link(event: Event) -> str:
    uri = event.text("uri")
    for segment in event.extras("path").values():
        uri = f"{uri.removesuffix('/')}/{quote(str(segment), safe='', errors='replace')}"
    query = urlencode(event.extras("query"), quote_via=quote, errors="replace")
    return f"{uri}{'&' if '?' in uri else '?'}{query}" if query else uri


def _broadcast(event: Event, manifest: Manifest) -> Command:
    action = event.text("action")
    if action == SMS:
        message = event.extras("string")
        return ("emu", "sms", "send", str(message.get("sender", "")), str(message.get("body", "")))
    # Naming the package keeps it from the device's other apps, but also lifts Android's limits, so they are put back.
    words = ["am", "broadcast", *_intent(event), "-p", manifest.package]
    if system := BROADCASTS.get(action):
        words += ["--receiver-registered-only"] * (manifest.target_sdk > system.manifest_until)
        words += ["--receiver-permission", f"android.permission.{system.permission}"] * bool(system.permission)
    return tuple(words)


def _intent(event: Event) -> list[str]:
    given = dict(event.parameters)
    words = []
    for option, name in (("-a", "action"), ("-d", "data"), ("-t", "type")):
        if given.get(name):
            words += [option, str(given[name])]
    for kind, option in _OPTIONS.items():
        for key, value in event.extras(kind).items():
            words += [option, key, str(bool(value)).lower() if kind == "boolean" else str(value)]
    return words
