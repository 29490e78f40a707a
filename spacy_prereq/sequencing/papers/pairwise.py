"""The pairwise ranker (section 4.6): an SVM with a polynomial kernel, on two attributes of a pair of documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from ...arrays import pack, unpack
from ...schema import Document, InputError
from .relation import Relation


def attributes(relation: Relation) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Pairs i < j, each with the share of either's concepts that it defines and the other uses.

    A pair that shares nothing has two zeros, which no classifier can order, so it is left out.
    """
    sizes = relation.defines.sum(axis=1) + relation.uses.sum(axis=1)
    for rows, forward, backward in relation.shared():
        pairs = (forward + 1j * backward).tocoo()  # One matrix, so that the two counts of a pair stay together.
        later = pairs.col > pairs.row + rows.start
        first, second, counts = pairs.row[later] + rows.start, pairs.col[later], pairs.data[later]
        yield first, second, np.column_stack([counts.real / sizes[first], counts.imag / sizes[second]])


@dataclass(frozen=True)
class Preference:
    """With two attributes, the kernel expands to a polynomial: `coefficients[a, b]` multiplies x**a * y**b."""

    coefficients: np.ndarray

    @classmethod
    def fit(
        cls, sequences: Iterable[Sequence[Document]], degree: int = 3, most_rows: int = 2000, seed: int = 0
    ) -> "Preference":
        """Each sequence is in its author's order. Every pair is shown both ways round."""
        from sklearn.svm import SVC

        blocks = [values for documents in sequences for _, _, values in attributes(Relation(documents))]
        pairs = np.random.default_rng(seed).permutation(np.vstack([np.zeros((0, 2)), *blocks]))[: most_rows // 2]
        if not len(pairs):
            raise InputError("no document uses a concept that another defines, so there are no pairs to learn from")
        gamma = 1 / (2 * (pairs**2).mean())
        model = SVC(kernel="poly", degree=degree, gamma=gamma, coef0=1, max_iter=1_000_000)
        model.fit(np.vstack([pairs, pairs[:, ::-1]]), np.repeat([1, 0], len(pairs)))
        x, y = gamma * model.support_vectors_.T
        coefficients = np.zeros((degree + 1, degree + 1))
        for a in range(degree + 1):
            for b in range(degree + 1 - a):
                coefficients[a, b] = comb(degree, a) * comb(degree - a, b) * model.dual_coef_[0] @ (x**a * y**b)
        return cls((coefficients - coefficients.T) / 2)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Preference":
        return cls(unpack(data)["coefficients"])

    def to_bytes(self) -> bytes:
        return pack({"coefficients": self.coefficients})

    def wins(self, relation: Relation) -> np.ndarray:
        """How many documents each is preferred to, less how many are preferred to it."""
        wins = np.zeros(len(relation))
        for first, second, values in attributes(relation):
            verdict = np.sign(
                np.polynomial.polynomial.polyval2d(values[:, 0], values[:, 1], self.coefficients).round(9)
            )
            wins += np.bincount(first, verdict, len(wins)) - np.bincount(second, verdict, len(wins))
        return wins
