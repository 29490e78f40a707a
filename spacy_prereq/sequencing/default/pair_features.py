"""What the networks for "in one topic" and for "needs" see of a pair, beyond the pair itself."""

import numpy as np
from scipy import sparse

from ...arrays import rank_within
from ...features.columns import stack
from .matrices import Entries
from .pairs import Pairs, sampled
from .profiles import Channel

_STANDINGS = ("rank", "rank back", "share", "share back")
_NEED_CHANNELS = ("relied on", "phrases", "title words")
TOPIC_CONTEXT = (*(f"similar, {name}" for name in _STANDINGS), "closeness", "neighbours in common")
_NEED_EXTRAS = ("gap", *(f"{channel}, {name}" for channel in _NEED_CHANNELS for name in _STANDINGS))
NEED_CONTEXT = (*TOPIC_CONTEXT, *_NEED_EXTRAS)


def _standing(pairs: Pairs, channel: str, values: np.ndarray) -> dict[str, np.ndarray]:
    """How a pair ranks among those of its target, and of its source."""
    best = np.zeros(pairs.size, np.float32)
    np.maximum.at(best, pairs.target, values)
    rank, share = np.log1p(rank_within(pairs.target, values)), values / (best[pairs.target] + 1e-6)
    columns = {"rank": rank, "rank back": rank[pairs.opposite], "share": share, "share back": share[pairs.opposite]}
    return {f"{channel}, {name}": column for name, column in columns.items()}


def topic_context(pairs: Pairs) -> np.ndarray:
    """Of shape (pairs, TOPIC_CONTEXT)."""
    similarity = np.expm1(pairs.flow("similar"))
    similarity = (similarity + similarity[pairs.opposite]) / 2
    neighbours = Entries(pairs.target, pairs.source, pairs.size, pairs.size)
    weights = neighbours.unit(similarity)
    channel = Channel(neighbours.providers(weights), lambda: neighbours.users(weights))
    columns = _standing(pairs, "similar", similarity) | {
        "closeness": weights + weights[pairs.opposite],
        "neighbours in common": sampled(channel, pairs.source, pairs.target, pairs.threads),
    }
    return stack({name: columns[name] for name in TOPIC_CONTEXT}, len(pairs.source))


def need_context(pairs: Pairs, context: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Of shape (pairs, NEED_CONTEXT), from `topic_context` and each page's position."""
    columns = {"gap": positions[pairs.target] - positions[pairs.source]}
    for channel in _NEED_CHANNELS:
        columns |= _standing(pairs, channel, pairs.flow(channel))
    return np.hstack([context, stack({name: columns[name] for name in _NEED_EXTRAS}, len(pairs.source))])


def affinity(pairs: Pairs, together: np.ndarray, rank: np.ndarray | None = None) -> sparse.csr_array:
    """Page by page; with `rank`, in that order."""
    rows, columns = (pairs.target, pairs.source) if rank is None else (rank[pairs.target], rank[pairs.source])
    return sparse.csr_array((together.astype(float) + 1e-6, (rows, columns)), shape=(pairs.size, pairs.size))
