"""The default ordering: declared order first, then topics, then the pages of each."""

from collections.abc import Sequence

import numpy as np

from ...arrays import sigmoid
from ...schema import Document
from ..protocol import Collection, Ordered
from ..weights import ORDERING
from .contents import Contents
from .declared import follow_chains
from .edges import find_edges, forward_apart
from .model import OrderModel, Plan
from .pair_features import affinity
from .places import Places
from .topics import group, name_topics


def order(collection: Collection) -> Ordered:
    """The networks order the pages by their content. What the authors declare then overrules them."""
    documents = collection.documents
    all_ids = [document.id for document in documents]
    chains = collection.declared(all_ids)
    model = OrderModel.from_bytes(collection.weights[ORDERING])
    plan = Plan(model, Contents.of_pages(collection.table), Places.of(all_ids, chains), collection.threads)
    ids = [all_ids[page] for page in plan.order]
    chains = chains and collection.declared(ids)  # Content now breaks the ties that a declaration leaves.
    edges = find_edges(documents, plan, Places.of(all_ids, chains))
    placed_by = {id: chain.evidence for chain in chains for id in chain.ids}
    if chains:
        ids = follow_chains(ids, chains, edges)
    position = {id: index for index, id in enumerate(ids)}
    if chains:
        edges = forward_apart(edges, position)
    rank = np.array([position[document.id] for document in documents])
    pages = np.argsort(rank)
    topic = group(affinity(plan.pairs, plan.together, rank), consecutive=True)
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
