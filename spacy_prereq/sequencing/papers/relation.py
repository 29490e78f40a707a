"""Which documents define and use which concepts, as sparse matrices."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy import sparse

from ...arrays import rank_within
from ...schema import Concept, Document, Edge

EDGES_INTO = 3
DEFINERS = 8  # of one concept that may get an edge, which keeps the number of candidates linear
ROWS_AT_ONCE = 256


class Relation:
    """Each matrix has a row for each document and a column for each concept."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.ids = [document.id for document in documents]
        names = sorted({concept.name for document in documents for concept in document.concepts})
        self._column = {name: index for index, name in enumerate(names)}
        self.defines = self.matrix(lambda concept: concept.role == "outcome")
        self.uses = self.matrix(lambda concept: concept.role == "prerequisite")
        counts = self.matrix(lambda concept: max(concept.count, 1) * (concept.role == "prerequisite"))
        self.use_shares = by_row(counts, counts.sum(axis=1))  # scoreUse, equation 9

    def __len__(self) -> int:
        return len(self.ids)

    def matrix(self, value: Callable[[Concept], float]) -> sparse.csr_array:
        concepts = [concept for document in self.documents for concept in document.concepts]
        values = np.fromiter(map(value, concepts), float, len(concepts))
        columns = np.array([self._column[concept.name] for concept in concepts], np.intp)
        starts = np.cumsum([0, *(len(document.concepts) for document in self.documents)])
        matrix = sparse.csr_array((values, columns, starts), shape=(len(self), len(self._column)))
        matrix.eliminate_zeros()
        return matrix

    def shared(self) -> Iterator[tuple[slice, sparse.csr_array, sparse.csr_array]]:
        """For a few rows i at a time, the sizes of φ(i, j) and of φ(j, i), equation 5."""
        users, definers = self.uses.T.tocsr(), self.defines.T.tocsr()
        for start in range(0, len(self), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            yield rows, self.defines[rows] @ users, self.uses[rows] @ definers

    def edges(self, mutual: bool = True) -> list[Edge]:
        """The strongest into each document, weighted as in the valued matrix. Unless `mutual`, equation 7 must hold."""
        likely = self.matrix(lambda concept: (concept.role == "outcome") * (1 + concept.score)).tocoo()
        likely.data = (rank_within(likely.col, likely.data) < DEFINERS).astype(float)
        likely.eliminate_zeros()
        pairs = (self.use_shares @ likely.T).tocsr().sorted_indices().tocoo()
        targets, sources, weights = pairs.row, pairs.col, pairs.data.round(9)
        if not mutual and len(weights):
            forward = (self.defines[sources] * self.uses[targets]).sum(axis=1)
            kept = forward > (self.defines[targets] * self.uses[sources]).sum(axis=1)
            targets, sources, weights = targets[kept], sources[kept], weights[kept]
        strongest = rank_within(targets, weights) < EDGES_INTO
        return list(map(self._edge, sources[strongest].tolist(), targets[strongest].tolist()))

    def _edge(self, source: int, target: int) -> Edge:
        defined = set(self.documents[source].named("outcome"))
        used = {
            each.name: max(each.count, 1) for each in self.documents[target].concepts if each.role == "prerequisite"
        }
        names = sorted(defined & used.keys(), key=lambda name: (-used[name], name))
        weight = sum(used[name] for name in names) / sum(used.values())
        return Edge(self.ids[source], self.ids[target], round(weight, 4), tuple(names))


def by_row(matrix: sparse.csr_array, divisors: np.ndarray) -> sparse.csr_array:
    """Each row over its divisor. A row whose divisor is zero is empty."""
    return (sparse.diags_array(1 / np.where(divisors > 0, divisors, 1)) @ matrix).tocsr()
