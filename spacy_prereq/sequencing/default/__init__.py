"""The default ordering: declared order first, then topics, then the pages of each."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...arrays import sigmoid
from ...model import FOLDER
from ...schema import Document
from ..protocol import Collection, Ordered
from .contents import Contents
from .declared import follow_chains
from .edges import strongest_edges
from .model import OrderModel, Plan
from .pair_features import affinity
from .topics import group, name_topics

WEIGHTS = FOLDER / "ordering.npz"


@cache
def _shipped() -> OrderModel:
    return OrderModel.from_bytes(WEIGHTS.read_bytes())


def order(collection: Collection, model: OrderModel | None = None) -> Ordered:
    documents = collection.documents
    plan = (model or _shipped()).plan(Contents.of_pages(collection.table), collection.threads)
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
    return Ordered(ids, edges, topics, confidence, placed_by)


def _confidence(documents: Sequence[Document], plan: Plan, rank: np.ndarray) -> dict[str, float]:
    source, target = plan.pairs.source, plan.pairs.target
    right = sigmoid((plan.positions[target] - plan.positions[source]) * np.sign(rank[target] - rank[source]))
    totals, counts = (np.bincount(target, weights, len(rank)).tolist() for weights in (right, None))
    return {
        page.id: round(total / count, 3) for page, total, count in zip(documents, totals, counts, strict=True) if count
    }
