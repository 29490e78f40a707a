"""The default ordering: the declared order first, and content for all that it leaves open."""

from collections.abc import Mapping, Sequence
from itertools import compress, groupby, pairwise

import numpy as np

from ...schema import Chain, Document, Topic
from ..protocol import Collection, Ordered
from ..weights import ORDERING
from .asides import asides
from .by_source import OwnOrder, own_orders, with_own_edges
from .chapters import Chapter, declared_chapters
from .contents import Contents
from .declared import follow_chains
from .edges import find_edges, forward_apart, likeliest_needs
from .model import OrderModel, Plan
from .pair_features import affinity
from .places import Places
from .settling import VERY_LARGE
from .topic_names import name_topics
from .topics import topic_starts

_NO_LESSONS = ("overview", "reference", "other")


def order(collection: Collection) -> Ordered:
    """The networks order the pages by their content. What the authors declare then overrules them.

    A page such as "Contact us" is kept from the networks, so that it moves no other. Unless declared, it comes last.
    """
    documents = collection.documents
    contents = Contents.of_pages(collection.table)
    aside = asides(documents, collection.table.records, contents)
    contents = contents.only(np.flatnonzero(~aside))
    body = list(compress(documents, ~aside))
    body_ids = [document.id for document in body]
    chains = collection.declared([document.id for document in documents])
    model = OrderModel.from_bytes(collection.weights[ORDERING])
    plan = Plan(model, contents, Places.of(body_ids, chains), collection.threads)
    ids = [*(body_ids[page] for page in plan.order), *(document.id for document in compress(documents, aside))]
    chains = chains and collection.declared(ids)  # Content now breaks the ties that a declaration leaves.
    edges = find_edges(body, plan, Places.of(body_ids, chains))
    placed_by = {id: chain.evidence for chain in chains for id in chain.ids}
    own = own_orders(body, plan, placed_by)
    edges = with_own_edges(edges, own) if own else edges
    found = [Chain(each.ids, "content") for each in own]
    if chains:
        # A README or glossary that the authors left out of their order is tied to nearly every lesson. It parts none.
        apart = {each.id: each.kind for each in documents if each.kind in _NO_LESSONS and each.id not in placed_by}
        ties = [edge for edge in edges if edge.source not in apart and edge.target not in apart]
        ids = follow_chains(ids, [*chains, *found], ties, collection.likenesses)
        ids.sort(key=lambda id: apart.get(id, "overview") != "overview")
    elif own:
        taken = {id for chain in found for id in chain.ids}
        rest = Chain(tuple(id for id in ids[: len(body)] if id not in taken), "content")
        ids = follow_chains(ids, [*found, rest], edges, collection.likenesses)
    position = {id: index for index, id in enumerate(ids)}
    if chains:
        edges = forward_apart(edges, position)
    rank = np.array([position[id] for id in body_ids])
    topics = _topics(sorted(documents, key=lambda page: position[page.id]), plan, rank, chains, own, position)
    confidence = {id: value for id, value in plan.confidence(body_ids, rank).items() if id not in placed_by}
    confidence |= {id: value for each in own for id, value in each.confidence.items()}
    ordered = Ordered(ids, edges, topics, confidence, placed_by, seeks_edges=True)
    if not chains:
        return ordered
    levels = dict(zip(body_ids, plan.by_page.astype(float).round(3).tolist(), strict=True))
    return ordered._replace(levels=levels, draws_on=likeliest_needs(body_ids, plan))


def _topics(
    pages: list[Document],
    plan: Plan,
    rank: np.ndarray,
    chains: Sequence[Chain],
    own: Sequence[OwnOrder],
    position: Mapping[str, int],
) -> list[Topic]:
    """`pages` are in order, and `rank` has the place among them of each page of the plan."""
    ties = affinity(plan.pairs, plan.together, rank.argsort().argsort())
    chapters = list(declared_chapters(chains, {page.id: page for page in pages}))
    if plan.topic is not None and len(rank) >= VERY_LARGE and not chains:
        runs = groupby(plan.order.tolist(), key=plan.topic.__getitem__)
        chapters = [Chapter(ids, "") for _, run in runs if len(ids := tuple(pages[rank[page]].id for page in run)) > 1]
    chapters += [chapter for each in own for chapter in each.chapters]
    starts, titles = topic_starts(np.sort(rank), ties, chapters, position)
    return list(name_topics([pages[start:stop] for start, stop in pairwise([*starts, len(pages)])], titles))
