"""The default ordering's weights, and what they make of a corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import pack, prefixed, section, sigmoid, unpack
from ...classifiers.protocol import Spread
from ...network import Network
from .contents import Contents
from .local_search import reading_order
from .pair_features import NEED_CONTEXT, TOPIC_CONTEXT, affinity, need_context, topic_context
from .pairs import PAIR_FEATURES, Pairs, pair_pages
from .positions import Springs, page_inputs
from .profiles import Profiles
from .topics import group

# Each network's input columns, whose names are saved with it.
NETWORKS = {
    "pages": PAIR_FEATURES,
    "topics": PAIR_FEATURES,
    "together": (*PAIR_FEATURES, *TOPIC_CONTEXT),
    "needs": (*PAIR_FEATURES, *NEED_CONTEXT),
}
FEWEST_TOPICS = 3  # for them to be placed as units


@dataclass(frozen=True)
class OrderModel:
    """The four networks. `Plan` runs them."""

    pages: Network  # places pages, through `Springs`
    topics: Network  # places whole topics in the same way
    together: Network  # says whether two pages lie in one topic
    needs: Network  # says whether one page needs another
    sureness: float  # scales gaps into log odds, as measured on books that the networks had not seen

    def to_bytes(self) -> bytes:
        arrays = {"sureness": np.array(self.sureness)}
        for name, features in NETWORKS.items():
            arrays |= prefixed(name, getattr(self, name).to_arrays(features))
        return pack(arrays)

    @staticmethod
    @lru_cache(maxsize=2)
    def from_bytes(data: bytes) -> "OrderModel":
        arrays = unpack(data)
        networks = {
            name: Network.from_arrays(section(name, arrays), features, f"ordering.{name}")
            for name, features in NETWORKS.items()
        }
        return OrderModel(sureness=float(arrays["sureness"]), **networks)


def pair_units(contents: Contents, threads: Spread = map) -> Pairs:
    """The pairs of pages, or of topics, that are worth comparing."""
    return pair_pages(Profiles(contents), threads)


def topic_means(topic: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Of shape (topics,), from two arrays of shape (pages,)."""
    return np.bincount(topic, values) / np.bincount(topic)


def _positions(network: Network, pairs: Pairs) -> np.ndarray:
    return Springs(pairs, pairs.through(network), network(page_inputs(pairs))).positions


@dataclass
class Plan:
    """What a model makes of a corpus. Each step is worked out when it is first asked for, from the steps above it.

    Training reads the same steps: it fits one network, puts it in `model`, and goes on to the next one's inputs.
    """

    model: OrderModel
    contents: Contents
    pair: Callable[[Contents], Pairs] = pair_units

    @cached_property
    def pairs(self) -> Pairs:
        return self.pair(self.contents)

    @cached_property
    def by_page(self) -> np.ndarray:
        """Each page's position before topics are considered, of shape (pages,)."""
        return _positions(self.model.pages, self.pairs)

    @cached_property
    def topic_context(self) -> np.ndarray:
        """What the network `together` sees beside each pair, of shape (pairs, features)."""
        return topic_context(self.pairs)

    def need_context(self) -> np.ndarray:
        """The same for the network `needs`. It is not kept, since a large corpus has millions of pairs."""
        return need_context(self.pairs, self.topic_context, self.by_page)

    @cached_property
    def together(self) -> np.ndarray:
        """For each pair, the probability that it lies in one topic."""
        logits = self.pairs.through(self.model.together, self.topic_context)[:, 0]
        return sigmoid((logits + logits[self.pairs.opposite]) / 2)

    @cached_property
    def needs(self) -> np.ndarray:
        """For each pair, the probability that its target needs its source."""
        return self.needs_by(self.model.needs)

    def needs_by(self, network: Network) -> np.ndarray:
        """`needs`, as this network would give them."""
        return sigmoid(self.pairs.through(network, self.need_context())[:, 0])

    @cached_property
    def topic(self) -> np.ndarray:
        """Each page's topic, numbered from 0."""
        return group(affinity(self.pairs, self.together))

    def topic_pairs(self, topic: np.ndarray) -> Pairs | None:
        """The pairs of these topics, each read as one long page. None if there are too few to place."""
        return self.pair(self.contents.merged(topic)) if topic.max() + 1 >= FEWEST_TOPICS else None

    @cached_property
    def positions(self) -> np.ndarray:
        """`by_page`, with each topic moved halfway to where it stands when read as one unit."""
        if (pairs := self.topic_pairs(self.topic)) is None:
            return self.by_page
        shift = _positions(self.model.topics, pairs) - topic_means(self.topic, self.by_page)
        return self.by_page + shift[self.topic] / 2

    @cached_property
    def order(self) -> np.ndarray:
        """The pages' numbers, in reading order."""
        return reading_order(self.positions, self.topic, self.pairs, self.needs)

    def margins(self, rank: np.ndarray) -> np.ndarray:
        """For each pair, the gap between its positions: above zero if they agree with `rank`, each page's place."""
        source, target = self.pairs.source, self.pairs.target
        return (self.positions[target] - self.positions[source]) * np.sign(rank[target] - rank[source])
