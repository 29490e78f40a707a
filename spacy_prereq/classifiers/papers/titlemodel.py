"""TitleModel (Labutov et al., 2017, section 3.4): a title that names a concept is a noisy label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...schema import InputError
from ..protocol import UNLABELLED
from .contexts import Contexts
from .em import LatentLogistic

FIRST_SHARE = 0.2  # of outcomes, before anything is learnt


@dataclass(kw_only=True)
class TitleModel(LatentLogistic):
    """The priors are Beta parameters. After `fit`, `title_rates` is P(title | outcome) and P(title | prerequisite)."""

    outcome_prior: Sequence[float] = (4, 8)
    prerequisite_prior: Sequence[float] = (2, 100)

    def first_guess(self, rows: Contexts, labels: np.ndarray) -> np.ndarray:
        self.title_rates = [named / (named + unnamed) for named, unnamed in self._priors()]
        return self.expect(rows, labels, np.full(len(labels), FIRST_SHARE))

    def expect(self, rows: Contexts, labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Bayes' rule, and then the closed-form step for the two title probabilities."""
        if_outcome, if_not = (np.where(rows.titled, rate, 1 - rate) for rate in self.title_rates)
        outcome = probabilities * if_outcome
        targets = np.where(labels == UNLABELLED, outcome / (outcome + (1 - probabilities) * if_not), labels)
        self.title_rates = [
            float((weights[rows.titled].sum() + named) / (weights.sum() + named + unnamed))
            for weights, (named, unnamed) in zip((targets, 1 - targets), self._priors(), strict=True)
        ]
        return targets

    def _priors(self) -> tuple[Sequence[float], Sequence[float]]:
        priors = self.outcome_prior, self.prerequisite_prior
        if any(len(prior) != 2 or min(prior) <= 0 for prior in priors):
            raise InputError("each of titlemodel's priors must be two numbers above 0")
        return priors
