"""The final order: topics, then their pages, moved so that few needs point backwards.

This is a minimum feedback arc set, found by local search from the order of the positions.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from ...arrays import Groups, sigmoid
from .pairs import Pairs

NEED_WEIGHT = 5.0  # of a sure need that points backwards, against a pair that is surely the wrong way round
POSITION_PAGES = 8  # a page's position pulls on it as hard as this many pages would
WINDOW, PASSES = 96, 3  # how many items are rearranged together, and how often


def reading_order(position: np.ndarray, topic: np.ndarray, pairs: Pairs, needs: np.ndarray) -> np.ndarray:
    """The pages' numbers in order. `position` and `topic` have the shape (pages,), and `needs` (pairs,)."""
    position, needs = position.round(4), needs.astype(float).round(4)  # so that ties fall alike on any machine
    surplus, pull = NEED_WEIGHT * (needs - needs[pairs.opposite]), min(1, POSITION_PAGES / pairs.size)
    topics = Groups(topic)
    between = sparse.csr_array((surplus, (topic[pairs.source], topic[pairs.target])), shape=(len(topics),) * 2)
    centres = topics.mean(position)
    topic_order = _improved(np.argsort(centres, kind="stable"), [], between, centres, topics.sizes * pull**0.5)
    order = np.lexsort((position, np.argsort(topic_order)[topic]))
    within = sparse.csr_array((surplus, (pairs.source, pairs.target)), shape=(pairs.size,) * 2)
    return _improved(
        order, np.cumsum(topics.sizes[topic_order])[:-1].tolist(), within, position, np.full(pairs.size, pull**0.5)
    )


def _improved(
    order: np.ndarray, cuts: list[int], surplus: sparse.csr_array, position: np.ndarray, mass: np.ndarray
) -> np.ndarray:
    """Nothing moves across a cut, or out of its window, which keeps the search linear."""
    surplus, bounds = surplus[order][:, order], [0, *cuts, len(order)]
    result = order.copy()
    for low, high in pairwise(bounds):
        for start in range(low, high, WINDOW):
            window = slice(start, min(start + WINDOW, high))
            items = order[window]
            lead = 2 * sigmoid(position[items] - position[items, None]) - 1
            result[window] = items[
                _reinserted(surplus[window, window].toarray() + lead * np.outer(mass[items], mass[items]))
            ]
    return result


def _reinserted(gains: np.ndarray) -> list[int]:
    """Each item in turn goes to its best place. `gains[a, b]` is what is gained by having a before b."""
    order, costs = list(range(len(gains))), np.zeros(len(gains))
    for _ in range(PASSES):
        before = order.copy()
        for item in before:
            place = order.index(item)
            order.pop(place)
            gains[item].take(order).cumsum(out=costs[1:])
            best = int(costs.argmin())
            order.insert(best if costs[best] < costs[place] - 1e-9 else place, item)
        if order == before:
            break
    return order
