"""The orderings of Changuel, Labroche and Bouchon-Meunier (2015), sections 4.3 to 4.6."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ...schema import Document
from ..protocol import Collection, Ordered
from ..weights import PAIRWISE
from . import flows
from .pairwise import Preference
from .relation import Relation

Scoring = Callable[[Relation], np.ndarray]  # the higher a document's score, the earlier it is read


def rank(documents: Sequence[Document], scoring: Scoring) -> list[str]:
    """The ids, in the order that `scoring` gives them."""
    return _ranked(Relation(documents), scoring)


def _ranked(relation: Relation, scoring: Scoring) -> list[str]:
    """Ties keep the documents' order. Rounding stops the order of a sum's terms from breaking them."""
    return [relation.ids[index] for index in np.argsort(-scoring(relation).round(9), kind="stable")]


def order(collection: Collection, scoring: Scoring, mutual: bool = True) -> Ordered:
    """Pages whose authors declare an order take, in that order, the places that the method gives them."""
    relation = Relation(collection.documents)
    ids = _ranked(relation, scoring)
    place, placed_by = {id: index for index, id in enumerate(ids)}, {}
    for chain in collection.declared(list(ids)):
        for index, id in zip(sorted(place[id] for id in chain.ids), chain.ids, strict=True):
            ids[index], placed_by[id] = id, chain.evidence
    return Ordered(ids, relation.edges(mutual), placed_by=placed_by, seeks_edges=True)


def by_preference(collection: Collection) -> Ordered:
    """The ordering `pairwise`."""
    return order(collection, Preference.from_bytes(collection.weights[PAIRWISE]).wins)


SCORINGS: dict[str, Scoring] = {"succession": flows.succession} | {
    f"{matrix}-{flow}": partial(flows.score, matrix=matrix, flow=flow)
    for matrix in flows.MATRICES
    for flow in flows.FLOWS
}

succession = partial(order, scoring=SCORINGS["succession"])
sbm_leaving, sbm_entering, sbm_net = (partial(order, scoring=SCORINGS[f"sbm-{flow}"]) for flow in flows.FLOWS)
vm_leaving, vm_entering, vm_net = (partial(order, scoring=SCORINGS[f"vm-{flow}"]) for flow in flows.FLOWS)
cbbm_leaving, cbbm_entering, cbbm_net = (
    partial(order, scoring=SCORINGS[f"cbbm-{flow}"], mutual=False) for flow in flows.FLOWS
)
