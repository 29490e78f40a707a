"""The default ordering's weights, and what they make of a corpus."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import pack, prefixed, section, sigmoid, unpack
from ...classifiers.protocol import Spread
from ...network import Network
from .contents import Contents
from .local_search import reading_order
from .pair_features import affinity, need_context, topic_context
from .pairs import Pairs, pair_pages
from .positions import Springs, page_inputs
from .profiles import Profiles
from .topics import group

NETWORKS = ("pages", "topics", "together", "needs")


class Plan(NamedTuple):
    pairs: Pairs
    order: np.ndarray
    positions: np.ndarray  # the gap between two gives the log odds that they are the right way round
    topic: np.ndarray
    together: np.ndarray  # for each pair, the probability that it lies in one topic
    needs: np.ndarray  # and that its target needs its source


def positions(network: Network, pairs: Pairs) -> np.ndarray:
    return Springs(pairs, pairs.through(network), network(page_inputs(pairs))).positions


def same_topic(network: Network, pairs: Pairs, context: np.ndarray) -> np.ndarray:
    logits = pairs.through(network, context)[:, 0]
    return sigmoid((logits + logits[pairs.opposite]) / 2)


def topic_means(topic: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(topic, values) / np.bincount(topic)


def topic_pairs(contents: Contents, topic: np.ndarray, threads: Spread = map) -> Pairs:
    return pair_pages(Profiles(contents.merged(topic)), threads)


def arrange(by_page: np.ndarray, topic: np.ndarray, by_topic: np.ndarray | None) -> np.ndarray:
    """The pages' positions, with each topic moved halfway to where it stands when read as one unit."""
    return by_page if by_topic is None else by_page + (by_topic - topic_means(topic, by_page))[topic] / 2


@dataclass
class OrderModel:
    pages: Network
    topics: Network
    together: Network
    needs: Network
    sureness: float  # scales gaps into log odds, as measured on books that the networks had not seen

    def plan(self, contents: Contents, threads: Spread = map) -> Plan:
        pairs = pair_pages(Profiles(contents), threads)
        by_page, context = positions(self.pages, pairs), topic_context(pairs)
        together = same_topic(self.together, pairs, context)
        needs = sigmoid(pairs.through(self.needs, need_context(pairs, context, by_page))[:, 0])
        topic = group(affinity(pairs, together))
        by_topic = positions(self.topics, topic_pairs(contents, topic, threads)) if topic.max() > 1 else None
        position = arrange(by_page, topic, by_topic)
        return Plan(
            pairs, reading_order(position, topic, pairs, needs), position * self.sureness, topic, together, needs
        )

    def to_bytes(self) -> bytes:
        arrays = {"sureness": np.array(self.sureness)}
        for name in NETWORKS:
            arrays |= prefixed(name, getattr(self, name).to_arrays())
        return pack(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "OrderModel":
        arrays = unpack(data)
        networks = {name: Network.from_arrays(section(name, arrays)) for name in NETWORKS}
        return cls(sureness=float(arrays["sureness"]), **networks)
