"""A support vector machine with a polynomial kernel."""

from dataclasses import dataclass

import numpy as np

from ...arrays import sigmoid
from .windows import Arrays, WindowClassifier, overlaps

MARGIN_ODDS = 2  # the log odds that a margin of 1 is read as


@dataclass(kw_only=True)
class SupportVectorMachine(WindowClassifier):
    degree: int = 2
    cost: float = 1.0

    def learn(self, vectors: np.ndarray, taught: np.ndarray) -> Arrays:
        from sklearn.svm import SVC

        gamma = 1 / max(float(vectors.sum(axis=1).mean()), 1)
        kernel = (gamma * overlaps(vectors, vectors) + 1) ** self.degree
        model = SVC(C=self.cost, kernel="precomputed").fit(kernel, taught)
        return {
            "support": vectors[model.support_],
            "dual": model.dual_coef_[0].astype(np.float32),
            "kernel": np.array([gamma, self.degree, model.intercept_[0]]),
        }

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        gamma, degree, intercept = self.weights["kernel"].tolist()
        kernel = (gamma * overlaps(vectors, self.weights["support"]) + 1) ** int(degree)
        return sigmoid(MARGIN_ODDS * (kernel @ self.weights["dual"] + intercept))
