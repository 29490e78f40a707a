"""The default classifier's weights."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import pack, prefixed, section, softmax, unpack
from ...features.page import Page
from ...network import Network
from ..protocol import OTHER, ConceptRows
from .comparison import Part, live_rows, part_features, parts, split_by_concept
from .signals import HEADS, head_table, page_features, to_signals

MODES = {False: "discovered", True: "listed"}


@dataclass
class Model:
    heads: np.ndarray
    page: dict[bool, Network]  # by whether the concepts are listed
    corpus: dict[bool, Network]

    def signals(self, page: Page, logits: np.ndarray) -> np.ndarray:
        features = page_features(page, logits)
        return to_signals(features, self.page[page.mentions.listed](features))

    def refine(self, rows: ConceptRows) -> np.ndarray:
        classes = np.zeros((len(rows.page), 4), np.float32)
        classes[:, OTHER] = 1
        if len(live := live_rows(rows)):
            selections = split_by_concept(rows, live)
            results = rows.spread(partial(_classify, self.corpus[rows.listed]), parts(rows, selections))
            for chosen, result in zip(selections, results, strict=True):
                classes[chosen] = result
        return classes

    def to_bytes(self) -> bytes:
        arrays = {"heads": self.heads[:, : len(HEADS)]}
        for listed, mode in MODES.items():
            arrays |= prefixed(f"page.{mode}", self.page[listed].to_arrays())
            arrays |= prefixed(f"corpus.{mode}", self.corpus[listed].to_arrays())
        return pack(arrays, compressed=False)  # Inflating them would cost as much as reading five pages.

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        arrays = unpack(data)
        page, corpus = (
            {listed: Network.from_arrays(section(f"{step}.{mode}", arrays)) for listed, mode in MODES.items()}
            for step in ("page", "corpus")
        )
        return cls(head_table(arrays["heads"]), page, corpus)


def _classify(network: Network, part: Part) -> np.ndarray:
    return softmax(network(part_features(part)))
