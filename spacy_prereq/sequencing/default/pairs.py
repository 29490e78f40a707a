"""The pairs of pages that are worth comparing, and what a network sees of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from ...arrays import numbered, rank_within, stable_order
from ...classifiers.protocol import Spread
from ...network import ROWS_AT_ONCE, Network
from .profiles import CHANNELS, PLAIN_TRAITS, TRAITS, Channel, Profiles

NEIGHBOURS = {"similar": 8, "needed": 8, "relied on": 4, "phrases": 3, "whole title": 4, "title words": 2}
PAGES_AT_ONCE = 1024
MANY_PAGES, FEW_ITEMS = 2000, 20  # Past these, a page looks for neighbours by its weightier items alone.
FEW_PAGES = 200  # up to which all pairs are quicker to work out than the chosen ones
TABLE_CELLS, TABLES_AT_ONCE = 2**18, 16
LONG_ROW = 8  # times the number of neighbours wanted
LEAST_SPREAD, MOST_DEVIATIONS = 0.02, 3  # for a trait that is standardised
LEAST_TOTAL_FLOW = 0.05  # so that a channel that carries next to nothing is not scaled up
_SCALED = (*TRAITS, *(f"{name}, net" for name in CHANNELS), "neighbours")
PAGE_FEATURES = (*_SCALED, *PLAIN_TRAITS)
# The columns of `Pairs.inputs`, before any context.
PAIR_FEATURES = (
    *CHANNELS,
    *(f"{name}, back" for name in CHANNELS),
    *(f"{end}: {name}" for end in ("source", "target") for name in PAGE_FEATURES),
    "pages",
)


@dataclass(frozen=True)
class Pairs:
    """Each pair stands in both directions, sorted by target."""

    source: np.ndarray  # of shape (pairs,): a page's number
    target: np.ndarray
    opposite: np.ndarray  # the index of the same pair the other way round
    flows: np.ndarray  # of shape (pairs, CHANNELS): how much the target draws on the source
    traits: np.ndarray  # of shape (pages, PAGE_FEATURES), against the rest of the corpus
    threads: Spread = map

    @property
    def size(self) -> int:
        return len(self.traits)

    def flow(self, channel: str) -> np.ndarray:
        return self.flows[:, CHANNELS.index(channel)]

    def through(self, network: Network, context: Sequence[np.ndarray] = ()) -> np.ndarray:
        """The network's outputs for every pair, of shape (pairs, outputs)."""
        parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(self.source) + 1, ROWS_AT_ONCE))
        return np.vstack(list(self.threads(lambda rows: network(self.inputs(rows, context)), parts)))

    def inputs(self, rows: slice | np.ndarray = slice(None), context: Sequence[np.ndarray] = ()) -> np.ndarray:
        """A row for each of these pairs: PAIR_FEATURES, and then the columns of `context`."""
        source, target = self.source[rows], self.target[rows]
        scale = np.full((len(source), 1), np.log(self.size), np.float32)
        parts = [self.flows[rows], self.flows[self.opposite[rows]], self.traits[source], self.traits[target], scale]
        return np.hstack([*parts, *(part[rows] for part in context)])


def _candidates(channels: Mapping[str, Channel], size: int, given: np.ndarray, threads: Spread) -> np.ndarray:
    found = [given.astype(np.int64) @ scale for scale in ([size, 1], [1, size])]
    for name, most in NEIGHBOURS.items():
        nearest = partial(_nearest, channels[name].users(), channels[name].providers.T.tocsr(), most)
        for target, source in threads(nearest, range(0, size, PAGES_AT_ONCE)):
            found += [target * size + source, source * size + target]
    return numbered(np.concatenate(found))[0]


