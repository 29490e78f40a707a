"""The default ordering: declared order first, then topics, then the pages of each."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...arrays import sigmoid
from ...schema import Document
from ..protocol import Collection, Ordered
from ..weights import ORDERING
from .contents import Contents
from .declared import follow_chains
from .edges import strongest_edges
from .model import OrderModel, Plan, pair_units
from .pair_features import affinity
from .topics import group, name_topics


def order(collection: Collection) -> Ordered:
    """The networks order the pages by their content. What the authors declare then overrules them."""
    documents = collection.documents
    model = OrderModel.from_bytes(collection.weights[ORDERING])
    plan = Plan(model, Contents.of_pages(collection.table), partial(pair_units, threads=collection.threads))
    edges = strongest_edges(documents, plan.pairs, plan.needs)
    ids = [documents[page].id for page in plan.order]
    chains = collection.declared(ids)
    placed_by = {id: chain.evidence for chain in chains for id in chain.ids}
    if chains:
        ids = follow_chains(ids, chains, edges)
    position = {id: index for index, id in enumerate(ids)}
    rank = np.array([position[document.id] for document in documents])
    pages = np.argsort(rank)
    topic = group(affinity(plan.pairs, plan.together, rank), consecutive=True) if chains else plan.topic[pages]
    runs = np.split(pages, np.flatnonzero(np.diff(topic)) + 1)
    topics = list(name_topics([[documents[page] for page in run] for run in runs]))
    confidence = {id: value for id, value in _confidence(documents, plan, rank).items() if id not in placed_by}
    return Ordered(ids, edges, topics, confidence, placed_by, seeks_edges=True)


def _confidence(documents: Sequence[Document], plan: Plan, rank: np.ndarray) -> dict[str, float]:
    """For each page, the expected share of its related pages that `rank` puts on the right side of it."""
    target = plan.pairs.target
    right = sigmoid(plan.model.sureness * plan.margins(rank))
    totals, counts = (np.bincount(target, weights, len(rank)).tolist() for weights in (right, None))
    return {
        page.id: round(total / count, 3) for page, total, count in zip(documents, totals, counts, strict=True) if count
    }
