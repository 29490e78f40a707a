"""From the springs' positions to the final ones: few needs point backwards, and a topic's pages stand together.

The first two steps each find the minimum of a convex energy, and the last joins only what is already close, so a small
change in a page moves the positions only a little. A search among orders, or a choice of topics before the order, lets
one added page move whole chapters.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...arrays import Groups, sigmoid
from .pairs import Pairs
from .positions import at_rest

NEED_FORCE = 3.0  # with which a sure need that points backwards pushes its two pages
NEED_GAP = 0.5  # the scale of the gaps over which that force fades
PUSHES = 6
TOPIC_STIFFNESS, TOPIC_POWER = 30.0, 4  # The power leaves only the pairs that surely lie in one topic.
FUSING_TIE, FUSING_GAP = 0.5, 0.02
PLAIN_LEAD = 0.25  # of one need over its opposite. Past this, the training courses' authors side with two in three.
LARGE, VERY_LARGE = 400, 600  # pages
OWN_SHARE = 0.02  # of its own position that a page keeps, which orders the pages within a topic


def settled(
    pairs: Pairs, positions: np.ndarray, needs: np.ndarray, together: np.ndarray, holds: np.ndarray
) -> np.ndarray:
    """Of shape (2, pages): the position of each page's group, and its own.

    `positions` and `holds` have shape (pages,), and the two kinds of probability (pairs,).
    """
    positions = _pushed(pairs, positions, needs.astype(float))
    ties = together * np.minimum(holds[pairs.source], holds[pairs.target])
    positions = at_rest(pairs, TOPIC_STIFFNESS * ties**TOPIC_POWER, positions) + OWN_SHARE * positions
    return _fused(pairs, positions, ties)


def by_topic(positions: np.ndarray, topic: np.ndarray) -> np.ndarray:
    """In a large corpus many subjects share each position, and would interleave. There a topic moves as one.

    That comes in by degrees, so that no one added page changes the method.
    """
    share = min((len(topic) - LARGE) / (VERY_LARGE - LARGE), 1)
    return share * Groups(topic).mean(positions)[topic] + (1 - share) * positions


def with_needs_first(order: np.ndarray, pairs: Pairs, needs: np.ndarray, topic: np.ndarray | None) -> np.ndarray:
    """Two neighbours change places where the first plainly needs the second, which any reader of the table would see.

    No page moves more than one place, or out of its `topic`.
    """
    rank, lead = order.argsort(), needs - needs[pairs.opposite]
    backward = (rank[pairs.source] == rank[pairs.target] + 1) & (lead > PLAIN_LEAD)
    if topic is not None:
        backward &= topic[pairs.source] == topic[pairs.target]
    swapped = order.copy()
    for at in rank[pairs.target[backward]][np.argsort(-lead[backward], kind="stable")].tolist():
        if (swapped[at : at + 2] == order[at : at + 2]).all():
            swapped[at : at + 2] = order[at + 1], order[at]
    return swapped


def _fused(pairs: Pairs, positions: np.ndarray, ties: np.ndarray) -> np.ndarray:
    """Tied pages that have nearly met close up, so that no page of another subject falls between them."""
    met = (ties > FUSING_TIE) & (abs(positions[pairs.source] - positions[pairs.target]) < FUSING_GAP)
    graph = sparse.csr_array((ties[met], (pairs.source[met], pairs.target[met])), shape=(pairs.size, pairs.size))
    groups = Groups(connected_components(graph, directed=False)[1])
    return np.stack([groups.mean(positions)[groups.labels], positions])


def _pushed(pairs: Pairs, start: np.ndarray, needs: np.ndarray) -> np.ndarray:
    """Newton's method on a logistic loss for each need, with a bound on its curvature so that no step overshoots."""
    source, target, positions = pairs.source, pairs.target, start
    curvature = NEED_FORCE / (4 * NEED_GAP) * (needs + needs[pairs.opposite])
    for _ in range(PUSHES):
        push = NEED_FORCE * needs * sigmoid((positions[source] - positions[target]) / NEED_GAP)
        forces = start - positions + np.bincount(target, push - push[pairs.opposite], pairs.size)
        positions = positions + at_rest(pairs, curvature, forces)
    return positions
