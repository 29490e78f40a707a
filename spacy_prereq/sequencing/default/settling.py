"""From the springs' positions to the final ones: few needs point backwards, and a topic's pages stand together.

Each step is the minimum of a convex energy, so a small change in a page moves the positions only a little. A search
among orders, or a choice of topics before the order, would let one typo move whole chapters.
"""

import numpy as np

from ...arrays import sigmoid
from .pairs import Pairs
from .positions import at_rest

NEED_FORCE = 3.0  # with which a sure need that points backwards pushes its two pages
NEED_GAP = 0.5  # the scale of the gaps over which that force fades
PUSHES = 6
TOPIC_STIFFNESS, TOPIC_POWER = 30.0, 4  # The power leaves only the pairs that surely lie in one topic.
OWN_SHARE = 0.02  # of its own position that a page keeps, which orders the pages within a topic


def settled(
    pairs: Pairs, positions: np.ndarray, needs: np.ndarray, together: np.ndarray, holds: np.ndarray
) -> np.ndarray:
    """`positions`, `holds` and the result have shape (pages,), and the two kinds of probability (pairs,)."""
    positions = _pushed(pairs, positions, needs.astype(float))
    ties = together * np.minimum(holds[pairs.source], holds[pairs.target])
    return at_rest(pairs, TOPIC_STIFFNESS * ties**TOPIC_POWER, positions) + OWN_SHARE * positions


def _pushed(pairs: Pairs, start: np.ndarray, needs: np.ndarray) -> np.ndarray:
    """Newton's method on a logistic loss for each need, with a bound on its curvature so that no step overshoots."""
    source, target, positions = pairs.source, pairs.target, start
    curvature = NEED_FORCE / (4 * NEED_GAP) * (needs + needs[pairs.opposite])
    for _ in range(PUSHES):
        push = NEED_FORCE * needs * sigmoid((positions[source] - positions[target]) / NEED_GAP)
        forces = start - positions + np.bincount(target, push - push[pairs.opposite], pairs.size)
        positions = positions + at_rest(pairs, curvature, forces)
    return positions
