"""What the networks for "in one topic" and for "needs" see of a pair, beyond the pair itself."""

import numpy as np
from scipy import sparse

from ...arrays import rank_within
from .matrices import Entries
from .pairs import Pairs, sampled
from .profiles import Channel


def _standing(pairs: Pairs, values: np.ndarray) -> list[np.ndarray]:
    """How a pair ranks among those of its target, and of its source."""
    best = np.zeros(pairs.size, np.float32)
    np.maximum.at(best, pairs.target, values)
    rank, share = np.log1p(rank_within(pairs.target, values)), values / (best[pairs.target] + 1e-6)
    return [rank, rank[pairs.opposite], share, share[pairs.opposite]]


def topic_context(pairs: Pairs) -> np.ndarray:
    similarity = np.expm1(pairs.flow("similar"))
    similarity = (similarity + similarity[pairs.opposite]) / 2
    neighbours = Entries(pairs.target, pairs.source, pairs.size, pairs.size)
    weights = neighbours.unit(similarity)
    channel = Channel(neighbours.providers(weights), lambda: neighbours.users(weights))
    in_common = sampled(channel, pairs.source, pairs.target, pairs.threads)
    return np.array([*_standing(pairs, similarity), weights + weights[pairs.opposite], in_common], np.float32).T


def need_context(pairs: Pairs, context: np.ndarray, positions: np.ndarray) -> np.ndarray:
    standings = [
        column for name in ("relied on", "phrases", "title words") for column in _standing(pairs, pairs.flow(name))
    ]
    return np.hstack([context, np.array([positions[pairs.target] - positions[pairs.source], *standings], np.float32).T])


def affinity(pairs: Pairs, together: np.ndarray, rank: np.ndarray | None = None) -> sparse.csr_array:
    """Page by page; with `rank`, in that order."""
    rows, columns = (pairs.target, pairs.source) if rank is None else (rank[pairs.target], rank[pairs.source])
    return sparse.csr_array((together.astype(float) + 1e-6, (rows, columns)), shape=(pairs.size, pairs.size))
