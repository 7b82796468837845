"""What shadowing adds to an event, and how soon after the command the first event comes."""

import itertools
import time
from collections import Counter
from pathlib import Path
from random import Random

from droidconc.explore.choices import choices_among
from droidconc.model.event import Event
from droidconc.runner.app import AppRunner, open_app
from droidconc.runner.budget import RESTART_COST
from droidconc.runner.protocol import Mode
from scripts.bench.common import SCOPE, apks_in, droidconc, parser_for, print_head, print_row

_MODES: tuple[Mode, ...] = ("off", "inputs", "state")
_SEQUENCES, _LENGTH, _ROUNDS = 12, 10, 4


def main() -> None:
    print_head("App", "Native event", "Shadowed", "With symbolic state", "Restart", "A run of one event")
    for apk in apks_in(parser_for(__doc__).parse_args()):
        seconds = _time_events(apk)
        ratios = (f"{seconds[mode] / seconds['off']:.2f} times" for mode in _MODES[1:])
        first = min(droidconc("explore", apk, "-k", 1, "--events", RESTART_COST + 1)["wall"] for _ in range(3))
        times = (f"{1000 * seconds[name]:.1f} ms" for name in ("off", "restart"))
        print_row([apk.stem, next(times), *ratios, next(times), f"{first:.1f} s"])


def _time_events(apk: Path) -> dict[str, float]:
    """The mean over the same random taps in each mode. The modes take turns, after a round that warms them up."""
    with open_app(apk, scope=SCOPE) as app:
        chance = Random(0)
        sequences = [_random_taps(app, chance) for _ in range(_SEQUENCES)]
        rounds = [
            [(mode, *_time(app, mode, events)) for events in sequences for mode in _MODES] for _ in range(_ROUNDS)
        ]
    total: dict[str, float] = dict.fromkeys([*_MODES, "restart"], 0)
    counts: Counter[str] = Counter()
    for mode, restart, events in (row for rows in rounds[1:] for row in rows):
        for name, times in ((mode, events), ("restart", [restart] * (mode == "inputs"))):
            total[name] += sum(times)
            counts[name] += len(times)
    return {name: total[name] / counts[name] for name in total}


def _random_taps(app: AppRunner, chance: Random) -> list[Event]:
    choices = choices_among(["tap"], by_handlers=True)
    step = app.restart("off")
    events: list[Event] = []
    while not step.ends_run and len(events) < _LENGTH:
        events.append(chance.choice(choices(step)).event)
        step = app.fire(events[-1])
    return events


def _time(app: AppRunner, mode: Mode, events: list[Event]) -> tuple[float, list[float]]:
    moments = [time.perf_counter()]
    step = app.restart(mode)
    moments.append(time.perf_counter())
    for event in events:
        if step.ends_run:
            break
        step = app.fire(event)
        moments.append(time.perf_counter())
    restart, *rest = (after - before for before, after in itertools.pairwise(moments))
    return restart, rest


if __name__ == "__main__":
    main()