def _nearest(users: sparse.csr_array, providers: sparse.csr_array, most: int, start: int) -> tuple[np.ndarray, ...]:
    """The targets from `start` on, and the sources that each draws on most."""
    users = users[start : start + PAGES_AT_ONCE]
    if providers.shape[1] > MANY_PAGES:
        sizes = np.diff(users.indptr)
        users.data[users.data < (users.sum(axis=1) / (sizes + 1) * (sizes > FEW_ITEMS)).repeat(sizes)] = 0
        users.eliminate_zeros()
    product = users @ providers
    counts = np.diff(product.indptr)
    # Far below its row's mean, an entry of a long row cannot be among the strongest.
    floor = np.where(counts > LONG_ROW * most, product.sum(axis=1) / np.maximum(counts, 1), 0)
    kept = np.flatnonzero(product.data > floor.repeat(counts))
    target = np.arange(len(counts)).repeat(np.diff(np.searchsorted(kept, product.indptr)))
    others = product.indices[kept] != target + start
    kept, target = kept[others], target[others]
    strongest = rank_within(target, product.data[kept]) < most
    return target[strongest] + start, product.indices[kept[strongest]].astype(np.int64)


def sampled(channel: Channel, source: np.ndarray, target: np.ndarray, threads: Spread) -> np.ndarray:
    """The channel's flow for these pairs alone."""
    users = channel.users()
    pages = users.shape[0]
    if pages <= FEW_PAGES:
        return (users @ channel.providers.T).toarray()[target, source]
    step = max(int((TABLE_CELLS * pages / (users.nnz + pages)) ** 0.5), 1)
    starts = range(0, pages, step)
    shares = (starts[first : first + TABLES_AT_ONCE] for first in range(0, len(starts), TABLES_AT_ONCE))
    return np.concatenate(list(threads(partial(_read_tables, users, channel.providers, source, target), shares)))


def _read_tables(
    users: sparse.csr_array, providers: sparse.csr_array, source: np.ndarray, target: np.ndarray, starts: range
) -> np.ndarray:
    """A few targets at a time are spread in a table, for their sources to read."""
    column, table = np.zeros(users.shape[1], np.int32), np.zeros(0, np.float32)  # Column 0 is for unused items.
    values = []
    for start in starts:
        low, high = np.searchsorted(target, [start, start + starts.step])
        bounds = users.indptr[start : start + starts.step + 1]
        used, weights = users.indices[bounds[0] : bounds[-1]], users.data[bounds[0] : bounds[-1]]
        width, height = len(used) + 1, len(bounds) - 1
        if len(table) < width * height:
            table = np.zeros(2 * width * height, np.float32)
        column[used] = np.arange(1, width)
        cells = column[used] + (np.arange(height) * width).repeat(np.diff(bounds))
        table[cells] = weights
        offered = providers[source[low:high]]
        read = column.take(offered.indices)
        read += ((target[low:high] - start) * width).astype(np.int32).repeat(np.diff(offered.indptr))
        values.append(sparse.csr_array((offered.data, read, offered.indptr), (high - low, len(table))) @ table)
        table[cells], column[used] = 0, 0
    return np.concatenate(values)


def standardised(columns: np.ndarray) -> np.ndarray:
    """Each column in standard deviations from its mean."""
    centred = columns - columns.mean(axis=0)
    return (centred / (centred.std(axis=0) + LEAST_SPREAD)).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS).astype(np.float32)


def pair_pages(profiles: Profiles, prior: np.ndarray | None, given: np.ndarray, threads: Spread = map) -> Pairs:
    """Each page with its nearest few by each of NEIGHBOURS, so that the pairs are linear in the corpus.

    `given`, of shape (pairs, 2), has more that are to be compared.
    """
    traits, plain = profiles.traits(), profiles.plain_traits(prior)  # before the channels take up their memory
    channels, size = profiles.channels(), profiles.size
    target, source = np.divmod(_candidates(channels, size, given, threads), size)
    opposite = stable_order(source)
    flows = np.empty((len(source), len(CHANNELS)), np.float32)
    for column, name in enumerate(CHANNELS):
        values = sampled(channels.pop(name), source, target, threads)
        flow = flows[:, column] = np.log1p(values * (np.count_nonzero(values) + 1) / (values.sum() + LEAST_TOTAL_FLOW))
        traits[f"{name}, net"] = np.bincount(target, flow - flow[opposite], size) / np.sqrt(
            np.bincount(target, minlength=size) + 1
        )
    traits["neighbours"] = np.log1p(np.bincount(target, minlength=size))
    standing = standardised(np.column_stack([traits[name] for name in _SCALED]))
    return Pairs(source, target, opposite, flows, np.hstack([standing, plain]), threads)
