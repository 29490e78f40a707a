"""SeqModel (Labutov et al., 2017, section 3.3): a book explains each concept in one unit.

It stands apart from `papers` because users import `posterior` from here.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..schema import Document, InputError
from .papers.contexts import Contexts
from .papers.em import LatentLogistic
from .protocol import OUTCOME, UNLABELLED


@dataclass(kw_only=True)
class SequenceModel(LatentLogistic):
    """The paper does not say where EM starts: from each unit's share of a concept's `mentions`, or from `uniform`."""

    start: str = "mentions"

    def first_guess(self, rows: Contexts, labels: np.ndarray) -> np.ndarray:
        if self.start not in ("mentions", "uniform"):
            raise InputError(f"unknown start {self.start!r}; choose from mentions, uniform")
        return self.expect(rows, labels, rows.mentions if self.start == "mentions" else np.ones(len(labels)))

    def expect(self, rows: Contexts, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Equation 5, over the units that the labels leave open."""
        placed = np.bincount(rows.concept, labels == OUTCOME)[rows.concept] > 0
        open_rows = (labels == UNLABELLED) & ~placed
        return normalised(probabilities * open_rows, rows.concept) + (labels == OUTCOME)


def normalised(probabilities: np.ndarray, concept: np.ndarray) -> np.ndarray:
    totals = np.bincount(concept, probabilities)[concept]
    return probabilities / np.where(totals > 0, totals, 1)


def posterior(documents: Iterable[Document], concept: str) -> dict[str, float]:
    """For each document of a course that mentions the concept, the probability that it is the one that explains it."""
    scores = {page.id: each.score for page in documents for each in page.concepts if each.name == concept}
    if not scores:
        raise InputError(f"no page has the concept {concept!r}")
    shares = normalised(np.array(list(scores.values())), np.zeros(len(scores), int))
    return dict(zip(scores, shares.tolist(), strict=True))
