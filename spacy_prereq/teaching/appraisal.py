"""What the teaching model says of one page, before it is compared with the others."""

from typing import NamedTuple, get_args

import numpy as np

from ..arrays import sigmoid, softmax
from ..schema import PageKind

KINDS: tuple[PageKind, ...] = get_args(PageKind)
# The networks' outputs. The first five exclude each other; the last is "a sentence here defines it".
OUTPUTS = ("no_term", "teaches", "explains", "needs", "uses", "defined")
NO_TERM, TEACHES, EXPLAINS, NEEDS, USES, DEFINED = range(len(OUTPUTS))


class Appraisal(NamedTuple):
    kinds: np.ndarray  # (len(KINDS),): probabilities
    concepts: np.ndarray | None = None  # (n_concepts, len(OUTPUTS)): probabilities, by this page alone
    evidence: np.ndarray | None = None  # (n_mentions,): how well each would serve as its concept's evidence


def probabilities(logits: np.ndarray) -> np.ndarray:
    """From a network's outputs, of shape (n_rows, len(OUTPUTS))."""
    return np.column_stack([softmax(logits[:, :DEFINED]), sigmoid(logits[:, DEFINED])])
