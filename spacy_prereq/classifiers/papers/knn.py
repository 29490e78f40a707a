"""The k nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from .windows import Arrays, WindowClassifier, overlaps


@dataclass(kw_only=True)
class NearestNeighbours(WindowClassifier):
    k: int = 3

    def learn(self, vectors: np.ndarray, taught: np.ndarray) -> Arrays:
        return {"vectors": vectors, "taught": taught, "sizes": vectors.sum(axis=1).astype(np.float32)}

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        """Binary vectors often tie, and every example that is as near as the k-th gets a vote."""
        distances = self.weights["sizes"] - 2 * overlaps(vectors, self.weights["vectors"])  # less a constant a row
        kth = min(self.k, distances.shape[1]) - 1
        near = distances <= np.partition(distances, kth, axis=1)[:, kth, None]
        return np.count_nonzero(near & self.weights["taught"], axis=1) / np.count_nonzero(near, axis=1)
