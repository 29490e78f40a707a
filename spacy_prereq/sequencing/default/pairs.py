"""The pairs of pages that are worth comparing, and what a network sees of each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...arrays import rank_within
from ...network import ROWS_AT_ONCE, Network
from .profiles import Channel, Profiles

NEIGHBOURS = {"similar": 8, "relied on": 6, "phrases": 3, "whole title": 4, "title words": 2, "identifiers": 2}
PAGES_AT_ONCE = 1024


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
    for start in range(0, channel.users.shape[0], PAGES_AT_ONCE):
        yield start, channel.users[start : start + PAGES_AT_ONCE] @ channel.providers


def _candidates(channels: Mapping[str, Channel], size: int) -> np.ndarray:
    found = [np.zeros(0, np.int64)]
    for name, most in NEIGHBOURS.items():
        for start, product in _products(channels[name]):
            counts = np.diff(product.indptr)
            target = np.repeat(np.arange(len(counts)), counts)
            # Far below its row's mean, an entry of a long row cannot be among the strongest.
            floor = np.where(counts > 8 * most, product.sum(axis=1) / np.maximum(counts, 1), 0)
            kept = np.flatnonzero((product.indices != target + start) & (product.data > floor[target]))
            kept = kept[rank_within(target[kept], product.data[kept]) < most]
            target, source = target[kept] + start, product.indices[kept].astype(np.int64)
            found += [target * size + source, source * size + target]
    return np.unique(np.concatenate(found))


def sampled(channel: Channel, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    values = np.zeros(len(source), np.float32)
    for start, product in _products(channel):
        low, high = np.searchsorted(target, [start, start + PAGES_AT_ONCE])
        if high > low:
            values[low:high] = product[target[low:high] - start, source[low:high].copy()]
    return values


def standardised(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=0)
    return (centred / (centred.std(axis=0) + 0.02)).clip(-3, 3).astype(np.float32)


def pair_pages(profiles: Profiles) -> Pairs:
    channels, size = profiles.channels(), profiles.size
    codes = _candidates(channels, size)
    target, source = np.divmod(codes, size)
    opposite = np.searchsorted(codes, source * size + target)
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
