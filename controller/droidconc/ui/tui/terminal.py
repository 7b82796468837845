"""Puts the view on the terminal's alternate screen, and reads keys until the person leaves."""

import time
from collections.abc import Iterator

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.keys import Keys
from rich.console import Console

from droidconc.ui.tui.state import State
from droidconc.ui.tui.view import draw

_KEY_SECONDS = 0.02
_FRAME_SECONDS = 0.1  # Between frames that only new events call for.
_NAMES = {
    Keys.Enter: "enter",
    Keys.ControlJ: "enter",
    Keys.Tab: "tab",
    Keys.BackTab: "tab",
    Keys.Backspace: "backspace",
}


def show(state: State) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    keyboard = create_input(always_prefer_tty=True)
    session = state.session
    drawn: object = None
    due = 0.0
    with keyboard.raw_mode(), console.screen() as screen:
        while session.is_running and not state.wants_to_quit and not keyboard.closed:
            for key in _keys(keyboard):
                if key == Keys.ControlC:
                    return
                state.press(key)
                drawn, due = None, 0.0
            now = (console.size, session.journal.count, session.activity, session.notice)
            if now != drawn and time.monotonic() >= due:
                state.refresh()
                screen.update(draw(state, *now[0]))
                drawn, due = now, time.monotonic() + _FRAME_SECONDS
            time.sleep(_KEY_SECONDS)


def _keys(keyboard: Input) -> Iterator[str]:
    # A lone Esc is known to start no sequence only once nothing has followed it.
    for press in keyboard.read_keys() or keyboard.flush_keys():
        yield _NAMES.get(press.key, press.key.value) if isinstance(press.key, Keys) else press.key
