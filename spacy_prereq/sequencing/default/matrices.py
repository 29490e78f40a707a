"""Sparse page-by-item matrices, kept small enough that their products are linear in the corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import rank_within

PROVIDERS = 20  # for each item
NEGLIGIBLE = 1e-3
MANY_ENTRIES, SHARES = 2**18, 8  # Past so many, they are ranked a share of the items at a time, to save memory.


@dataclass(frozen=True)
class Entries:
    """Which pages hold which items (concepts or words), sorted by page."""

    page: np.ndarray
    item: np.ndarray
    pages: int
    items: int

    @property
    def frequency(self) -> np.ndarray:
        """For each entry, the number of pages that hold its item."""
        return self._holders.take(self.item)

    @property
    def specificity(self) -> np.ndarray:
        """For each entry, its item's inverse document frequency."""
        return np.log((self.pages + 1) / self._holders.clip(1)).take(self.item)

    @cached_property
    def _holders(self) -> np.ndarray:
        """Of shape (items,), which takes far less memory to keep than a number for each entry."""
        return np.bincount(self.item, minlength=self.items).astype(np.float32)

    @cached_property
    def _is_shared(self) -> np.ndarray:
        return self.frequency > 1

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.searchsorted(self.page, np.arange(self.pages + 1, dtype=self.page.dtype))

    def by_item(self, values: np.ndarray) -> np.ndarray:
        """For each entry, the sum over its item's entries."""
        return np.bincount(self.item, values, self.items).astype(np.float32).take(self.item)

    def by_page(self, values: np.ndarray) -> np.ndarray:
        """Of shape (pages,): the sum over each page's entries."""
        sums, filled = np.zeros(self.pages, np.float32), self._starts[:-1] < self._starts[1:]
        sums[filled] = np.add.reduceat(values, self._starts[:-1][filled], dtype=np.float32)
        return sums

    def of_page(self, values: np.ndarray) -> np.ndarray:
        """For each entry, its page's value."""
        return values.repeat(np.diff(self._starts))

    def unit(self, values: np.ndarray) -> np.ndarray:
        """The entries' values, scaled so that each page's have a length of one."""
        return values / self.of_page(np.sqrt(self.by_page(values**2) + NEGLIGIBLE))

    def users(self, values: np.ndarray) -> sparse.csr_array:
        """Page by item."""
        return self._matrix(np.flatnonzero((values > 0) & self._is_shared), values)

    def providers(self, values: np.ndarray) -> sparse.csr_array:
        """Page by item, with only each item's strongest pages."""
        kept = (values > NEGLIGIBLE) & self._is_shared
        is_crowded = kept & (np.bincount(self.item[kept], minlength=self.items) > PROVIDERS).take(self.item)
        step = self.items // SHARES + 1 if np.count_nonzero(is_crowded) > MANY_ENTRIES else self.items + 1
        for first in range(0, self.items, step):
            rows = np.flatnonzero(is_crowded & (self.item >= first) & (self.item < first + step))
            kept[rows] = rank_within(self.item[rows] - first, values[rows]) < PROVIDERS
        return self._matrix(np.flatnonzero(kept), values)

    def _matrix(self, rows: np.ndarray, values: np.ndarray) -> sparse.csr_array:
        starts = np.searchsorted(rows, self._starts).astype(np.int32)
        data = values[rows].astype(np.float32, copy=False), self.item[rows].astype(np.int32, copy=False), starts
        return sparse.csr_array(data, shape=(self.pages, self.items))
