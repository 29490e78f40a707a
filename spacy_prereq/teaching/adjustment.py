"""What a user's labels add to the teaching model's opinion of a concept: a linear model of its name and contexts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import look_up, sigmoid, softmax
from ..features.page import Page
from ..text.templates import indicator_matrix
from .appraisal import DEFINED, OUTPUTS, logits_of
from .on_page import mention_hashes

BITS = 24
# These three were chosen on the model-labelled courses, with benchmarks/corrections.py.
CONTEXT_VALUE = 0.04  # of each template of a concept's mentions, beside 1 for its name
COST = 6.0  # of a label, against half the squared weights
STANDING_COST = 0.15  # of a change to a concept that was left with no label, against that of a label
STEPS = 60
# What a label says, and how far each class (no term, teaches, explains, needs, uses) bears it out.
OUTCOME, PREREQUISITE, MENTION, NOT_OUTCOME, UNLABELLED = *range(4), -1
SUPPORT = np.array([[0, 1, 0.25, 0, 0], [0, 0, 0, 1, 0.1], [1, 0, 0.1, 0, 0.3], [1, 0, 0.1, 1, 1]], np.float32)


def concept_features(page: Page) -> sparse.csr_array:
    """Of shape (n_concepts, 2 * 2**BITS): the mean of each one's mentions' templates, and its name."""
    groups, names = page.mentions.groups, page.mentions.keys.astype(np.uint32)
    shares = (CONTEXT_VALUE / groups.sizes[groups.labels]).astype(np.float32)
    means = sparse.csr_array((shares, (groups.labels.astype(np.int32), np.arange(len(shares), dtype=np.int32))))
    contexts = np.hstack(mention_hashes(page))
    used, compact = _compact(indicator_matrix(contexts, BITS))  # A product takes time for each column.
    pooled = means @ compact
    pooled = sparse.csr_array((pooled.data, used[pooled.indices], pooled.indptr), shape=(len(page), 2**BITS))
    return sparse.hstack([pooled, indicator_matrix(names[:, None], BITS)], format="csr")


def _compact(features: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """The columns that are in use, and the matrix of those alone."""
    used, columns = np.unique(features.indices, return_inverse=True)
    return used, sparse.csr_array((features.data, columns, features.indptr), shape=(features.shape[0], len(used)))


class Lessons(NamedTuple):
    """Concepts of labelled pages."""

    features: sparse.csr_array
    chances: np.ndarray  # (n_concepts, len(OUTPUTS)): the model's, before it is adjusted
    labels: np.ndarray  # OUTCOME to UNLABELLED


@dataclass(frozen=True)
class Adjustment:
    columns: np.ndarray  # sorted: those of `concept_features` that have weights
    weights: np.ndarray  # (n_columns, len(OUTPUTS))

    def __call__(self, features: sparse.csr_array) -> np.ndarray:
        """Of shape (n_concepts, len(OUTPUTS)): what to add to the logits."""
        used, compact = _compact(features)
        found, weights = look_up(self.columns, used), np.zeros((len(used), len(OUTPUTS)), np.float32)
        weights[found >= 0] = self.weights[found[found >= 0]]
        return compact @ weights

    def __add__(self, other: "Adjustment") -> "Adjustment":
        columns, rows = np.unique(np.append(self.columns, other.columns), return_inverse=True)
        weights = np.zeros((len(columns), len(OUTPUTS)), np.float16)
        np.add.at(weights, rows, np.vstack([self.weights, other.weights]))
        return Adjustment(columns, weights)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"columns": self.columns, "weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Adjustment":
        return cls(arrays["columns"], arrays["weights"])

    @classmethod
    def fit(cls, lessons: Lessons) -> "Adjustment":
        """The least change that bears the labels out. A concept with no label is drawn to stay as it was.

        That matters most for corrections, which are all errors: alone, they would teach it to reverse every opinion.
        """
        from scipy.optimize import minimize

        columns, features = _compact(lessons.features)
        start, known = logits_of(lessons.chances).astype(float), lessons.labels != UNLABELLED
        support, before = SUPPORT[lessons.labels[known]], softmax(start[:, :DEFINED])
        costs = COST * np.where(known, 1, STANDING_COST)
        defined = np.where(known & (lessons.labels != OUTCOME), 0, sigmoid(start[:, DEFINED]))

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            logits = start + features @ flat.reshape(-1, len(OUTPUTS))
            chances, odds, targets = softmax(logits[:, :DEFINED]), logits[:, DEFINED], before.copy()
            losses = -(before * np.log(chances)).sum(axis=1)
            likelihood = (chances[known] * support).sum(axis=1)
            losses[known], targets[known] = -np.log(likelihood), chances[known] * support / likelihood[:, None]
            losses += np.logaddexp(0, odds) - defined * odds
            slopes = np.column_stack([chances - targets, sigmoid(odds) - defined]) * costs[:, None]
            return costs @ losses + flat @ flat / 2, (features.T @ slopes).ravel() + flat

        zeros = np.zeros(len(columns) * len(OUTPUTS))
        weights = minimize(loss, zeros, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x
        return cls(columns.astype(np.int32), weights.reshape(-1, len(OUTPUTS)).astype(np.float16))
