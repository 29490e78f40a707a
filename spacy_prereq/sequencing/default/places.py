"""Where the declared orders put each page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...schema import Chain

PRECEDING = 4  # the pages before each that are compared with it, whatever their content


class Places(NamedTuple):
    """Both have shape (pages,)."""

    chain: np.ndarray  # the number of the declared order that holds the page, or -1
    place: np.ndarray  # in that order, from 0

    @classmethod
    def of(cls, ids: Sequence[str], chains: Sequence[Chain]) -> "Places | None":
        """None if there are no chains."""
        if not chains:
            return None
        known = set(ids)
        members = ([id for id in chain.ids if id in known] for chain in chains)
        places = {id: (number, place) for number, chain in enumerate(members) for place, id in enumerate(chain)}
        return cls(*np.array([places.get(id, (-1, 0)) for id in ids]).T)

    def steps(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """How many places each source stands before its target. It is zero where no order holds both."""
        together = (self.chain[source] == self.chain[target]) & (self.chain[target] >= 0)
        return (self.place[target] - self.place[source]) * together

    def preceding(self) -> np.ndarray:
        """Rows of (source, target): each page with the few just before it."""
        order = np.lexsort((self.place, self.chain))
        pairs = np.vstack([np.column_stack([order[:-back], order[back:]]) for back in range(1, PRECEDING + 1)])
        return pairs[self.steps(*pairs.T) > 0]
