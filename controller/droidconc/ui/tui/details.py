"""All that one event did, as rows of text."""

from typing import NamedTuple

from rich.text import Text

from droidconc.model.formula import place_name
from droidconc.trace.journal import Entry
from droidconc.ui.entries import Constraint, Describer, constraints, method_name, site_name
from droidconc.ui.text import plain

_MAX_ROWS = 400  # In each section.
_MAX_COLUMNS = 1000


class Row(NamedTuple):
    section: str
    text: Text
    aside: str = ""  # At the right edge, where there is room.
    constraint: Constraint | None = None


def details(entry: Entry, describer: Describer) -> list[Row]:
    step = entry.step
    fields, others = describer.changes(entry)
    rows: list[Row] = []
    if step.crash:
        lines = step.crash.stack.expandtabs(2).splitlines()[:_MAX_ROWS] or [step.crash.exception]
        rows += [Row(step.crash.kind, _text(lines[0], "bold red"), place_name(step.crash.frame))]
    handlers = ", ".join(dict.fromkeys(place_name(method_name(each)) for each in step.entries))
    rows.append(Row("entered", _text(handlers or "no handler", "cyan" if handlers else "dim")))
    branches = constraints(entry)
    for each in branches[:_MAX_ROWS]:
        text = _text("◆ ", "yellow") + _text(each.text) if each.flippable else _text(f"  {each.text}", "dim")
        rows.append(Row("branches", text, site_name(each.site), each))
    rows += _rest("branches", len(branches))
    for change in fields[:_MAX_ROWS]:
        parts = [(f"{place_name(change.location)} ", ""), (change.old, "red"), (" → ", "dim"), (change.new, "green")]
        source = [(f"  = {change.formula}", "dim")] if change.formula else []
        rows.append(Row("writes", Text.assemble(*(_text(*part) for part in parts + source))))
    rows += _rest("writes", len(fields))
    if others:
        rows.append(Row("changed", _text(", ".join(others))))
    if entry.is_read_only:
        rows.append(Row("changed", _text("nothing: the event is read-only", "blue")))
    rows += [Row("unseen", _text(reason, "yellow")) for reason in sorted(step.opaque)[:_MAX_ROWS]]
    if step.crash:
        rows += [Row("stack", _text(line, "dim")) for line in lines[1:]]
    return rows


def _text(text: str, style: str = "") -> Text:
    return Text.assemble(plain(text[:_MAX_COLUMNS], style))


def _rest(section: str, count: int) -> list[Row]:
    return [Row(section, Text(f"and {count - _MAX_ROWS:,} more", "dim"))] if count > _MAX_ROWS else []
