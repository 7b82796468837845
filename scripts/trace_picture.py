"""Makes docs/trace.svg from a real run of `droidconc trace` on the demo app: `python -m scripts.trace_picture`."""

import io
import sys
from pathlib import Path
from xml.sax.saxutils import escape

from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from scripts.build import products
from scripts.terminal import Terminal

PICTURE = Path(__file__).parent.parent / "docs" / "trace.svg"
COLUMNS, ROWS = 104, 28
_WIDTH, _HEIGHT, _MARGIN = 8.4, 18, 14  # Of a cell, and around them all.
_COLOURS = [
    (40, 44, 52),
    (240, 113, 120),
    (152, 195, 121),
    (229, 192, 123),
    (97, 175, 239),
    (198, 120, 221),
    (86, 182, 194),
    (220, 223, 228),
]
_THEME = TerminalTheme((24, 26, 32), _COLOURS[7], _COLOURS, [(92, 99, 112), *_COLOURS[1:]])
# Fonts leave gaps between the characters of a frame, so those are drawn, from a cell's middle to its edges.
_STROKES = {"─": "lr", "━": "lr", "│": "ud", "╭": "rd", "╮": "ld", "╰": "ru", "╯": "lu"}
_EDGES = {"l": (0.0, 0.5), "r": (1.0, 0.5), "u": (0.5, 0.0), "d": (0.5, 1.0)}


def capture() -> str:
    """Taps a seat that is taken and one that is free, then flips the branch that keeps a tap inside the grid."""
    command = [sys.executable, "-m", "droidconc", "trace", products.build("demo")]
    with Terminal(command, COLUMNS, ROWS) as terminal:
        terminal.wait_for("1 launch")
        terminal.press("Down", "Enter")
        terminal.wait_for("2 tap")
        terminal.press("e", "C-u", *"264", "Enter", "C-u", *"376", "Enter")
        terminal.wait_for("3 tap", "selectedRow")
        terminal.press("f", "Home", *["Down"] * 5)
        terminal.wait_for("╭─ SeatMapView.onTouchEvent@43")
        terminal.press("f")
        terminal.wait_for("Flipped in event")
        return terminal.screen(styled=True)


def to_svg(screen: str) -> str:
    """With the reader's own monospace font, stretched to the grid, so that it needs no other file."""
    console = Console(file=io.StringIO())
    shapes = []
    for row, line in enumerate(Text.from_ansi(screen).split()):
        column = 0
        for text, style, _ in line.render(console):
            ink, paper = _THEME.foreground_color.hex, ""
            if style and style.color:
                ink = style.color.get_truecolor(_THEME).hex
            if style and style.bgcolor and not style.bgcolor.is_default:
                paper = style.bgcolor.get_truecolor(_THEME).hex
            if style and style.reverse:
                paper = "#3a4152"
            x, y, width = column * _WIDTH, row * _HEIGHT, cell_len(text) * _WIDTH
            column += cell_len(text)
            if paper:
                shapes.append(
                    f'<rect x="{x:.1f}" y="{y}" width="{width + 0.5:.1f}" height="{_HEIGHT}" fill="{paper}"/>'
                )
            if path := "".join(_stroke(char, x + n * _WIDTH, y) for n, char in enumerate(text) if char in _STROKES):
                shapes.append(f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{4 if "━" in text else 1}"/>')
            words = text.translate(dict.fromkeys(map(ord, _STROKES), " "))
            if shown := words.strip():
                looks = ' font-weight="bold"' * bool(style and style.bold) + ' opacity=".6"' * bool(style and style.dim)
                x += words.index(shown) * _WIDTH
                place = f'x="{x:.1f}" y="{y + 13}" textLength="{cell_len(shown) * _WIDTH:.1f}"'
                shapes.append(f'<text {place} fill="{ink}"{looks}>{escape(shown).replace(" ", "&#160;")}</text>')
    size = f"{COLUMNS * _WIDTH + 2 * _MARGIN:.0f} {ROWS * _HEIGHT + 2 * _MARGIN}"
    font = 'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" {font}>',
            "<title>droidconc trace, just after a branch of the demo app has been flipped</title>",
            f'<rect width="100%" height="100%" rx="8" fill="{_THEME.background_color.hex}"/>',
            f'<g transform="translate({_MARGIN} {_MARGIN})">',
            *shapes,
            "</g></svg>\n",
        ]
    )


def _stroke(char: str, x: float, y: float) -> str:
    start, end = (f"{x + _EDGES[edge][0] * _WIDTH:.1f} {y + _EDGES[edge][1] * _HEIGHT:g}" for edge in _STROKES[char])
    return f"M{start}L{end}" if char in "─━│" else f"M{start}Q{x + _WIDTH / 2:.1f} {y + _HEIGHT / 2:g} {end}"


if __name__ == "__main__":
    PICTURE.write_text(to_svg(capture()), encoding="utf-8")
