"""In a very large corpus, each source that is a course of its own is ordered by itself.

Among thousands of pages, half of a page's neighbours are in other courses, which say little of its place in its own.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...schema import Document, Edge
from .chapters import Chapter
from .edges import MOST_EDGES, find_edges
from .model import Plan
from .pair_features import affinity
from .topics import group

LEAST_CORPUS, LEAST_SOURCE = 2000, 10  # pages
# A source of more pages, or with more of the corpus, has little company beside its own, and would double the memory.
MOST_SOURCE, MOST_SHARE = 20_000, 0.5
LEAST_COHESION = 0.05  # Folders that are filled by date or by hash have none.


class OwnOrder(NamedTuple):
    """What the networks make of one source alone."""

    ids: tuple[str, ...]
    edges: list[Edge]
    chapters: list[Chapter]
    confidence: dict[str, float]


def own_orders(documents: Sequence[Document], plan: Plan, declared: Container[str]) -> list[OwnOrder]:
    """`plan` is that of all the `documents`. A source that declares the place of any page has no need of this."""
    if len(documents) <= LEAST_CORPUS:
        return []
    wanted = (pages for pages in _courses(documents, plan) if not any(documents[page].id in declared for page in pages))
    return list(plan.threads(lambda pages: _alone(documents, plan, pages), wanted))


def _courses(documents: Sequence[Document], plan: Plan) -> Iterator[np.ndarray]:
    """The pages of each source whose ties stay within it more often than by chance."""
    members = defaultdict(list)
    for page, document in enumerate(documents):
        members[document.source].append(page)
    source = np.empty(len(documents), np.int32)
    for number, pages in enumerate(members.values()):
        source[pages] = number
    own, is_within = source[plan.pairs.target], source[plan.pairs.source] == source[plan.pairs.target]
    within, ties = (np.bincount(own, each, len(members)) for each in (plan.together * is_within, plan.together))
    for number, (name, pages) in enumerate(members.items()):
        share = len(pages) / len(documents)
        is_cohesive = within[number] > (share + LEAST_COHESION) * ties[number]
        if name and is_cohesive and LEAST_SOURCE <= len(pages) <= MOST_SOURCE and share <= MOST_SHARE:
            yield np.array(pages)


def _alone(documents: Sequence[Document], whole: Plan, pages: np.ndarray) -> OwnOrder:
    own, plan = [documents[page] for page in pages.tolist()], Plan(whole.model, whole.contents.only(pages))
    ids, rank = [page.id for page in own], plan.order.argsort()
    topic = group(affinity(plan.pairs, plan.together, rank), consecutive=True)[rank].tolist()
    runs = groupby(plan.order.tolist(), key=topic.__getitem__)
    chapters = [Chapter(tuple(ids[page] for page in run), "") for _, run in runs]
    order = tuple(id for chapter in chapters for id in chapter.ids)
    return OwnOrder(order, find_edges(own, plan, None), chapters, plan.confidence(ids, rank))


def with_own_edges(edges: Sequence[Edge], orders: Sequence[OwnOrder]) -> list[Edge]:
    """A page builds on its own source. An edge from another stays only for concepts that those edges leave out."""
    source = {id: number for number, each in enumerate(orders) for id in each.ids}
    into: dict[str, list[Edge]] = defaultdict(list)
    for edge in (edge for each in orders for edge in each.edges):
        into[edge.target].append(edge)
    for edge in edges:
        kept = into[edge.target]
        if edge.target not in source or (
            source.get(edge.source) != source[edge.target]
            and len(kept) < MOST_EDGES
            and not any(name in other.concepts for other in kept for name in edge.concepts)
        ):
            kept.append(edge)
    return [edge for kept in into.values() for edge in kept]
