"""The model as a file, so that the next run on the same app starts from what this one learnt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from droidconc.errors import InputError
from droidconc.explore.choices import Choice
from droidconc.model.event import Event
from droidconc.model.expr import Expr, Value, apply, const, var
from droidconc.model.step import Decision
from droidconc.reach.model import Model
from droidconc.reach.summary import Summary, Turn, Witness
from droidconc.results.files import read_json, write_json
from droidconc.results.trace import event_from_json, event_to_json

VERSION = 3  # Of the summaries' meaning. Change it with the naming of locations, states or actions.


def save_model(path: Path, model: Model) -> None:
    writer = _Writer()
    content = {
        "version": VERSION,
        "start": model.start,
        "launch": sorted(model.launch),
        "launched": writer.store(model.launched),
        "initial": writer.store(model.initial),
        "actions": model.actions,
        "attempted": sorted(model.attempted),
        "summaries": [writer.summary(each) for each in model.summaries],
    }
    tables = {"terms": list(writer.terms), "names": list(writer.names), "events": [*map(event_to_json, writer.events)]}
    write_json(path, {**content, **tables}, indent=None)


def load_model(path: Path) -> Model:
    """An empty model unless the file is there, whole, and of this version. All that it holds can be learnt again."""
    try:
        content = read_json(path)
        return _Reader(content).model() if content["version"] == VERSION else Model()
    except InputError, LookupError, TypeError, ValueError, AttributeError:
        return Model()


class _Writer:
    """Terms, names and events are written once each, and referred to by number."""

    def __init__(self) -> None:
        self.terms: dict[tuple[Value, ...], int] = {}
        self.names: dict[str, int] = {}
        self.events: dict[Event, int] = {}
        self._numbers: dict[Expr, int] = {}

    def term(self, expr: Expr) -> int:
        if expr not in self._numbers:
            row = (expr.op, expr.sort, *(map(self.term, expr.args) if expr.args else [expr.value]))
            self._numbers[expr] = self.terms.setdefault(row, len(self.terms))
        return self._numbers[expr]

    def name(self, text: str) -> int:
        return self.names.setdefault(text, len(self.names))

    def event(self, event: Event) -> int:
        return self.events.setdefault(event, len(self.events))

    def store(self, store: Mapping[str, Expr]) -> list[tuple[int, int]]:
        return [(self.name(name), self.term(expr)) for name, expr in store.items()]

    def witness(self, each: Witness) -> list[object]:
        names = ([*map(self.name, names)] for names in (each.actions, each.behind))
        return [self.store(each.store), [*map(self.event, each.events)], *names]

    def summary(self, each: Summary) -> dict[str, Any]:
        return {
            "edge": [*map(self.name, (each.source, each.action, each.destination))],
            "choice": [self.event(each.choice.event), self.term(each.choice.domain)],
            "decisions": [(self.name(site), arm, self.term(condition)) for site, arm, condition in each.decisions],
            "effects": self.store(each.effects),
            "sets": [[*map(self.name, sorted(names))] for names in (each.creates, each.trail, each.unmodelled)],
            "values": [(self.term(variable), value) for variable, value in each.values.items()],
            "witness": each.witness and self.witness(each.witness),
            "turn": each.turn,
            "counts": [each.runs, each.failures],
        }


class _Reader:
    def __init__(self, content: dict[str, Any]) -> None:
        self._content = content
        self._names: list[str] = content["names"]
        self._events = [*map(event_from_json, content["events"])]
        self._terms: list[Expr] = []
        for op, sort, *rest in content["terms"]:
            leaf = {"const": const, "var": var}.get(op)
            self._terms.append(leaf(sort, *rest) if leaf else apply(op, sort, *(self._terms[each] for each in rest)))

    def model(self) -> Model:
        content = self._content
        launched, initial = self._store(content["launched"]), self._store(content["initial"])
        attempted = set(content["attempted"])
        model = Model(content["start"], frozenset(content["launch"]), launched, initial, content["actions"], attempted)
        for row in content["summaries"]:
            model.add(self._summary(row))
        return model

    def _store(self, rows: list[list[int]]) -> dict[str, Expr]:
        return {self._names[name]: self._terms[term] for name, term in rows}

    def _witness(self, store: list[list[int]], events: list[int], *names: list[int]) -> Witness:
        actions, behind = (tuple(self._names[each] for each in numbers) for numbers in names)
        return Witness(self._store(store), tuple(self._events[each] for each in events), actions, behind)

    def _summary(self, row: dict[str, Any]) -> Summary:
        names, terms, events, witness = self._names, self._terms, self._events, row["witness"]
        source, action, destination = (names[each] for each in row["edge"])
        creates, trail, unmodelled = (frozenset(names[each] for each in numbers) for numbers in row["sets"])
        return Summary(
            source,
            action,
            destination,
            Choice(events[row["choice"][0]], terms[row["choice"][1]]),
            tuple(Decision(names[site], arm, terms[condition]) for site, arm, condition in row["decisions"]),
            self._store(row["effects"]),
            creates,
            trail,
            {terms[variable]: value for variable, value in row["values"]},
            unmodelled,
            witness and self._witness(*witness),
            Turn(*row["turn"]),
            *row["counts"],
        )
