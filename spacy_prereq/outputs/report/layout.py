"""Where a group's boxes and arrows go. Rows follow the reading order, and graphlay does the rest."""

from itertools import pairwise
from typing import Any

import graphlay

from ...course.naming import shorten
from ..overview import Link, Part

BOX_WIDTH, BOX_HEIGHT = 184, 48
MOST_IN_ROW = 3
LABEL_LENGTH, LABEL_HEIGHT, LETTER_WIDTH = 20, 14, 6.2
MARGIN = 12
_OPTIONS = {
    "direction": "topbottom",
    "compaction": {"mode": "priority"},
    "spacing": {"layer_gap": 15, "node_gap": 18, "dummy_gap": 14, "stub": 10, "isolated_gap": 18},
    "routing": {"port_sides": "facing_only", "lane_gap": 6},
}


def drawing(group: Part, links: list[Link]) -> dict[str, Any]:
    """The drawing's size, each part's box, and each link's line and label, in pixels from the top left."""
    rows = _rows(len(group.parts), links)
    labels = [shorten(link.concepts[0], LABEL_LENGTH) if link.concepts else "why?" for link in links]
    result = graphlay.layout(_graph(rows, links, labels), options=_OPTIONS)
    left, top = result.bounds["min"]["x"] - MARGIN, result.bounds["min"]["y"] - MARGIN

    def place(point: dict[str, float]) -> list[int]:
        return [round(point["x"] - left), round(point["y"] - top)]

    centres = [place(node["center"]) for node in result.nodes]
    linked = {part for link in links for part in (link.source, link.target)}
    for row in rows:  # Parts with no arrow can change places, and so read from left to right.
        loose = [part for part in row if part not in linked]
        for part, centre in zip(loose, sorted(centres[part] for part in loose), strict=True):
            centres[part] = centre
    lines = []
    for number, (link, label) in enumerate(zip(links, labels, strict=True)):
        points = [place(point) for half in result.edges[2 * number : 2 * number + 2] for point in half["points"]]
        at = centres[len(group.parts) + number]
        lines.append({"points": points if link.source < link.target else points[::-1], "label": label, "at": at})
    return {
        "size": [side + MARGIN for side in place(result.bounds["max"])],
        "box": [BOX_WIDTH, BOX_HEIGHT],
        "centres": centres[: len(group.parts)],
        "lines": lines,
    }


def _rows(count: int, links: list[Link]) -> list[list[int]]:
    """A part shares the row of the one before it, unless that row is full or holds a part that it is linked with."""
    linked = {frozenset((link.source, link.target)) for link in links}
    rows: list[list[int]] = [[]]
    for part in range(count):
        if len(rows[-1]) == MOST_IN_ROW or any({part, other} in linked for other in rows[-1]):
            rows.append([])
        rows[-1].append(part)
    return rows


def _graph(rows: list[list[int]], links: list[Link], labels: list[str]) -> graphlay.Graph:
    """Each label is a node between two rows, so that it lies on its own line and covers nothing."""
    graph = graphlay.Graph()
    ranks = [2 * number for number, row in enumerate(rows) for _ in row]
    for rank in ranks:
        graph.node(width=BOX_WIDTH, height=BOX_HEIGHT, rank={"fixed": rank})
    held = set()
    for link, label in zip(links, labels, strict=True):
        upper, lower = sorted((link.source, link.target))
        node = graph.node(width=LETTER_WIDTH * (len(label) or 1), height=LABEL_HEIGHT, rank={"fixed": ranks[lower] - 1})
        graph.edge(upper, node)
        graph.edge(node, lower)
        held.add(lower)
    # Unseen edges hold each other part in its row. It would be set aside otherwise, out of reading order.
    for above, row in pairwise(rows):
        for slot, part in enumerate(row):
            if part not in held:
                graph.edge(above[min(slot, len(above) - 1)], part)
    return graph
