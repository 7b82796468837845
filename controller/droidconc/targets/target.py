from typing import Protocol

from frida import Session


class Target(Protocol):
    """Where the app runs."""

    spawned: bool  # False if `attach` found the app running, which only a passive target accepts.
    unseen: frozenset[str]  # What may run in that process without entering a hook.

    def attach(self) -> Session:
        """Attaches to a process in which none of the app's code has run yet, stopping any earlier one."""

    def log(self) -> str:
        """What the process has printed lately, to explain why it failed."""

    def close(self) -> None: ...
