"""The supervised model of Labutov et al. (2017), and their two baselines."""

from dataclasses import dataclass

import numpy as np

from ...schema import InputError
from ..protocol import UNLABELLED
from .common import check_labels
from .contexts import ContextClassifier, Contexts, Regression
from .first_occurrence import is_first

WEAK_LABELS = (None, "first-occurrence", "title")


@dataclass(kw_only=True)
class Logistic(ContextClassifier):
    """`weak_labels` gives the paper's baselines: rows with no label take one from the order or from the titles."""

    weak_labels: str | None = None

    @property
    def learns_unlabelled(self) -> bool:  # type: ignore[override]
        return self.weak_labels is not None

    def fit_rows(self, rows: Contexts, labels: np.ndarray) -> None:
        if self.weak_labels not in WEAK_LABELS:
            raise InputError(f"unknown weak_labels {self.weak_labels!r}; choose from first-occurrence, title")
        if self.weak_labels:
            guesses = rows.titled if self.weak_labels == "title" else is_first(rows.concept, rows.position)
            labels = np.where(labels == UNLABELLED, guesses, labels)
        check_labels(labels)
        known = np.flatnonzero(labels != UNLABELLED)
        regression = Regression(rows.features[known], self.penalty)
        self._keep(regression, regression.improve(labels[known], 100))
