"""A graph that a person can take in: a few parts at a time, and only the links that shape them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil

from ..course import Course
from ..schema import Edge
from .naming import sections

MOST_PAGES = 24  # in one graph
MOST_GROUPS = 60
MOST_LINKS_IN = 2


@dataclass(eq=False)
class Part:
    """A stretch of the reading order: a page if it has no parts, and otherwise a group."""

    name: str
    start: int
    end: int
    parts: list["Part"] = field(default_factory=list)

    def groups(self) -> Iterator["Part"]:
        if self.parts:
            yield self
            for part in self.parts:
                yield from part.groups()


@dataclass
class Link:
    """The edges from one part of a group to another. The two are given by their places in the group."""

    source: int
    target: int
    edges: list[Edge]

    @property
    def weight(self) -> float:
        return sum(edge.weight for edge in self.edges)

    @property
    def concepts(self) -> list[str]:
        return [name for name, _ in Counter(name for edge in self.edges for name in edge.concepts).most_common()]


def outline(course: Course) -> Part:
    """A small course holds its pages. A larger one holds its topics, and no group holds more than can be drawn."""
    pages = [Part(page.title or page.id, place, place + 1) for place, page in enumerate(course.in_order())]
    topics, start = [], 0
    for name, ids in sections(course):
        topics.append(Part(name, start, start + len(ids), _bundled(pages[start : start + len(ids)], MOST_PAGES)))
        start += len(ids)
    parts = (
        _bundled(topics, MOST_GROUPS) if len(topics) > 1 and len(pages) > MOST_PAGES else _bundled(pages, MOST_PAGES)
    )
    return Part("", 0, len(pages), parts)


def _bundled(parts: list[Part], most: int) -> list[Part]:
    if len(parts) <= most:
        return parts
    count = ceil(len(parts) / min(most, MOST_PAGES))
    bundles = [parts[len(parts) * number // count : len(parts) * (number + 1) // count] for number in range(count)]
    groups = [Part(f"Pages {b[0].start + 1:,} to {b[-1].end:,}", b[0].start, b[-1].end, b) for b in bundles]
    return _bundled(groups, MOST_GROUPS)


def main_links(course: Course, whole: Part) -> dict[Part, list[Link]]:
    """The links to draw in each group. An edge belongs to the smallest group that holds both of its pages."""
    route: dict[str, list[tuple[Part, int]]] = defaultdict(list)
    for group in whole.groups():
        for place, part in enumerate(group.parts):
            for id in course.order[part.start : part.end]:
                route[id].append((group, place))
    between: dict[Part, dict[tuple[int, int], list[Edge]]] = {group: defaultdict(list) for group in whole.groups()}
    for edge in course.edges:
        for (group, source), (_, target) in zip(route[edge.source], route[edge.target], strict=False):
            if source != target:
                between[group][source, target].append(edge)
                break
    return {
        group: _thinned([Link(*ends, edges) for ends, edges in pairs.items()], len(group.parts))
        for group, pairs in between.items()
    }


def _thinned(links: list[Link], count: int) -> list[Link]:
    """The strongest few links into each part, less those that the others imply."""
    into = defaultdict(list)
    for link in sorted(links, key=lambda link: (-link.weight, -link.source)):
        into[link.target].append(link)
    kept: list[Link] = []
    above: list[set[int]] = []
    for target in range(count):
        kept += [link for link in into[target][:1] if link.source > target]
        strongest = [link for link in into[target] if link.source < target][:MOST_LINKS_IN]
        implied = set[int]().union(*(above[link.source] for link in strongest))
        kept += [link for link in strongest if link.source not in implied]
        above.append(implied | {link.source for link in strongest})
    return kept
