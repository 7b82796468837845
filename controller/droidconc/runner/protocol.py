from typing import Literal, Protocol

from droidconc.model.event import Event
from droidconc.model.step import Step

# off: the app runs natively. inputs: what depends on an event is symbolic. state: so is every location that is read.
Mode = Literal["off", "inputs", "state"]


class Runner(Protocol):
    """All that the search algorithms know of an app."""

    def restart(self, mode: Mode = "inputs") -> Step:
        """Starts the app afresh, and gives what its launch did."""

    def fire(self, event: Event) -> Step: ...

    def forget(self) -> None:
        """Says that the last event changed nothing, and that the next takes its place in the sequence."""
