"""The default ordering's weights, and what they make of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import column_numbers, pack, prefixed, section, sigmoid, unpack
from ...classifiers.protocol import Spread
from ...network import Network
from .contents import Contents
from .pair_features import (
    NEED_CONTEXT,
    TOPIC_CONTEXT,
    affinity,
    content_context,
    declared_context,
    link_context,
    topic_context,
)
from .pairs import PAIR_FEATURES, Pairs, pair_pages
from .places import Places
from .positions import Springs, page_inputs
from .prior import PRIORS
from .profiles import Profiles
from .settling import LARGE, by_topic, settled, with_needs_first
from .topics import group

TIE_DIGITS = 6  # of a position, so that ties fall alike on any machine
# Each network's input columns, whose names are saved with it.
NETWORKS = {
    "pages": PAIR_FEATURES,
    "together": (*PAIR_FEATURES, *TOPIC_CONTEXT),
    "needs": (*PAIR_FEATURES, *NEED_CONTEXT),
}


@dataclass(frozen=True)
class OrderModel:
    """The three networks, and the prior. `Plan` runs them."""

    pages: Network  # places pages, through `Springs`
    together: Network  # says whether two pages lie in one topic
    needs: Network  # says whether one page is to be read first for another
    sureness: float  # scales gaps into log odds, as measured on books that the networks had not seen
    prior: np.ndarray | None = None  # of shape (word features, PRIORS). The weights of version 0.1 have none.

    def to_bytes(self) -> bytes:
        arrays = {"sureness": np.array(self.sureness)}
        for name, features in NETWORKS.items():
            arrays |= prefixed(name, getattr(self, name).to_arrays(features))
        if self.prior is not None:
            arrays |= {"prior.weights": self.prior.astype(np.float16), "prior.outputs": np.array(PRIORS)}
        return pack(arrays, compressed=False)  # Every run loads them.

    @staticmethod
    @lru_cache(maxsize=2)
    def from_bytes(data: bytes) -> "OrderModel":
        arrays = unpack(data)
        networks = {
            name: Network.from_arrays(section(name, arrays), features, f"ordering.{name}")
            for name, features in NETWORKS.items()
        }
        prior = None
        if saved := section("prior", arrays):
            prior = saved["weights"][:, column_numbers(PRIORS, saved["outputs"].tolist())].astype(np.float32)
        return OrderModel(sureness=float(arrays["sureness"]), prior=prior, **networks)


@dataclass
class Plan:
    """What a model makes of a corpus. Each step is worked out when it is first asked for, from the steps above it.

    Training reads the same steps: it fits one network, puts it in `model`, and goes on to the next one's inputs.
    """

    model: OrderModel
    contents: Contents
    places: Places | None = None  # Here they only add pairs to compare. `needs_in` takes them as evidence.
    threads: Spread = map

    @cached_property
    def pairs(self) -> Pairs:
        references = self.contents.references
        given = [np.column_stack([references["linked"], references["page"]])]
        given += [self.places.preceding()] if self.places else []
        return pair_pages(Profiles(self.contents), self.model.prior, np.vstack(given), self.threads)

    @cached_property
    def by_page(self) -> np.ndarray:
        """Each page's position before needs and topics are considered, of shape (pages,)."""
        network = self.model.pages
        return Springs(self.pairs, self.pairs.through(network), network(page_inputs(self.pairs))).positions

    @cached_property
    def topic_context(self) -> np.ndarray:
        """What the network `together` sees beside each pair, of shape (pairs, features)."""
        return topic_context(self.pairs)

    @cached_property
    def together(self) -> np.ndarray:
        """For each pair, the probability that it lies in one topic."""
        logits = self.pairs.through(self.model.together, [self.topic_context])[:, 0]
        return sigmoid((logits + logits[self.pairs.opposite]) / 2)

    @cached_property
    def _undeclared_context(self) -> list[np.ndarray]:
        links = link_context(self.pairs, self.contents.references)
        return [self.topic_context, content_context(self.pairs, self.by_page, self.together), links]

    def need_context(self, places: Places | None) -> list[np.ndarray]:
        """What the network `needs` sees beside each pair, in parts that each have a row for every pair."""
        return [*self._undeclared_context, declared_context(self.pairs, places, self.together)]

    def needs_in(self, places: Places | None) -> np.ndarray:
        """For each pair, the probability that its source is to be read first for its target, given these orders."""
        return sigmoid(self.pairs.through(self.model.needs, self.need_context(places))[:, 0])

    @cached_property
    def needs(self) -> np.ndarray:
        """The same, from content and links alone."""
        return self.needs_in(None)

    @cached_property
    def topic(self) -> np.ndarray | None:
        """Each page's topic, in a corpus so large that its topics are chosen before its order."""
        return group(affinity(self.pairs, self.together), consecutive=False) if self.pairs.size > LARGE else None

    @cached_property
    def order(self) -> np.ndarray:
        """The pages' numbers, in reading order."""
        positions = settled(self.pairs, self.by_page, self.needs, self.together, self.contents.holds())
        keys = positions if self.topic is None else np.vstack([by_topic(positions[0], self.topic), positions])
        return with_needs_first(np.lexsort(keys.round(TIE_DIGITS)[::-1]), self.pairs, self.needs, self.topic)

    def margins(self, rank: np.ndarray) -> np.ndarray:
        """For each pair, the gap between its positions: above zero if they agree with `rank`, each page's place."""
        source, target = self.pairs.source, self.pairs.target
        return (self.by_page[target] - self.by_page[source]) * np.sign(rank[target] - rank[source])

    def confidence(self, ids: Sequence[str], rank: np.ndarray) -> dict[str, float]:
        """For each page, the expected share of its related pages that `rank` puts on the right side of it."""
        right = sigmoid(self.model.sureness * self.margins(rank))
        totals, counts = (np.bincount(self.pairs.target, weights, len(rank)).tolist() for weights in (right, None))
        return {id: round(total / count, 3) for id, total, count in zip(ids, totals, counts, strict=True) if count}
