"""The pairs of pages that are worth comparing, and what a network sees of each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...arrays import numbered, rank_within, stable_order
from ...network import ROWS_AT_ONCE, Network
from .profiles import Channel, Profiles

NEIGHBOURS = {"similar": 8, "relied on": 6, "phrases": 3, "whole title": 4, "title words": 2, "identifiers": 2}
PAGES_AT_ONCE = 1024
FEW_PAGES = 200  # up to which all pairs are quicker to work out than the chosen ones
TABLE_CELLS = 2**18


@dataclass(frozen=True)
class Pairs:
    """Each pair stands in both directions, sorted by target."""

    source: np.ndarray
    target: np.ndarray
    opposite: np.ndarray  # the index of the same pair the other way round
    flows: np.ndarray  # how much the target draws on the source, by channel
    traits: np.ndarray  # of each page, against the rest of the corpus
    names: tuple[str, ...]  # of the channels, and then of the traits

    @property
    def size(self) -> int:
        return len(self.traits)

    def flow(self, channel: str) -> np.ndarray:
        return self.flows[:, self.names.index(channel)]

    def with_guesses(self, guesses: np.ndarray) -> "Pairs":
        traits = np.hstack([self.traits, standardised(10 * guesses)])
        return replace(self, traits=traits, names=(*self.names, "wording, in topic", "wording, in book"))

    def through(self, network: Network, context: np.ndarray | None = None) -> np.ndarray:
        parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(self.source) + 1, ROWS_AT_ONCE))
        return np.vstack([network(self.inputs(rows, context)) for rows in parts])

    def inputs(self, rows: slice = slice(None), context: np.ndarray | None = None) -> np.ndarray:
        source, target = self.source[rows], self.target[rows]
        scale = np.full((len(source), 1), np.log(self.size), np.float32)
        parts = [self.flows[rows], self.flows[self.opposite[rows]], self.traits[source], self.traits[target], scale]
        return np.hstack(parts if context is None else [*parts, context[rows]])


def _products(channel: Channel) -> Iterator[tuple[int, sparse.csr_array]]:
    users, providers = channel.users(), channel.providers.T.tocsr()
    for start in range(0, users.shape[0], PAGES_AT_ONCE):
        yield start, users[start : start + PAGES_AT_ONCE] @ providers


def _candidates(channels: Mapping[str, Channel], size: int) -> np.ndarray:
    found = [np.zeros(0, np.int64)]
    for name, most in NEIGHBOURS.items():
        for start, product in _products(channels[name]):
            counts = np.diff(product.indptr)
            # Far below its row's mean, an entry of a long row cannot be among the strongest.
            floor = np.where(counts > 8 * most, product.sum(axis=1) / np.maximum(counts, 1), 0)
            kept = np.flatnonzero(product.data > floor.repeat(counts))
            target = np.arange(len(counts)).repeat(np.diff(np.searchsorted(kept, product.indptr)))
            others = product.indices[kept] != target + start
            kept, target = kept[others], target[others]
            strongest = rank_within(target, product.data[kept]) < most
            target, source = target[strongest] + start, product.indices[kept[strongest]].astype(np.int64)
            found += [target * size + source, source * size + target]
    return numbered(np.concatenate(found))[0]


def sampled(channel: Channel, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The channel's flow for these pairs alone. A few targets at a time are spread in a table, for sources to read."""
    values, users = np.zeros(len(source), np.float32), channel.users()
    pages, items = users.shape
    if pages <= FEW_PAGES:
        return (users @ channel.providers.T).toarray()[target, source]
    step = max(int((TABLE_CELLS * pages / (users.nnz + pages)) ** 0.5), 1)
    column, table = np.zeros(items, np.intp), np.zeros(0, np.float32)  # Column 0 is for items that no target uses.
    for start in range(0, pages, step):
        low, high = np.searchsorted(target, [start, start + step])
        bounds = users.indptr[start : start + step + 1]
        used, weights = users.indices[bounds[0] : bounds[-1]], users.data[bounds[0] : bounds[-1]]
        width, height = len(used) + 1, len(bounds) - 1
        if len(table) < width * height:
            table = np.zeros(2 * width * height, np.float32)
        column[used] = np.arange(1, width)
        cells = column[used] + (np.arange(height) * width).repeat(np.diff(bounds))
        table[cells] = weights
        offered = channel.providers[source[low:high]]
        read = column.take(offered.indices) + ((target[low:high] - start) * width).repeat(np.diff(offered.indptr))
        values[low:high] = sparse.csr_array((offered.data, read, offered.indptr), (high - low, len(table))) @ table
        table[cells], column[used] = 0, 0
    return values


def standardised(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    return (centred / (centred.std(axis=0) + 0.02)).clip(-3, 3).astype(np.float32)


def pair_pages(profiles: Profiles) -> Pairs:
    channels, size = profiles.channels(), profiles.size
    codes = _candidates(channels, size)
    target, source = np.divmod(codes, size)
    opposite = stable_order(source)
    flows = np.empty((len(codes), len(channels)), np.float32)
    traits = profiles.traits()
    for column, (name, channel) in enumerate(channels.items()):
        values = sampled(channel, source, target)
        flow = flows[:, column] = np.log1p(values * (np.count_nonzero(values) + 1) / (values.sum() + 0.05))
        traits[f"{name}, net"] = np.bincount(target, flow - flow[opposite], size) / np.sqrt(
            np.bincount(target, minlength=size) + 1
        )
    traits["neighbours"] = np.log1p(np.bincount(target, minlength=size))
    return Pairs(
        source, target, opposite, flows, standardised(np.column_stack(list(traits.values()))), (*channels, *traits)
    )
