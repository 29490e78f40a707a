"""The few likeliest needs of each page, with the concepts behind them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...arrays import rank_within
from ...schema import Concept, Document, Edge
from .pairs import Pairs

MOST_EDGES = 5  # into a page
LEAST_WEIGHT = 0.04
MOST_CONCEPTS = 6  # named for an edge


def strongest_edges(documents: Sequence[Document], pairs: Pairs, needs: np.ndarray) -> list[Edge]:
    """A pair that has no concept to show for it is no edge."""

    @lru_cache(maxsize=1)  # The pairs are sorted by target.
    def concepts(page: int) -> dict[str, Concept]:
        return {concept.name: concept for concept in documents[page].concepts}

    likely = np.flatnonzero(needs >= LEAST_WEIGHT)
    likely = likely[rank_within(pairs.target[likely], needs[likely]) < MOST_EDGES]
    chosen = zip(pairs.source[likely].tolist(), pairs.target[likely].tolist(), needs[likely].tolist(), strict=True)
    return [
        Edge(documents[source].id, documents[target].id, round(weight, 3), names)
        for source, target, weight in chosen
        if (names := _behind(documents[source].concepts, concepts(target)))
    ]


def _behind(source: list[Concept], target: dict[str, Concept]) -> tuple[str, ...]:
    """What the source teaches and the target uses or, failing that, what it comes nearest to teaching."""
    shared = [(given, target[given.name]) for given in source if given.name in target]
    shared = [(given, used) for given, used in shared if used.role != "outcome" or used.score < given.score]
    taught = [
        (used.role != "prerequisite", -used.count, used.name) for given, used in shared if given.role == "outcome"
    ]
    if taught:
        return tuple(name for _, _, name in sorted(taught)[:MOST_CONCEPTS])
    dwelt_on = [(-given.score * given.count, given.name) for given, used in shared if used.role != "outcome"]
    return tuple(name for _, name in sorted(dwelt_on)[:1])
