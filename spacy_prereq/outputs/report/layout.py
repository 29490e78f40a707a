"""Where a group's boxes and arrows go. Rows follow the reading order, and graphlay does the rest."""

from typing import Any

import graphlay

from ..naming import shorten
from ..overview import Link, Part

BOX_WIDTH, BOX_HEIGHT = 184, 48
MOST_IN_ROW = 3
LABEL_LENGTH, LABEL_HEIGHT, LETTER_WIDTH = 20, 18, 6.4
MARGIN = 12
_OPTIONS = {
    "direction": "topbottom",
    "effort": "fast",
    "spacing": {
        "layer_gap": 26,
        "node_gap": 24,
        "dummy_gap": 16,
        "stub": 10,
        "isolated_gap": 24,
        "isolated_max_columns": MOST_IN_ROW,
        "edge_label_margin": 6,
    },
}


def drawing(group: Part, links: list[Link]) -> dict[str, Any]:
    """The drawing's size, each part's box, and each link's line and label, in pixels from the top left."""
    graph = graphlay.Graph()
    for row in _rows(len(group.parts), links):
        graph.node(width=BOX_WIDTH, height=BOX_HEIGHT, rank={"fixed": row})
    labels = [shorten(link.concepts[0], LABEL_LENGTH) if link.concepts else "why?" for link in links]
    for link, label in zip(links, labels, strict=True):
        size = {"width": 12 + LETTER_WIDTH * len(label), "height": LABEL_HEIGHT}
        graph.edge(link.source, link.target, label_size=size)
    result = graphlay.layout(graph, options=_OPTIONS)
    left, top = result.bounds["min"]["x"] - MARGIN, result.bounds["min"]["y"] - MARGIN

    def place(point: dict[str, float]) -> list[int]:
        return [round(point["x"] - left), round(point["y"] - top)]

    return {
        "size": [side + MARGIN for side in place(result.bounds["max"])],
        "box": [BOX_WIDTH, BOX_HEIGHT],
        "centres": [place(node["center"]) for node in result.nodes],
        "lines": [
            {"points": [place(point) for point in edge["points"]], "label": label, "at": place(edge["label_anchor"])}
            for edge, label in zip(result.edges, labels, strict=True)
        ],
    }


def _rows(count: int, links: list[Link]) -> list[int]:
    """A part shares the row of the one before it, unless that row is full or holds a part that it is linked with."""
    linked = {frozenset((link.source, link.target)) for link in links}
    rows: list[int] = []
    row, members = 0, list[int]()
    for part in range(count):
        if len(members) == MOST_IN_ROW or any({part, member} in linked for member in members):
            row, members = row + 1, []
        members.append(part)
        rows.append(row)
    return rows
