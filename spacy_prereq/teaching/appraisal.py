"""What the teaching model says of one page, before it is compared with the others."""

from typing import NamedTuple, Protocol, get_args, runtime_checkable

import numpy as np

from ..arrays import sigmoid, softmax
from ..features.page import Page
from ..schema import PageKind, Source

KINDS: tuple[PageKind, ...] = get_args(PageKind)
# The networks' outputs. The first five exclude each other; the last is "a sentence here defines it".
OUTPUTS = ("no_term", "teaches", "explains", "needs", "uses", "defined")
NO_TERM, TEACHES, EXPLAINS, NEEDS, USES, DEFINED = range(len(OUTPUTS))
LEAST_CHANCE = 1e-4  # Probabilities are kept in half precision, which rounds some to 0 or 1.


class Appraisal(NamedTuple):
    kinds: np.ndarray  # (n_pages, len(KINDS)): probabilities
    concepts: np.ndarray | None = None  # (n_concepts, len(OUTPUTS)): probabilities, by this page alone
    evidence: np.ndarray | None = None  # (n_mentions,): how well each would serve as its concept's evidence


def probabilities(logits: np.ndarray) -> np.ndarray:
    """From a network's outputs, of shape (n_rows, len(OUTPUTS))."""
    return np.column_stack([softmax(logits[:, :DEFINED]), sigmoid(logits[:, DEFINED])])


def logits_of(chances: np.ndarray) -> np.ndarray:
    """The inverse of `probabilities`."""
    chances = chances.astype(np.float32).clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.log(np.column_stack([chances[:, :DEFINED], chances[:, DEFINED] / (1 - chances[:, DEFINED])]))


def shifted(chances: np.ndarray, change: np.ndarray) -> np.ndarray:
    """The probabilities, with `change` added to their logits."""
    return probabilities(logits_of(chances) + change).astype(chances.dtype)


@runtime_checkable
class Reviser(Protocol):
    """A classifier that has its own opinion of what a reader would say."""

    def revise(self, source: Source, page: Page, appraisal: Appraisal) -> Appraisal:
        """The teaching model's appraisal of the page, improved. The corpus step starts from it."""
