"""The pairs of pages that are worth comparing, and what a network sees of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import stable_order
from ...classifiers.protocol import Spread
from ...network import ROWS_AT_ONCE, Network
from .flows import near_flows
from .profiles import CHANNELS, PLAIN_TRAITS, TRAITS, Profiles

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
        """`network(self.inputs())`, of shape (pairs, outputs). A page's share of the first layer is worked out once."""
        (weights, bias), *later = network.layers
        first, traits = 2 * len(CHANNELS), self.traits.shape[1]
        of_source, of_target = slice(first, first + traits), slice(first + traits, len(PAIR_FEATURES))
        of_pair = np.r_[:first, len(PAIR_FEATURES) : len(weights)]

        def share(columns: slice | np.ndarray, bias: np.ndarray) -> Network:
            return Network(network.low[columns], network.high[columns], [(weights[columns], bias)])

        nothing, scale = np.zeros_like(bias), np.full((self.size, 1), np.log(self.size), np.float32)
        as_source = share(of_source, nothing)(self.traits)
        as_target = share(of_target, nothing)(np.hstack([self.traits, scale]))
        as_pair, rest = share(of_pair, bias), Network(nothing, np.full_like(bias, np.inf), later)  # Clipping is ReLU.

        def outputs(start: int) -> np.ndarray:
            rows = slice(start, start + ROWS_AT_ONCE)
            back = self.flows.take(self.opposite[rows], axis=0)
            sums = as_pair(np.hstack([self.flows[rows], back, *(part[rows] for part in context)]))
            sums += as_source.take(self.source[rows], axis=0)
            sums += as_target.take(self.target[rows], axis=0)
            return rest(sums)

        return np.vstack(list(self.threads(outputs, range(0, len(self.source) + 1, ROWS_AT_ONCE))))

    def inputs(self, rows: slice | np.ndarray = slice(None), context: Sequence[np.ndarray] = ()) -> np.ndarray:
        """A row for each of these pairs: PAIR_FEATURES, and then the columns of `context`."""
        source, target = self.source[rows], self.target[rows]
        scale = np.full((len(source), 1), np.log(self.size), np.float32)
        parts = [self.flows[rows], self.flows[self.opposite[rows]], self.traits[source], self.traits[target], scale]
        return np.hstack([*parts, *(part[rows] for part in context)])


def standardised(columns: np.ndarray) -> np.ndarray:
    """Each column in standard deviations from its mean."""
    centred = columns - columns.mean(axis=0)
    return (centred / (centred.std(axis=0) + LEAST_SPREAD)).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS).astype(np.float32)


def pair_pages(profiles: Profiles, prior: np.ndarray | None, given: np.ndarray, threads: Spread = map) -> Pairs:
    """Each page with its nearest few, so that the pairs are linear in the corpus.

    `given`, of shape (pairs, 2), has more that are to be compared.
    """
    traits, plain = profiles.traits(), profiles.plain_traits(prior)  # before the channels take up their memory
    size, flows = profiles.size, {}
    source, target, sums = near_flows(profiles.channels(), size, given, threads)
    del profiles  # The channels hold what they need of it, and go one by one.
    opposite, neighbours = stable_order(source), np.bincount(target, minlength=size)
    for name, values in sums:
        flow = flows[name] = np.log1p(values * (np.count_nonzero(values) + 1) / (values.sum() + LEAST_TOTAL_FLOW))
        traits[f"{name}, net"] = np.bincount(target, flow - flow[opposite], size) / np.sqrt(neighbours + 1)
    traits["neighbours"] = np.log1p(neighbours)
    standing = standardised(np.column_stack([traits[name] for name in _SCALED]))
    by_channel = np.stack([flows[name] for name in CHANNELS], axis=1, dtype=np.float32)
    return Pairs(source, target, opposite, by_channel, np.hstack([standing, plain]), threads)
