"""Weaving sources that teach the same into one order, by progressive alignment. Each keeps its own order."""

import heapq
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...schema import Edge
from ..protocol import Likeness

LEAST_OVERLAP = 0.15  # the share of the smaller source's pages that must have an alternative in the other
FIRM_NEED = 0.3  # the weight of an edge that a page with no declared place waits for
# A place is a path, so that a page can be put beside another without renumbering the rest. It ends in HERE.
Place = tuple[int, ...]
BEFORE, HERE, AFTER = range(3)
Related = dict[str, list[tuple[str, Likeness]]]  # by page: each other that is like it


class _Anchor(NamedTuple):
    """A source's page, by its index there, and the place of a page on the same topic."""

    number: int
    place: Place
    chance: float


def weave(
    sources: Sequence[Sequence[str]], order: Sequence[str], likenesses: Sequence[Likeness], edges: Sequence[Edge]
) -> list[list[str]]:
    """The sources, with each set of overlapping ones as one, and with the other pages that belong beside theirs.

    The largest source of a set is laid out first, and the others are lined up with it in turn. `order` has every page,
    and `likenesses` start with the likest.
    """
    related: Related = defaultdict(list)
    for pair in likenesses:
        related[pair.first].append((pair.second, pair))
        related[pair.second].append((pair.first, pair))
    places: dict[str, Place] = {}  # Each starts with the number of its set.
    sets = list(_overlapping(sources, likenesses))
    for number, members in enumerate(sets):
        places |= {page: (number, index, HERE) for index, page in enumerate(members[0])}
        for turn, pages in enumerate(members[1:]):
            anchors = [
                _Anchor(index, places[other], pair.chance)
                for index, page in enumerate(pages)
                for other, pair in related.get(page, ())
                if other in places and places[other][0] == number
            ]
            end = (number, len(members[0]), HERE)
            places |= zip(pages, _line_up(len(pages), _heaviest_chain(anchors), end, turn), strict=True)
    places |= dict(_loose_places(order, places, related, edges, [len(members) > 1 for members in sets]))
    woven = defaultdict(list)
    for page in sorted(places, key=places.__getitem__):
        woven[places[page][0]].append(page)
    return list(woven.values())


def _loose_places(
    order: Sequence[str], places: Mapping[str, Place], related: Related, edges: Sequence[Edge], is_woven: Sequence[bool]
) -> Iterator[tuple[str, Place]]:
    """A page that is in no source follows its alternative there, and the pages that it firmly needs.

    With none, it may be a whole lecture, so in a woven set it follows the last page like it or like its other editions.
    """
    needs = defaultdict(list)
    for edge in (edge for edge in edges if edge.weight >= FIRM_NEED and edge.source in places):
        needs[edge.target].append(places[edge.source])
    for turn, page in enumerate(order, len(order)):  # These turns come after every source's.
        if page in places or page not in related:
            continue
        twins = [other for other, pair in related[page] if pair.same]
        like = (places[other] for each in (page, *twins) for other, _ in related[each] if other in places)
        beside = [places[twin] for twin in twins if twin in places][:1] or [each for each in like if is_woven[each[0]]]
        if beside:
            last = max(place for place in (*beside, *needs.get(page, ())) if place[0] == beside[0][0])
            yield page, (*last[:-1], AFTER, turn, HERE)


def _overlapping(sources: Sequence[Sequence[str]], likenesses: Sequence[Likeness]) -> Iterator[list[Sequence[str]]]:
    """Sets of sources. Each starts with its largest, and goes on with the largest that overlaps one before it."""
    ranked = sorted(sources, key=len, reverse=True)
    number = {page: index for index, pages in enumerate(ranked) for page in pages}
    pairs = [(a, b) for a, b, _, same in likenesses if same and a in number and b in number]
    matched = {(page, number[other]) for pair in pairs for page, other in (pair, pair[::-1])}
    neighbours = defaultdict(list)
    for (own, other), count in Counter((number[page], other) for page, other in matched).items():
        if own > other and count >= LEAST_OVERLAP * len(ranked[own]):
            neighbours[own].append(other)
            neighbours[other].append(own)
    seen = set()
    for start in range(len(ranked)):
        members, waiting = [], [start]
        while waiting:
            if (source := heapq.heappop(waiting)) not in seen:
                seen.add(source)
                members.append(ranked[source])
                for other in neighbours[source]:
                    heapq.heappush(waiting, other)
        if members:
            yield members


def _heaviest_chain(anchors: list[_Anchor]) -> list[_Anchor]:
    """The anchors of greatest total chance that do not cross, with at most one for each page.

    This is a heaviest increasing subsequence, found with a Fenwick tree of the best chain that ends at each place.
    """
    places = sorted({anchor.place for anchor in anchors})
    anchors = sorted(sorted(anchors, key=lambda anchor: anchor.place, reverse=True), key=lambda anchor: anchor.number)
    tree, previous, best = [(0.0, -1)] * (len(places) + 1), [], (0.0, -1)
    for index, anchor in enumerate(anchors):
        node = slot = bisect_left(places, anchor.place) + 1
        before = (0.0, -1)
        while node:
            before, node = max(before, tree[node]), node & (node - 1)
        previous.append(before[1])
        ending = (before[0] + anchor.chance, index)
        while slot < len(tree):
            tree[slot], slot = max(tree[slot], ending), slot + (slot & -slot)
        best = max(best, ending)
    chain, index = [], best[1]
    while index >= 0:
        chain.append(anchors[index])
        index = previous[index]
    return chain[::-1]


def _line_up(size: int, chain: list[_Anchor], end: Place, turn: int) -> Iterator[Place]:
    """A page follows its anchor. One that has none waits until just before the next anchor, or for the `end`.

    So what the sources that are already laid out set up in between comes first.
    """
    last: Place = ()
    anchors = iter(chain)
    anchor = next(anchors, None)
    for index in range(size):
        is_anchored = anchor is not None and anchor.number == index
        beside = anchor.place if anchor else end
        place = (*beside[:-1], AFTER if is_anchored else BEFORE, turn, index, HERE)
        last = place if place > last else (*last[:-2], index, HERE)
        yield last
        if is_anchored:
            anchor = next(anchors, None)
