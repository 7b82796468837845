"""The formats of `export`. None of them needs Frida, root or droidconc to run."""

import shlex
from collections.abc import Callable
from importlib.resources import files
from string import Template

from droidconc.errors import InputError
from droidconc.interchange import monkey_out, shell_out
from droidconc.interchange.words import in_words, quoted
from droidconc.model.event import Event
from droidconc.results.trace import Trace
from droidconc.runner.system import Command
from droidconc.steering.secrets import names_in

_SANDBOX_SCREEN, _SANDBOX_DENSITY = (360, 640), 160
_ROTATION = ("user_rotation", "accelerometer_rotation")
_DATA = {True: "It erases the app's data.", False: "The app keeps its data; `export --fresh` erases it first."}
_ASK = """by_hand() { printf '%s Then press Enter.\\n' "$1"; read -r _; }"""


def monkey_script(trace: Trace, fresh: bool = False) -> str:
    header = shell_out.header(trace)
    body = [*monkey_out.opening(trace), *_for_each(trace, lambda _, event: monkey_out.lines(event, trace))]
    # Monkey stops at a crash, so it could not undo the preparations.
    usage = [f"# First: adb shell {' '.join(command)}" for command in _preparations(trace, fresh)]
    usage.append("# Then: adb push FILE /data/local/tmp/trace && adb shell monkey -f /data/local/tmp/trace 1")
    usage += [f"# Afterwards: adb shell wm {name} reset" for _, name, _ in _preparations(trace, fresh)[1:]]
    return _text("type= raw events", f"count= {len(body)}", "speed= 1.0", "start data >>", header, *usage, *body)


def adb_script(trace: Trace, fresh: bool = False) -> str:
    def spelt(command: Command) -> str:
        if command[0] in ("sleep", "by_hand", "emu"):
            return shlex.join(("adb", *command) if command[0] == "emu" else command)
        return f"adb shell {shlex.quote(shlex.join(command))}"  # Quoted for this shell and for the device's.

    def step(number: int, event: Event) -> list[str]:
        return ["", f"# {number}. {in_words(event)}", *map(spelt, shell_out.commands(event, trace))]

    return _text(
        "#!/bin/sh",
        shell_out.header(trace),
        f"# {_DATA[fresh]} ANDROID_SERIAL chooses the device.",
        "set -eu",
        *[_ASK] * any(event.kind in shell_out.BY_HAND for event in trace.events),
        f"undo=$(adb shell {shlex.quote(_saving(trace))})",
        """trap 'adb shell "$undo"' EXIT""",
        "trap 'exit 130' INT TERM",
        *map(spelt, [*_preparations(trace, fresh), *shell_out.opening(trace)]),
        *_for_each(trace, step),
    )


def pytest_test(trace: Trace, fresh: bool = False) -> str:
    def listed(commands: list[Command]) -> list[str]:
        return [f"    {shlex.join(command)!r}," for command in commands]

    def step(number: int, event: Event) -> list[str]:
        return [f"    # {number}. {in_words(event)}", *listed(shell_out.commands(event, trace))]

    return Template(files(__package__).joinpath("test.py.template").read_text()).substitute(
        header=shell_out.header(trace),
        package=repr(trace.package),
        commands="\n".join(
            [*listed([*_preparations(trace, fresh), *shell_out.opening(trace)]), *_for_each(trace, step)]
        ),
        saving=repr(_saving(trace)),
        data=_DATA[fresh],
    )


def steps(trace: Trace, _fresh: bool = False) -> str:
    screen = " on a {}x{} screen".format(*trace.screen) if trace.screen else ""
    first = f"1. Open {quoted(trace.package) if trace.package else 'the app'}, newly installed{screen}."
    lines = [first, *_for_each(trace, lambda number, event: [f"{number + 1}. {in_words(event)}"])]
    if crash := trace.crash:
        place = f" in {quoted(crash.frame)}" if crash.frame else ""
        lines += [
            "",
            f"The app {'hangs' if crash.kind == 'hang' else f'crashes with {quoted(crash.exception)}'}{place}.",
        ]
    return _text(*lines)


FORMATS: dict[str, Callable[..., str]] = {
    "monkey": monkey_script,
    "adb": adb_script,
    "pytest": pytest_test,
    "steps": steps,
}


def caveats(trace: Trace) -> list[str]:
    """What a stock device will not do as droidconc does."""
    found = [f"it was made under the rules of {trace.config}, whose set-up the script lacks"] * bool(trace.config)
    for number, event in enumerate(trace.events, 1):
        if names_in(event):
            found.append(f"event {number}: the script has a secret's name, and not its value")
        elif event.kind == "text" and not event.text("text").isascii():
            found.append(f"event {number}: Android's `input text` types only ASCII")
        elif event.kind in shell_out.BY_HAND:
            found.append(f"event {number}: no command works a slider, a picker or two fingers, so that is left to you")
        elif event.kind == "broadcast" and event.text("action").startswith("android."):
            found.append(f"event {number}: only an emulator or root can send most of the system's broadcasts")
    return found


def _preparations(trace: Trace, fresh: bool) -> list[Command]:
    """A new life of the app, laid out as it was when the trace was made."""
    commands: list[Command] = [("pm", "clear", trace.package) if fresh else ("am", "force-stop", trace.package)]
    if trace.screen:
        commands.append(("wm", "size", "{}x{}".format(*trace.screen)))
    if trace.screen == _SANDBOX_SCREEN:
        commands.append(("wm", "density", str(_SANDBOX_DENSITY)))
    return commands


def _saving(trace: Trace) -> str:
    """A line for the device's shell. It prints another, which puts back the settings that the trace changes."""
    undo = [
        f"wm {name} $(wm {name} | sed -n s/^Override.*:.//p | grep . || echo reset);"
        for _, name, _ in _preparations(trace, False)[1:]
    ]
    if any(event.kind == "rotate" for event in trace.events):
        undo += [f"settings put system {name} $(settings get system {name});" for name in _ROTATION]
    return f'echo "{" ".join(undo)} #"'  # The comment takes an old adb's carriage return.


def _for_each(trace: Trace, spell: Callable[[int, Event], list[str]]) -> list[str]:
    lines = []
    for number, event in enumerate(trace.events, 1):
        try:
            lines += spell(number, event)
        except ValueError as error:
            raise InputError(f"event {number} ({event.kind}) cannot be exported in this format: {error}") from error
    return lines


def _text(*lines: str) -> str:
    return "\n".join(lines) + "\n"
