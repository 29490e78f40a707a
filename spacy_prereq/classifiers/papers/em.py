"""Expectation maximisation around the logistic regression, for labels that are latent."""

import logging
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from .contexts import ContextClassifier, Contexts, Regression

STEPS_A_ROUND = 10  # The M-step improves the weights, and leaves the rest to later rounds.
logger = logging.getLogger(__name__)


@dataclass(kw_only=True)
class LatentLogistic(ContextClassifier):
    """After `fit`, `rounds_run` and `converged` say how it went."""

    learns_unlabelled = True

    rounds: int = 10
    tolerance: float = 0.002

    @abstractmethod
    def first_guess(self, rows: Contexts, labels: np.ndarray) -> np.ndarray:
        """Each row's probability of being an outcome, before there are weights."""

    @abstractmethod
    def expect(self, rows: Contexts, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """The same, given the regression's probabilities."""

    def fit_rows(self, rows: Contexts, labels: np.ndarray) -> None:
        regression, targets = Regression(rows.features, self.penalty), self.first_guess(rows, labels)
        fitted = regression.improve(targets, 3 * STEPS_A_ROUND)
        self.rounds_run, self.converged = 1, False
        while self.rounds_run < self.rounds and not self.converged:
            previous, targets = targets, self.expect(rows, labels, fitted)
            fitted = regression.improve(targets, STEPS_A_ROUND)
            self.rounds_run += 1
            self.converged = bool(np.abs(targets - previous).mean() < self.tolerance)
        logger.debug("EM %s after %d rounds", "converged" if self.converged else "stopped", self.rounds_run)
        self._keep(regression, fitted)
