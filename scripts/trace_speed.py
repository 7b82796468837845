"""Measures what `droidconc trace` costs the app, and whether it keeps up: `python -m scripts.trace_speed [SECONDS]`.

Run it in a terminal. The sandbox cannot be tapped 1,000 times a second, so the messages of a real run on the demo app
are fed in again at that rate, through all of the controller and onto the screen.
"""

import json
import os
import random
import sys
import threading
import time
from itertools import cycle
from pathlib import Path

from droidconc.model.event import Event
from droidconc.runner.app import AppRunner, open_app
from droidconc.trace.session import Session
from droidconc.trace.watched import WatchedApp
from droidconc.ui.entries import Describer
from droidconc.ui.tui.state import State
from droidconc.ui.tui.terminal import show
from scripts.build import products

RATE = 1000
TAPS = 1000
_SAMPLES = 6
_MAX_UNREAD = 1000  # As in the agent.


def tap_about(app: AppRunner) -> float:
    """Taps all over the seat map, and gives the milliseconds that the app took for each tap."""
    chance = random.Random(0)
    taps = [Event.of("tap", x=chance.randrange(60, 300), y=chance.randrange(230, 420)) for _ in range(TAPS)]
    started = time.perf_counter()
    for first in range(0, TAPS, 100):
        app.watch(taps[first : first + 100], now=True)
    return (time.perf_counter() - started) * 1000 / TAPS


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def feed(app: AppRunner, state: State, steps: list[list[str]], seconds: float, lines: list[str]) -> None:
    session, messages, sent = state.session, cycle(steps), 0
    session.wait()
    first, started, cpu = session.journal.count, time.monotonic(), time.process_time()
    for sample in range(1, _SAMPLES + 1):
        while (elapsed := time.monotonic() - started) < seconds * sample / _SAMPLES:
            done = session.journal.count - first
            for _ in range(min(int(elapsed * RATE), done + _MAX_UNREAD) - sent):
                app.pushed.extend(map(json.loads, next(messages)))
                sent += 1
            time.sleep(0.01)
        lines.append(f"{elapsed:3.0f} s: {done:7,} Steps, {elapsed * RATE - done:,.0f} behind, {megabytes():.1f} MiB")
    lines.append(
        f"The controller and the view took {(time.process_time() - cpu) * 1000 / sent:.2f} ms of CPU for each."
    )
    state.wants_to_quit = True


def main(seconds: float = 60) -> None:
    with open_app(products.build("demo")) as app:
        app.restart("off")
        untraced = min(tap_about(app) for _ in range(2))
        app.restart("state")
        tap_about(app)  # The first round compiles.
        app.pushed.clear()
        traced = tap_about(app)
        steps: list[list[str]] = [[]]
        for message in app.pushed:
            steps[-1].append(json.dumps(message))
            if "report" in message:
                steps.append([])
        app.pushed.clear()
        lines = [f"A tap and its redrawing take the app {untraced:.2f} ms alone, and {traced:.2f} ms while traced."]
        session = Session(WatchedApp(app))
        state = State(session, Describer(app.apk.manifest.package, app.scope.program, len(app.scope.branches)))
        session.start()
        threading.Thread(target=feed, args=(app, state, steps[:-1], seconds, lines), daemon=True).start()
        show(state)
        session.stop()
    print(*lines, sep="\n")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:2]))
