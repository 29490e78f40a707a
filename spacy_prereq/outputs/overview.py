"""A graph that a person can take in: a few parts at a time, and only the links that shape them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, isqrt

from ..course import Course
from ..course.naming import sections, titled
from ..schema import Document, Edge

MOST_PAGES = 24  # in one graph
MOST_GROUPS = 60
FEWEST_IN_BUNDLE = 10
MOST_LINKS_IN = 2
MOST_LANES = 6  # links that run side by side
LENGTH_PENALTY = 0.25  # A link that is 16 times as long must be twice as strong.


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
    def span(self) -> range:
        return range(*sorted((self.source, self.target)))

    @property
    def merit(self) -> float:
        """A long line costs the reader more, so it must be stronger."""
        return sum(edge.weight for edge in self.edges) / len(self.span) ** LENGTH_PENALTY

    @property
    def concepts(self) -> list[str]:
        return [name for name, _ in Counter(name for edge in self.edges for name in edge.concepts).most_common()]


def outline(course: Course) -> Part:
    """A small course holds its pages. A larger one holds its topics, and no group holds more than can be drawn."""
    documents = course.in_order()

    def bundled(parts: list[Part], most: int) -> list[Part]:
        if len(parts) <= most:
            return parts
        count = ceil(len(parts) / min(max(isqrt(len(parts)), FEWEST_IN_BUNDLE), MOST_PAGES))
        bundles = [parts[len(parts) * at // count : len(parts) * (at + 1) // count] for at in range(count)]
        stretches = [(bundle[0].start, bundle[-1].end, bundle) for bundle in bundles]
        groups = [Part(_subjects(documents[start:end]), start, end, bundle) for start, end, bundle in stretches]
        return bundled(groups, MOST_GROUPS)

    pages = [Part(titled(page), place, place + 1) for place, page in enumerate(documents)]
    topics, start = [], 0
    for name, ids in sections(course):
        topics.append(Part(name, start, start + len(ids), pages[start : start + len(ids)]))
        start += len(ids)
    if len(topics) < 2 or len(pages) <= MOST_PAGES:
        return Part("", 0, len(pages), bundled(pages, MOST_PAGES))
    for topic in topics:
        topic.parts = bundled(topic.parts, MOST_PAGES)
    return Part("", 0, len(pages), bundled(topics, MOST_GROUPS))


def _subjects(documents: list[Document]) -> str:
    """A name for a stretch that is no topic: what it is there to teach, at greatest length."""
    counts: Counter[str] = Counter()
    for document in documents:
        counts.update({concept.name: concept.count for concept in document.concepts if concept.main})
    return ", ".join(name for name, _ in counts.most_common(3)) or f"{documents[0].title or documents[0].id}, and more"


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
    for link in sorted(links, key=lambda link: (-link.merit, -link.source)):
        into[link.target].append(link)
    kept: list[Link] = []
    above: list[set[int]] = []
    for target in range(count):
        for link in into[target][:1]:  # One against the order is drawn only if no link back is stronger.
            back = [other.merit for other in into[link.source] if other.source == target]
            if link.source > target and link.merit > sum(back):
                kept.append(link)
        strongest = [link for link in into[target] if link.source < target][:MOST_LINKS_IN]
        implied = set[int]().union(*(above[link.source] for link in strongest))
        kept += [link for link in strongest if link.source not in implied]
        above.append(implied | {link.source for link in strongest})
    return _uncrowded(kept)


def _uncrowded(links: list[Link]) -> list[Link]:
    """Where too many links would run side by side, as from a page that all others build on, the longest go."""
    lanes: Counter[int] = Counter()
    kept = []
    for link in sorted(links, key=lambda link: (len(link.span), -link.merit)):
        if all(lanes[gap] < MOST_LANES for gap in link.span):
            lanes.update(link.span)
            kept.append(link)
    return sorted(kept, key=lambda link: (link.target, link.source))
