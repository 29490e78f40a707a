"""Positions on a line that agree best with what the network expects of each page and each pair.

For a pair, the network gives the gap between its pages and how firmly to hold them to it; for a page, a position by
itself. The positions that strain these springs least solve one sparse linear system.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from ...arrays import sigmoid
from .pairs import Pairs

OUTPUTS = 3  # of the network
GAP, FIRMNESS, PLACE = range(OUTPUTS)  # The first two are read for a pair, and the third for a page by itself.
MOST_STIFFNESS = 4  # of a pair's spring, against that which holds a page to its own place
SLACK_LOGIT = 2  # makes the springs of an untrained network weak
DENSE_PAGES = 200  # up to which solving directly is quicker than conjugate gradients


def page_inputs(pairs: Pairs) -> np.ndarray:
    """A page by itself is shown to the network as a pair with no flows and no source."""
    blank = np.zeros((pairs.size, 2 * pairs.flows.shape[1] + pairs.traits.shape[1]), np.float32)
    return np.hstack([blank, pairs.traits, np.full((pairs.size, 1), np.log(pairs.size), np.float32)])


def at_rest(pairs: Pairs, stiffness: np.ndarray, forces: np.ndarray) -> np.ndarray:
    """Where the pages come to rest, of shape (pages,), each held to zero by a unit spring and pushed by its force.

    `stiffness`, of shape (pairs,), is the same in both directions.
    """
    diagonal = 1 + np.bincount(pairs.target, stiffness, pairs.size)
    if pairs.size <= DENSE_PAGES:
        dense = np.diag(diagonal.astype(float))
        dense[pairs.target, pairs.source] = -stiffness
        return np.linalg.solve(dense, forces)
    starts = np.searchsorted(pairs.target, np.arange(pairs.size + 1))
    coupling = sparse.csr_array((stiffness, pairs.source, starts), shape=(pairs.size, pairs.size))
    return cg(sparse.diags_array(diagonal) - coupling, forces, rtol=1e-6, M=sparse.diags_array(1 / diagonal))[0]


class Springs:
    """`by_pair` and `by_page` are the network's outputs, of shapes (pairs, OUTPUTS) and (pages, OUTPUTS)."""

    def __init__(self, pairs: Pairs, by_pair: np.ndarray, by_page: np.ndarray) -> None:
        self.pairs = pairs
        self.gap = by_pair[:, GAP] - by_pair[pairs.opposite, GAP]
        self._firmness = sigmoid(by_pair[:, FIRMNESS] + by_pair[pairs.opposite, FIRMNESS] - SLACK_LOGIT)
        self.stiffness = MOST_STIFFNESS * self._firmness.astype(float)
        forces = by_page[:, PLACE] + np.bincount(pairs.target, self.stiffness * self.gap, pairs.size)
        self.positions = at_rest(pairs, self.stiffness, forces)

    def gradient(self, by_position: np.ndarray) -> np.ndarray:
        """From a loss's gradient by the positions, to its gradient by the network's outputs: pairs, then pages."""
        source, target = self.pairs.source, self.pairs.target
        adjoint = at_rest(self.pairs, self.stiffness, by_position)
        pull, slack = adjoint[target] - adjoint[source], self.gap - (self.positions[target] - self.positions[source])
        gradient = np.zeros((len(source) + len(adjoint), OUTPUTS), np.float32)
        gradient[: len(source), GAP] = self.stiffness * pull
        gradient[: len(source), FIRMNESS] = pull * slack * self.stiffness * (1 - self._firmness)
        gradient[len(source) :, PLACE] = adjoint
        return gradient
