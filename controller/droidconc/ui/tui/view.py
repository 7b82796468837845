"""Draws a State at any size. Only the rows that fit are made, so a frame costs the same however long the trace."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from droidconc.model.event import Event
from droidconc.model.formula import place_name
from droidconc.text import counted
from droidconc.trace.journal import Entry
from droidconc.ui.entries import effect, method_name, values_read
from droidconc.ui.text import plain
from droidconc.ui.tui.state import ASKED, Pane, State

MIN_WIDTH, MIN_HEIGHT = 40, 12
_FRAME = 4  # The columns that a panel's border and padding take.
_BAR = 10
_EFFECTS = {"read-only": "blue", "writes": "green", "unknown": "yellow", "left app": "yellow", "exit": "yellow"}
_HINTS = {
    Pane.WIDGETS: "enter do|e edit|tab events|f flip|r restart|/ filter",
    Pane.EVENTS: "↑↓ scroll|enter open|f flip|space pause|/ filter",
    Pane.OPENED: "↑↓ choose a branch|f flip it|esc back",
}
_HELP = {
    "↑ ↓ j k": "Move. Among the events, this also pauses.",
    "PgUp PgDn": "Move by a page. Home and End go all the way.",
    "space": "Pause the view, or follow again. The app goes on.",
    "/": "Filter by a glob on events, methods and fields.",
    "enter": "Open the selected event. Esc goes back.",
    "f": "Flip the selected ◆ branch: solve, and inject.",
    "r": "Restart the app. On a device, only once it has ended.",
    "q": "Leave.",
}
_SANDBOX_HELP = {
    "tab": "Switch between the widgets and the events.",
    "enter e": "On a widget: do it, or edit its values first.",
}


def draw(state: State, width: int, height: int) -> RenderableType:
    if width < MIN_WIDTH or height < MIN_HEIGHT:
        return Text(f"The window must be at least {MIN_WIDTH}x{MIN_HEIGHT}. q leaves.")
    room = height - 2
    body: list[RenderableType]
    if state.shows_help:
        body = [_help(state, width, room)]
    elif state.pane is Pane.OPENED:
        body = [_opened(state, width, room)]
    else:
        upper = max(5, room * 2 // 5)
        body = [_lists(state, width, upper), _details(state, width, room - upper)]
    return Group(_header(state, width), *body, _footer(state, width))


def _line(left: Text, right: Text, width: int, style: str = "") -> Text:
    """Exactly `width` cells, of which `right` gets those that it needs."""
    line = Text.assemble(left, style=style, no_wrap=True)
    line.truncate(max(1, width - right.cell_len - bool(right)), overflow="ellipsis", pad=True)
    return line + Text(" " * bool(right)) + right


def _panel(title: Text, lines: Sequence[Text], width: int, height: int, *, focused: bool, note: str = "") -> Panel:
    title = Text.assemble(title, style="none" if focused else "default")  # Or it would be as faint as the border.
    title.truncate(width - 6, overflow="ellipsis")
    return Panel(
        Group(*lines),
        box.ROUNDED,
        title=title,
        title_align="left",
        subtitle=plain(note) if note else None,
        subtitle_align="right",
        width=width,
        height=height,
        border_style="cyan" if focused else "bright_black",
    )


def _window(cursor: int, length: int, height: int) -> range:
    """The rows to show, with the cursor as near the middle as the ends allow."""
    first = max(0, min(cursor - height // 2, length - height))
    return range(first, min(length, first + height))


def _header(state: State, width: int) -> Text:
    covered, total = state.latest.covered if state.latest else 0, state.describer.total_branches
    filled = _BAR * covered // max(1, total)
    bar = Text.assemble(("━" * filled, "green"), ("━" * (_BAR - filled), "bright_black"), " ") if width >= 70 else ""
    mode = (f" PAUSED +{state.waiting:,} ", "black on yellow") if state.is_paused else (" LIVE ", "black on green")
    activity = state.latest.step.activity.rpartition(".")[2] if state.latest else ""
    left = Text.assemble(plain(state.describer.package, "bold"), " ", plain(activity))
    return _line(left, Text.assemble(bar, f"{covered:,}/{total:,} branches ", mode), width)


def _footer(state: State, width: int) -> Text:
    if prompt := state.prompt:
        label = plain(prompt.label, "bold cyan")
        label.truncate(width // 2, overflow="ellipsis")
        typed = plain(prompt.text[-width:])
        while typed.cell_len > width - label.cell_len - 3:
            typed = typed[1:]
        return _line(Text.assemble(label, ": ", typed, (" ", "reverse")), Text(), width)
    if message := state.session.activity or state.session.notice:
        return _line(plain(message, "bold yellow"), Text(), width)

    def keys(hints: str) -> Text:
        pairs = (hint.split(" ", 1) for hint in hints.split("|"))
        return Text("  ").join(Text.assemble((key, "bold cyan"), f" {action}") for key, action in pairs)

    has_ended = state.session.source.has_ended and state.pane is not Pane.OPENED
    ended = Text("The app has ended.  ", "bold yellow") + keys("r restart|f open the event")
    return _line(ended if has_ended else keys(_HINTS[state.pane]), keys("? help|q quit"), width)


def _lists(state: State, width: int, height: int) -> RenderableType:
    if not state.session.source.is_driven:
        return _events(state, width, height)
    side = min(48, width * 2 // 5)
    grid = Table.grid()
    grid.add_row(_widgets(state, side, height), _events(state, width - side, height))
    return grid


def _events(state: State, width: int, height: int) -> Panel:
    focused = state.pane is Pane.EVENTS
    if focused:
        state.page = height - 2
    cursor = state.shown.index(state.selected) if state.selected else 0
    marked = "reverse" if focused else "bold"
    lines = [
        _event_line(state.shown[index], width - _FRAME, marked if index == cursor else "")
        for index in _window(cursor, len(state.shown), height - 2)
    ]
    title = Text.assemble("Events", plain(f" matching {state.glob}", "yellow") if state.glob else "")
    note = f"{cursor + 1:,} of {len(state.shown):,}" if len(state.shown) > len(lines) else ""
    return _panel(title, lines or [Text("None yet", "dim")], width, height, focused=focused, note=note)


def _event_line(entry: Entry, width: int, style: str) -> Text:
    left = Text.assemble((f"{entry.number:>3} ", "dim"), _event_name(entry.cause))
    gain, outcome = f"+{len(entry.new_branches)}" if entry.new_branches else "", effect(entry)
    right = Text.assemble((gain, "magenta"), (f" {outcome:>9}", _EFFECTS.get(outcome, "bold red")))
    handler = plain(f"  {place_name(method_name(entry.step.entries[0]))}" if entry.step.entries else "", "dim")
    if left.cell_len + handler.cell_len + right.cell_len < width:
        left += handler
    return _line(left, right if width > 30 else Text(), width, style)


def _event_name(cause: Event | str, *, values: bool = True) -> Text:
    """Shorter than the event's own text: a widget goes by its label, else its id, else its class."""
    if isinstance(cause, str):
        return Text(cause, "italic")
    parts = [plain(cause.kind, "bold")]
    if widget := cause.widget:
        label = "" if cause.kind == "text" and widget.id else widget.text[:100]
        parts.append(plain(f'"{label}"' if label else widget.id or widget.kind.rpartition(".")[2]))
    if cause.parameters and (values or not (cause.kind in ASKED or (widget and cause.kind in ("tap", "long")))):
        parts.append(plain(", ".join(repr(value)[:200] for _, value in cause.parameters), "cyan"))
    return Text(" ").join(parts)


