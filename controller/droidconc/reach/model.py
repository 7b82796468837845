"""What has been learnt of an app: its UI model, whose transitions are labelled with path summaries."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from droidconc.model.expr import Expr, Value, compare, const
from droidconc.reach.names import owner_of
from droidconc.reach.summary import ENDED, Stack, Summary, arm_id
from droidconc.reach.terms import as_sort, default_of, is_location

Edge = tuple[str, str]  # A state, and an action there.

_LARGE = 100_000_000
_VARIANTS = 3  # Of one path, where it leaves other constants for a cause that its decisions do not show.


@dataclass
class Model:
    start: str = ENDED
    launch: frozenset[str] = frozenset()  # The trail of the launch.
    launched: Mapping[str, Expr] = field(default_factory=dict)  # The store that it leaves.
    initial: dict[str, Expr] = field(default_factory=dict)  # What each location holds before anything writes it.
    actions: dict[str, list[str]] = field(default_factory=dict)  # By state.
    attempted: set[str] = field(default_factory=set)  # The summariser's finished tasks.
    summaries: list[Summary] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.handlers: dict[Edge, list[Summary]] = {}
        self.leaving: dict[str, list[Summary]] = defaultdict(list)
        self.arriving: dict[str, dict[Edge, list[Summary]]] = defaultdict(dict)
        self.passing: dict[str, list[Summary]] = defaultdict(list)  # By branch, mark and entry method.
        self._constants: dict[str, set[Expr]] = defaultdict(set)  # What paths were seen to leave or find there.
        self._computed: set[str] = set()  # The locations to which some path writes anything but a constant.
        self._known: dict[tuple[object, ...], list[Summary]] = defaultdict(list)
        self.read: set[str] = set()  # The locations that some path depends on.

    def add(self, summary: Summary) -> Summary:
        """Gives the summary that stands for this path from now on."""
        variants = self._known[summary.identity]
        known = next((each for each in variants if self._agree(each, summary)), None)
        if known is None and len(variants) == _VARIANTS:
            return variants[0]
        for variable, value in summary.values.items() if summary.witness else ():
            self._constants[str(variable.value)].add(const(variable.sort, value))
        if known:
            known.runs += 1
            if summary.witness and not (known.witness and len(known.witness.events) <= len(summary.witness.events)):
                known.witness, known.values, known.choice = summary.witness, summary.values, summary.choice
            return known
        edge = summary.source, summary.action
        variants.append(summary)
        self.read.update(str(each.value) for each in summary.variables)
        self.summaries.append(summary)
        self.handlers.setdefault(edge, []).append(summary)
        self.leaving[summary.source].append(summary)
        self.arriving[summary.destination].setdefault(edge, []).append(summary)
        for place in summary.trail | {arm_id(site, arm) for site, arm, _ in summary.decisions}:
            self.passing[place].append(summary)
        for name, effect in summary.effects.items():
            if effect.variables:
                self._computed.add(name)
            else:
                self._constants[name].add(effect)
        return summary

    def _agree(self, one: Summary, other: Summary) -> bool:
        written = self.read & (one.effects.keys() | other.effects.keys())
        return all(one.effects.get(name) is other.effects.get(name) for name in written)

    def effect(self, summary: Summary, name: str) -> Expr | None:
        """What the path leaves in a location, or None if it does not touch it."""
        written = summary.effects.get(name)
        return self.initial.get(name) if written is None and owner_of(name) in summary.creates else written

    def content(self, variable: Expr, store: Mapping[str, Expr]) -> Expr | None:
        """None if the location holds something of another sort."""
        name = str(variable.value)
        return as_sort(store.get(name) or self.initial.get(name) or default_of(variable.sort), variable.sort)

    def range_of(self, variable: Expr) -> set[Value] | None:
        """All that the known paths can leave in a location, or None if they compute it."""
        name = str(variable.value)
        if name in self._computed or not is_location(variable):
            return None
        held = [self.content(variable, {}), self.content(variable, self.launched)]
        held += (as_sort(each, variable.sort) for each in self._constants[name])
        return {each.value for each in held if each}

    def likely_bounds(self, variable: Expr) -> list[Expr]:
        """Bounds that a computed number will probably keep to: far from overflow, and with the sign seen so far."""
        name = str(variable.value)
        if variable.sort != "I" or name not in self._computed:
            return []
        seen = [int(each.value) for each in self._constants[name] if each.sort == "I"] or [0]
        if max(map(abs, seen)) > 1 << 30:
            return []
        return [compare("ge", variable, -_LARGE if min(seen) < 0 else 0), compare("le", variable, max(_LARGE, *seen))]

    def routes(self, source: str, behind: Stack = ()) -> Iterator[tuple[str, tuple[Summary, ...]]]:
        """The states that can be reached, the nearest first, each with a way there."""
        found: dict[str, tuple[Summary, ...]] = {ENDED: (), source: ()}
        pending = deque([(source, behind)])
        while pending:
            state, behind = pending.popleft()
            yield state, found[state]
            for summary in sorted(self.leaving[state], key=lambda each: (each.failures, not each.witness)):
                destination = summary.leads_to(behind)
                if destination not in found and not summary.is_doubtful:
                    found[destination] = (*found[state], summary)
                    pending.append((destination, summary.turn.forward(state, behind)))
