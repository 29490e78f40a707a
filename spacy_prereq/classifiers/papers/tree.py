"""A decision tree. The paper has C4.5; this is scikit-learn's tree with the entropy criterion, pruned by cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .windows import Arrays, WindowClassifier


@dataclass(kw_only=True)
class DecisionTree(WindowClassifier):
    pruning: float = 0.001

    def learn(self, vectors: np.ndarray, taught: np.ndarray) -> Arrays:
        from sklearn.tree import DecisionTreeClassifier

        model = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, ccp_alpha=self.pruning, random_state=self.seed
        )
        return tree_arrays([model.fit(vectors, taught)])

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        return walk_trees(self.weights, vectors)


def tree_arrays(models: Sequence[Any]) -> Arrays:
    """Fitted trees end to end. They were grown depth first, so a node's left child is the next node."""
    trees = [model.tree_ for model in models]
    sizes = [tree.node_count for tree in trees]
    return {
        "roots": np.cumsum(sizes) - sizes,
        "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int32),  # negative at a leaf
        "jump": np.concatenate([tree.children_right - np.arange(tree.node_count) for tree in trees]).clip(0),
        "share": np.concatenate([tree.value[:, 0, 1] * (tree.feature < 0) for tree in trees]).astype(np.float16),
    }


def walk_trees(trees: Arrays, vectors: np.ndarray) -> np.ndarray:
    """The mean, over the trees, of the share of outcomes at each vector's leaf."""
    node = np.tile(trees["roots"], len(vectors))
    walking = np.arange(len(node))
    while len(walking := walking[trees["feature"][node[walking]] >= 0]):
        at = node[walking]
        node[walking] += np.where(vectors[walking // len(trees["roots"]), trees["feature"][at]], trees["jump"][at], 1)
    return trees["share"][node].reshape(len(vectors), -1).mean(axis=1, dtype=float)
