"""A real terminal to run a command in, by way of a tmux server of its own."""

import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

_PATIENCE_SECONDS = 180


class Terminal:
    def __init__(
        self, command: Sequence[object], width: int = 80, height: int = 24, env: Mapping[str, str] | None = None
    ) -> None:
        """When the command ends, the terminal says with what status, and whether its settings are as they were."""
        self._folder = tempfile.TemporaryDirectory()
        self._env = env
        script = (
            f"before=$(stty -g); {shlex.join(map(str, command))}; status=$?; "
            '[ "$(stty -g)" = "$before" ] && echo "ended with $status, restored" || echo "ended with $status"; read _'
        )
        settings = ["env", "-u", "NO_COLOR", "-u", "COLUMNS", "-u", "LINES", "TERM=xterm-256color", "LC_ALL=C.UTF-8"]
        self._tmux("new-session", "-d", "-x", str(width), "-y", str(height), *settings, "sh", "-c", script)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tmux("kill-server")
        self._folder.cleanup()

    def press(self, *keys: str) -> None:
        """By tmux's names, such as Enter or Up."""
        self._tmux("send-keys", *keys)

    def write(self, text: str) -> None:
        self._tmux("send-keys", "-l", text)

    def resize(self, width: int, height: int) -> None:
        self._tmux("resize-window", "-x", str(width), "-y", str(height))

    def screen(self, *, styled: bool = False) -> str:
        return self._tmux("capture-pane", "-p", *["-e", "-N"] * styled)

    def ask(self, variable: str) -> str:
        """One of tmux's own, such as pane_title."""
        return self._tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def wait_for(self, *texts: str, without: str | None = None) -> str:
        """The screen, once it shows all the texts and has been drawn to the end."""
        deadline, previous = time.monotonic() + _PATIENCE_SECONDS, ""
        while True:
            screen = self.screen()
            fits = all(text in screen for text in texts) and not (without and without in screen)
            if fits and screen == previous:
                return screen
            if time.monotonic() > deadline or (screen == previous and "ended with" in screen and "restored" in screen):
                raise TimeoutError(f"the terminal does not show {texts}:\n{screen}")
            previous = screen
            time.sleep(0.04)

    def _tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(Path(self._folder.name, "socket")), *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8", env=self._env).stdout
