"""How alike two pages are in their words."""

from functools import lru_cache

import numpy as np

from ...arrays import look_up
from ...text.word_index import unpack_words
from ..index import Index

USUAL_LIKENESS = 0.2  # of neighbours, which stands in for pages that were saved without their words
PAGES_KEPT, PAIRS_KEPT = 1024, 4096


class Likeness:
    """The cosine of TF-IDF vectors. A word that only one page has is left out."""

    def __init__(self, index: Index) -> None:
        self._documents = index.documents
        keys, _ = unpack_words(page.word_index for page in index.documents.values())
        keys, pages = np.unique(keys, return_counts=True)
        self._keys, self._weights = keys[pages > 1], np.log((len(index.documents) + 1) / pages[pages > 1])
        self._vector = lru_cache(PAGES_KEPT)(self._vector_of)
        self._compared = lru_cache(PAIRS_KEPT)(self._compare)

    def _vector_of(self, page: str) -> tuple[np.ndarray, np.ndarray]:
        """The sorted numbers of its words, and their weights."""
        keys, doublings = unpack_words([self._documents[page].word_index])
        words = look_up(self._keys, keys)
        weights = self._weights[words[words >= 0]] * (1 + doublings[words >= 0])
        return words[words >= 0], weights / (np.linalg.norm(weights) or 1)

    def _compare(self, page: str, other: str) -> tuple[float, float]:
        """Their cosine, and what `covered` gives."""
        if not len(self._keys):
            return USUAL_LIKENESS, USUAL_LIKENESS
        (words, weights), (others, other_weights) = self._vector(page), self._vector(other)
        there = look_up(others, words)
        shared = weights[there >= 0]
        return float(shared @ other_weights[there[there >= 0]]), float(shared @ shared)

    def __call__(self, page: str | None, other: str | None) -> float:
        """Zero where one of them is None, as the page before the first is."""
        if page is None or other is None:
            return 0.0
        return self._compared(page, other)[0]

    def covered(self, page: str, other: str) -> float:
        """The share of the page's weight that lies in words which the other has too."""
        return self._compared(page, other)[1]
