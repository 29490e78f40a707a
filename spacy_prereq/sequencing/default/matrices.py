"""Sparse page-by-item matrices, kept small enough that their products are linear in the corpus."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import rank_within

PROVIDERS = 20  # for each item
NEGLIGIBLE = 1e-3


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
        return self._holders[self.item]

    @property
    def specificity(self) -> np.ndarray:
        """For each entry, its item's inverse document frequency."""
        return np.log((self.pages + 1) / self._holders.clip(1))[self.item]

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
        return np.bincount(self.item, values, self.items).astype(np.float32)[self.item]

    def by_page(self, values: np.ndarray) -> np.ndarray:
        """Of shape (pages,): the sum over each page's entries."""
        sums, filled = np.zeros(self.pages, np.float32), self._starts[:-1] < self._starts[1:]
        sums[filled] = np.add.reduceat(values, self._starts[:-1][filled], dtype=np.float64)
        return sums

    def unit(self, values: np.ndarray) -> np.ndarray:
        """The entries' values, scaled so that each page's have a length of one."""
        return values / np.sqrt(self.by_page(values**2) + NEGLIGIBLE)[self.page]

    def users(self, values: np.ndarray) -> sparse.csr_array:
        """Page by item."""
        return self._matrix(np.flatnonzero((values > 0) & self._is_shared), values)

    def providers(self, values: np.ndarray) -> sparse.csr_array:
        """Page by item, with only each item's strongest pages."""
        kept = (values > NEGLIGIBLE) & self._is_shared
        crowded = np.flatnonzero(kept & (np.bincount(self.item[kept], minlength=self.items) > PROVIDERS)[self.item])
        kept[crowded] = rank_within(self.item[crowded], values[crowded]) < PROVIDERS
        return self._matrix(np.flatnonzero(kept), values)

    def _matrix(self, rows: np.ndarray, values: np.ndarray) -> sparse.csr_array:
        starts = np.searchsorted(rows, self._starts).astype(np.int32)
        data = values[rows].astype(np.float32, copy=False), self.item[rows].astype(np.int32, copy=False), starts
        return sparse.csr_array(data, shape=(self.pages, self.items))
