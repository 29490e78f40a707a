"""A random forest."""

from dataclasses import dataclass

import numpy as np

from .tree import tree_arrays, walk_trees
from .windows import Arrays, WindowClassifier


@dataclass(kw_only=True)
class RandomForest(WindowClassifier):
    trees: int = 50

    def learn(self, vectors: np.ndarray, taught: np.ndarray) -> Arrays:
        from sklearn.ensemble import RandomForestClassifier

        return tree_arrays(RandomForestClassifier(self.trees, random_state=self.seed).fit(vectors, taught).estimators_)

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        return walk_trees(self.weights, vectors)
