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


class Springs:
    """`by_pair` and `by_page` are the network's outputs, of shapes (pairs, OUTPUTS) and (pages, OUTPUTS)."""

    def __init__(self, pairs: Pairs, by_pair: np.ndarray, by_page: np.ndarray) -> None:
        self.pairs = pairs
        self.gap = by_pair[:, GAP] - by_pair[pairs.opposite, GAP]
        self._firmness = sigmoid(by_pair[:, FIRMNESS] + by_pair[pairs.opposite, FIRMNESS] - SLACK_LOGIT)
        self.stiffness = MOST_STIFFNESS * self._firmness.astype(float)
        self._diagonal = 1 + np.bincount(pairs.target, self.stiffness, pairs.size)
        starts = np.searchsorted(pairs.target, np.arange(pairs.size + 1))
        self._coupling = sparse.csr_array((self.stiffness, pairs.source, starts), shape=(pairs.size, pairs.size))
        self.positions = self._solve(
            by_page[:, PLACE] + np.bincount(pairs.target, self.stiffness * self.gap, pairs.size)
        )

    def _solve(self, forces: np.ndarray) -> np.ndarray:
        if self.pairs.size <= DENSE_PAGES:
            return np.linalg.solve(np.diag(self._diagonal) - self._coupling.toarray(), forces)
        system = sparse.diags_array(self._diagonal) - self._coupling
        return cg(system, forces, rtol=1e-6, M=sparse.diags_array(1 / self._diagonal))[0]

    def gradient(self, by_position: np.ndarray) -> np.ndarray:
        """From a loss's gradient by the positions, to its gradient by the network's outputs: pairs, then pages."""
        source, target = self.pairs.source, self.pairs.target
        adjoint = self._solve(by_position)
        pull, slack = adjoint[target] - adjoint[source], self.gap - (self.positions[target] - self.positions[source])
        gradient = np.zeros((len(source) + len(adjoint), OUTPUTS), np.float32)
        gradient[: len(source), GAP] = self.stiffness * pull
        gradient[: len(source), FIRMNESS] = pull * slack * self.stiffness * (1 - self._firmness)
        gradient[len(source) :, PLACE] = adjoint
        return gradient
