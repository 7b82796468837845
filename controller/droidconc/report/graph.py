"""The screen graph, laid out in rows by the distance from the first screen."""

from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from droidconc.model.place import Place
from droidconc.report.runs import Runs

WIDTH, HEIGHT = 99, 176  # Of a thumbnail.
_CAPTION, _ACROSS, _DOWN, _MARGIN = 32, 136, 262, 24
_COLUMNS = 8


@dataclass(eq=False)
class Node:
    place: Place
    picture: Path | None = None
    crashes: list[str] = field(default_factory=list)
    exits: dict[Node, str] = field(default_factory=dict)  # With the event that leads there.
    parent: Node | None = None  # On a shortest way from the first screen.
    x: int = 0
    y: int = 0

    @property
    def name(self) -> str:
        return self.place.activity.rpartition(".")[2]

    @property
    def route(self) -> list[str]:
        return [*self.parent.route, self.parent.exits[self]] if self.parent else []

    def curve_to(self, other: Node) -> str:
        """An SVG path. Moves that go down leave from a caption; the others pass along the sides."""
        if other.y > self.y:
            x, y, to_x, to_y = self.x + WIDTH // 2, self.y + HEIGHT + _CAPTION, other.x + WIDTH // 2, other.y - 2
            return f"M{x} {y}C{x} {(y + to_y) // 2} {to_x} {to_y - 36} {to_x} {to_y}"
        is_rightward = other.x > self.x
        x, to_x = self.x + WIDTH * is_rightward, other.x + WIDTH * (other.x < self.x)
        y, to_y = self.y + HEIGHT // (3 if is_rightward else 2), other.y + HEIGHT // (3 if is_rightward else 2)
        out, back = 24 if is_rightward else -24, 24 if other.x < self.x else -24
        return f"M{x} {y}C{x + out} {y} {to_x + back} {to_y} {to_x} {to_y}"


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    width: int
    height: int


def graph_of(runs: Runs) -> Graph:
    nodes = _merged(runs)
    rows = [level[start : start + _COLUMNS] for level in _levels(nodes) for start in range(0, len(level), _COLUMNS)]
    columns = max(map(len, rows), default=0)
    for down, row in enumerate(rows):
        for across, node in enumerate(row):
            node.x = _MARGIN + (2 * across + columns - len(row)) * _ACROSS // 2
            node.y = 4 + down * _DOWN
    return Graph(nodes, 2 * _MARGIN + (columns - 1) * _ACROSS + WIDTH, (len(rows) - 1) * _DOWN + HEIGHT + _CAPTION + 8)


def _merged(runs: Runs) -> list[Node]:
    nodes: list[Node] = []
    for result, atlas in zip(runs.results, runs.atlases, strict=True):
        ours: dict[int, Node] = {}
        for number, site in enumerate(atlas.screens):
            if (index := site.place.among([each.place for each in nodes])) is None:
                nodes.append(Node(site.place))
            node = ours[number] = nodes[-1 if index is None else index]
            node.picture = node.picture or (result.folder / site.picture if site.picture else None)
            node.crashes += site.crashes
        for start, end, event in atlas.moves:
            if start in ours and end in ours and ours[start] is not ours[end]:
                ours[start].exits.setdefault(ours[end], event)
    return nodes


def _levels(nodes: list[Node]) -> list[list[Node]]:
    """Breadth first, so that children lie in the order of their parents."""
    levels: dict[int, list[Node]] = {}
    seen: set[Node] = set()
    for root in nodes:
        pending = deque([] if root in seen else [(root, 0)])
        seen.add(root)
        while pending:
            node, depth = pending.popleft()
            levels.setdefault(depth, []).append(node)
            for child in node.exits:
                if child not in seen:
                    seen.add(child)
                    child.parent = node
                    pending.append((child, depth + 1))
    return list(levels.values())
