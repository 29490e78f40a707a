"""How likely one document is to be a prerequisite of another (Labutov et al., 2017, section 5.5).

That paper leaves its formulas to another, so these are our own. Each gives a sparse matrix whose entry [i, j] scores
document i as a prerequisite of document j.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ...schema import Document
from .relation import Relation, by_row


def by_roles(documents: Sequence[Document]) -> sparse.csr_array:
    """The share of j's concepts, by weight, that j does not teach and i does."""
    relation = Relation(documents)
    weights, taught = _weights(relation), relation.matrix(lambda concept: concept.score)
    return _between(taught, by_row(weights - weights * taught, weights.sum(axis=1)))


def by_overlap(documents: Sequence[Document]) -> sparse.csr_array:
    """A baseline with no roles: the share of j's concepts, by weight, that i mentions."""
    weights = _weights(Relation(documents))
    return _between(weights.sign(), by_row(weights, weights.sum(axis=1)))


def by_similarity(documents: Sequence[Document]) -> sparse.csr_array:
    """A baseline with no roles and no direction: the cosine of the two documents' weights."""
    weights = _weights(Relation(documents))
    unit = by_row(weights, np.sqrt((weights * weights).sum(axis=1)))
    return _between(unit, unit)


def _weights(relation: Relation) -> sparse.csr_array:
    """TF-IDF: log(1 + mentions) times log(1 + documents / documents that mention it)."""
    counts = relation.matrix(lambda concept: np.log1p(max(concept.count, 1)))
    return (counts * np.log1p(len(relation) / counts.sign().sum(axis=0))).tocsr()


def _between(sources: sparse.csr_array, targets: sparse.csr_array) -> sparse.csr_array:
    scores = sources @ targets.T
    return (scores - sparse.diags_array(scores.diagonal())).tocsr()
