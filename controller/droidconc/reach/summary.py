"""A path summary: the paper's (pc, σ, τ), together with the transition of the UI model on which it was seen."""  # noqa: RUF002

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from droidconc.explore.choices import Choice
from droidconc.model.event import Event
from droidconc.model.expr import TRUE, Expr, Value, compare, conjunction, conjuncts, negate
from droidconc.model.step import OTHER_ARM, Decision
from droidconc.reach.terms import is_location, rewrite

ENDED = ""  # The state after a crash, or once the app has been left.
_FLIPS_PER_SITE = 3  # Later rounds of a loop seldom lead anywhere new.

Arms = Mapping[str, Sequence[str]]  # The arms of each branch instruction, by site.
Stack = tuple[str, ...]  # States, the nearest first. In a requirement, "" stands for any.


class Turn(NamedTuple):
    """What a transition does to the back stack."""

    opens: bool = False  # Whether its source stays, behind its destination.
    closes: int = 0  # How many screens go.
    reveals: str = ""  # The state in which the screen that it returns to had been left.

    def forward(self, source: str, behind: Stack) -> Stack:
        return (source, *behind) if self.opens else behind[self.closes :]

    def backward(self, source: str, required: Stack) -> Stack | None:
        """What has to lie behind the source, for `required` to lie behind the destination. None if nothing will do."""
        if self.opens:
            return required[1:] if fits(required[:1], (source,)) else None
        return (*[""] * (self.closes - 1), self.reveals, *required) if self.closes else required


def fits(required: Stack, behind: Stack) -> bool:
    return all(wanted in ("", state) for wanted, state in zip(required, behind, strict=False))


class Witness(NamedTuple):
    """Events that were really run, and what they left in the locations that they touched."""

    store: Mapping[str, Expr]
    events: tuple[Event, ...] = ()
    actions: tuple[str, ...] = ()
    behind: Stack = ()  # The screens behind the one in which they end.


class Present(NamedTuple):
    """The life that the app is in."""

    state: str
    witness: Witness


class Flip(NamedTuple):
    """A way off a known path: its first decisions, and then another arm."""

    branch: str
    depth: int
    condition: Expr


@dataclass(eq=False)
class Summary:
    source: str
    action: str
    destination: str
    choice: Choice  # With the parameters that it was run with.
    decisions: tuple[Decision, ...]
    effects: Mapping[str, Expr]  # By location, over the entry state and the parameters.
    creates: frozenset[str]  # The objects whose other locations it leaves at their initial values.
    trail: frozenset[str]  # The branches, marks and entry methods that ran.
    values: Mapping[Expr, Value]  # Some that satisfy its decisions.
    unmodelled: frozenset[str] = frozenset()
    witness: Witness | None = None  # The shortest way to it. None if it has run only from an assumed state.
    turn: Turn = field(default_factory=Turn)
    runs: int = 1
    failures: int = field(default=0, compare=False)  # How often it was expected, and the app went to another screen.

    @property
    def identity(self) -> tuple[object, ...]:
        computed = frozenset(each for each in self.effects.items() if each[1].variables)
        return self.source, self.action, self.destination, self.turn, self.decisions, self.trail, computed

    @property
    def is_doubtful(self) -> bool:
        return self.failures > self.runs

    @cached_property
    def conditions(self) -> tuple[Expr, ...]:
        return self.conditions_to(len(self.decisions))

    @cached_property
    def variables(self) -> frozenset[Expr]:
        """Those that make a difference."""
        exprs = (*self.effects.values(), *(decision.condition for decision in self.decisions))
        return frozenset[Expr]().union(*(expr.variables for expr in exprs))

    @cached_property
    def parameters(self) -> frozenset[Expr]:
        return frozenset(each for each in self.variables if not is_location(each))

    def leads_to(self, behind: Stack) -> str:
        """A path that returns to a screen as it was left does so whichever that is. ENDED where it is not known."""
        revealed = behind[self.turn.closes - 1 : self.turn.closes] if self.turn.reveals else ()
        if not revealed or revealed[0] == self.turn.reveals:
            return self.destination
        return revealed[0] if self.destination == self.turn.reveals else ENDED

    def conditions_to(self, depth: int) -> tuple[Expr, ...]:
        known: dict[Expr, Expr] = {}
        parts = (part for each in self.decisions[:depth] for part in conjuncts(rewrite(each.condition, known)))
        return tuple(part for part in dict.fromkeys(parts) if part is not TRUE)

    def flips(self, arms: Arms) -> Iterator[Flip]:
        visits: dict[str, int] = {}
        for depth, (site, arm, condition) in enumerate(self.decisions):
            visits[site] = visits.get(site, 0) + 1
            if visits[site] > _FLIPS_PER_SITE:
                continue
            if arm in OTHER_ARM or site not in arms:
                yield Flip(arm_id(site, OTHER_ARM.get(arm, "other")), depth, negate(condition))
                continue
            switched = (condition.args[0] if arm == "default" else condition).args[0]
            keys = [key for key in arms[site] if key != "default"]
            others = {key: compare("eq", switched, int(key)) for key in keys}
            others["default"] = conjunction(map(negate, list(others.values())))
            yield from (Flip(arm_id(site, key), depth, others[key]) for key in others if key != arm)


def arm_id(site: str, arm: str) -> str:
    """A branch id. The checks that one instruction makes, such as for a zero divisor, share `fails` and `ok`."""
    return f"{site.partition('!')[0]}:{arm}"
