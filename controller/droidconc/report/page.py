"""The HTML page. Every value is escaped as it goes into the template, and the page's policy runs no other script."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from droidconc.errors import InputError
from droidconc.interchange.words import in_words
from droidconc.model.event import Event
from droidconc.report import chart, graph
from droidconc.report.classes import class_rows
from droidconc.report.runs import Comparison, Runs, Saved
from droidconc.results.files import read_bytes
from droidconc.results.result import Level
from droidconc.text import counted, printable, printable_lines

_PICTURE = re.compile(r"[0-9a-f]{16}\.webp")
_PICTURE_BYTES = 1 << 20
_CODE_SPAN = re.compile(r"(`+) ?(.+?) ?(?<!`)\1(?!`)")


@dataclass(frozen=True)
class Frame:
    """An event on the screen that it was made on."""

    number: int
    event: Event
    picture: Path
    size: tuple[int, int]

    @property
    def points(self) -> list[int]:
        given = dict(self.event.parameters)
        return [self.event.number(name) for name in ("x", "y", "to_x", "to_y") if name in given]


class _Album:
    """Each picture is in the page once, however often it is shown."""

    def __init__(self) -> None:
        self.data: dict[str, str] = {}

    def id_of(self, path: Path | None) -> str:
        """Empty unless the path is that of a picture: a stranger's folder must not draw other files into a report."""
        if path is None or not _PICTURE.fullmatch(path.name):
            return ""
        if (key := f"p{path.stem}") not in self.data:
            try:
                data = read_bytes(path, _PICTURE_BYTES)
            except InputError:
                return ""
            if data[8:12] != b"WEBP":
                return ""
            self.data[key] = b64encode(data).decode()
        return key


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup | int) else printable(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"thumbnail": graph, "plot": chart}
    environment.filters |= {
        "counted": counted,
        "number": "{:,}".format,
        "share": lambda part, whole: f"{100 * part // max(1, whole)}%",
        "duration": _duration,
        "words": _words,
        "lines": lambda text: Markup.escape(printable_lines(text)),
        "frames": _frames,
        "unrun": _sequences_saved,
    }
    return environment


def page_html(runs: Runs, comparison: Comparison | None) -> bytes:
    style, script = (files(__package__).joinpath("assets", name).read_text() for name in ("report.css", "report.js"))
    template = _environment().get_template("report.html")
    page = template.render(
        runs=runs,
        album=_Album(),
        anchors={each: f"t{number}" for number, each in enumerate(runs.saved, 1)},
        comparison=comparison,
        chart=chart.chart_of([*runs.results, *(comparison.baseline.results if comparison else ())]),
        graph=graph.graph_of(runs),
        classes=class_rows(runs),
        before={row.name: row for row in class_rows(comparison.baseline)} if comparison else {},
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode()


def _frames(saved: Saved) -> Iterator[Frame]:
    trace = saved.trace
    for number, (event, picture) in enumerate(zip(trace.events, trace.pictures, strict=False), 1):
        if picture.name:
            yield Frame(number, event, saved.run.folder / picture.name, (picture.width, picture.height))


def _words(event: Event) -> Markup:
    """The event in words, with the app's own text set apart."""
    parts = _CODE_SPAN.split(in_words(event))
    marked = (
        Markup("<q>{}</q>").format(part) if index % 3 else part for index, part in enumerate(parts) if index % 3 != 1
    )
    return Markup().join(marked)


def _duration(seconds: float) -> str:
    minutes = int(seconds // 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {int(seconds % 60)} s" if minutes else f"{seconds:.0f} s"


def _sequences_saved(levels: Sequence[Level]) -> int:
    """An estimate: the paths that pruned ones would have led to, had they branched and ended as the kept ones did."""
    saved = unextended = 0.0
    kept = 1
    for level in levels:
        paths = min(unextended * level.paths / max(1, kept), 1e18)
        saved += paths
        unextended = sum(level.pruned.values()) + paths * (1 - level.ended / max(1, level.paths))
        kept = level.kept
    return max(0, round(saved))
