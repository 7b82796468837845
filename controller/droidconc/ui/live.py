"""Shows work as it goes: a live display on a terminal, and plain lines elsewhere. Both go to stderr."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.live import Live

from droidconc.text import printable

_LINE_EVERY_SECONDS = 5


@contextmanager
def show_live(display: Callable[[], RenderableType], line: Callable[[], str]) -> Iterator[None]:
    console = Console(stderr=True)
    if console.is_terminal:
        with Live(get_renderable=display, console=console, transient=True, refresh_per_second=4):
            yield
        return
    done = threading.Event()

    def print_lines() -> None:
        while not done.wait(_LINE_EVERY_SECONDS):
            console.out(printable(line()), highlight=False)

    printer = threading.Thread(target=print_lines, daemon=True)
    printer.start()
    try:
        yield
    finally:
        done.set()
        printer.join()
