"""The NavEx baseline: a concept is an outcome of the first page that uses it."""

import numpy as np

from ...arrays import Groups, pack
from ...features.page import Page
from ...schema import InputError
from ..protocol import EARLIER, TAUGHT, Classifier, ConceptRows, Corpus, Prediction


class FirstOccurrence(Classifier):
    templates: tuple[str, ...] = ()
    threshold = 0.5
    needs_order = True

    def fit(self, corpus: Corpus) -> None:
        """There is nothing to learn."""

    def predict(self, page: Page) -> Prediction:
        """A page by itself is the first to use all its concepts."""
        return Prediction(np.ones(len(page)))

    def refine(self, rows: ConceptRows) -> np.ndarray:
        if rows.positions is None:
            raise InputError(
                "the classifier 'first-occurrence' needs a known order; give --order FILE, one id a line "
                "(order= in Python)"
            )
        first = is_first(rows.concept, rows.positions[rows.page])
        classes = np.zeros((len(first), 4), np.float32)
        classes[:, TAUGHT], classes[:, EARLIER] = first, ~first
        return classes

    def to_bytes(self) -> bytes:
        return pack({})

    def from_bytes(self, data: bytes) -> None:
        pass


def is_first(concept: np.ndarray, position: np.ndarray) -> np.ndarray:
    """Whether no row of the same concept has an earlier position. Concepts are numbered from 0."""
    return -position == Groups(concept).max(-position)[concept]