def _widgets(state: State, width: int, height: int) -> Panel:
    focused = state.pane is Pane.WIDGETS
    if focused:
        state.page = height - 2
    lines = [
        _line(
            _event_name(state.offers[index], values=False),
            Text(),
            width - _FRAME,
            "reverse" if focused and index == state.offer else "",
        )
        for index in _window(state.offer, len(state.offers), height - 2)
    ]
    note = f"{state.offer + 1} of {len(state.offers)}" if len(state.offers) > len(lines) else ""
    return _panel(Text("Widgets"), lines, width, height, focused=focused, note=note)


def _rows(state: State, shown: Sequence[int], width: int, cursor: int = -1) -> list[Text]:
    lines = []
    for position, index in enumerate(shown):
        row = state.rows[index]
        is_first = position == 0 or state.rows[shown[position - 1]].section != row.section
        left = Text.assemble(plain(f"{row.section if is_first else '':<9}", "bold"), row.text)
        aside = plain(row.aside, "dim")
        aside = aside if left.cell_len + aside.cell_len < width else Text()
        lines.append(_line(left, aside, width, "reverse" if index == cursor else ""))
    return lines


def _title(entry: Entry | None) -> Text:
    return plain(f"{entry.number}  {str(entry.cause)[:300]}" if entry else "Event", "bold")


def _details(state: State, width: int, height: int) -> Panel:
    """Where not all fits, the longest sections give way, so that each is seen; first, the branches without a ◆."""
    sections: dict[str, list[int]] = {}
    for index, row in enumerate(state.rows):
        if row.section != "stack":
            sections.setdefault(row.section, []).append(index)
    sections.get("branches", []).sort(key=lambda index: not ((each := state.rows[index].constraint) and each.flippable))
    for _ in range(sum(map(len, sections.values())) - (height - 2)):
        max(reversed(sections.values()), key=len).pop()
    shown = sorted(index for section in sections.values() for index in section)
    hidden = len(state.rows) - len(shown)
    note = f"{counted(hidden, 'more row')}" if hidden else ""
    return _panel(_title(state.selected), _rows(state, shown, width - _FRAME), width, height, focused=False, note=note)


def _opened(state: State, width: int, height: int) -> Group:
    """The row under the cursor is repeated in full below."""
    assert state.selected is not None
    row, lower = state.rows[state.row], max(4, height // 4 + 1)
    state.page = height - lower - 2
    lines = _rows(state, _window(state.row, len(state.rows), state.page), width - _FRAME, state.row)
    full = [row.text]
    if row.constraint:
        condition = state.selected.step.decisions[row.constraint.decision].condition
        full = [
            plain(row.constraint.text[:1000]),
            plain(f"where {values_read(state.selected, condition)[:1000]}", "cyan"),
        ]
    note = f"{state.row + 1:,} of {len(state.rows):,}"
    return Group(
        _panel(_title(state.selected), lines, width, height - lower, focused=True, note=note),
        _panel(plain(row.aside or row.section), full, width, lower, focused=False),
    )


def _help(state: State, width: int, height: int) -> Panel:
    keys = _HELP | (_SANDBOX_HELP if state.session.source.is_driven else {})
    lines = [Text.assemble((f"{key:<11}", "bold cyan"), action) for key, action in keys.items()]
    return _panel(Text("Keys"), lines, width, height, focused=True, note="any key goes back")
