"""The default classifier's weights."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import column_numbers, pack, prefixed, section, softmax, unpack
from ...features import in_corpus, on_page
from ...features.page import TEMPLATES, Page
from ...model import column_names
from ...network import Network
from ...text.templates import weight_table
from ..protocol import OTHER, ConceptRows
from .batches import BATCH_ROWS, batches, live_rows, split_by_concept
from .signals import mention_logits, to_signals

MODES = {False: "discovered", True: "listed"}
N_CLASSES = 4  # OTHER, TAUGHT, EARLIER and LATER


@dataclass
class Model:
    heads: np.ndarray  # a `weight_table` of the mention models
    page: dict[bool, Network]  # by whether the concepts are listed
    corpus: dict[bool, Network]
    templates: tuple[str, ...] = TEMPLATES  # those that the heads were fitted on

    def logits(self, page: Page) -> np.ndarray:
        """Of shape (n_mentions, n_heads)."""
        return mention_logits(page, self.heads, self.templates)

    def signals(self, page: Page, logits: np.ndarray) -> np.ndarray:
        """Of shape (n_concepts, n_signals)."""
        features = on_page.page_features(page, logits)
        return to_signals(features, page.page_by_page(self.page[page.mentions.listed], features))

    def refine(self, rows: ConceptRows, batch_rows: int = BATCH_ROWS) -> np.ndarray:
        """Probabilities of shape (n_rows, N_CLASSES)."""
        classes = np.zeros((len(rows.page), N_CLASSES), np.float32)
        classes[:, OTHER] = 1
        if len(live := live_rows(rows)):
            selections = split_by_concept(rows.concept, live, batch_rows)
            results = rows.spread(partial(_classify, self.corpus[rows.listed]), batches(rows, selections))
            for chosen, result in zip(selections, results, strict=True):
                classes[chosen] = result
        return classes

    def to_bytes(self) -> bytes:
        heads = on_page.HEADS
        arrays = {"heads": self.heads[:, : len(heads)], "head_names": np.array(heads)}
        arrays["templates"] = np.array(self.templates)
        for listed, mode in MODES.items():
            arrays |= prefixed(f"page.{mode}", self.page[listed].to_arrays(on_page.COLUMNS))
            arrays |= prefixed(f"corpus.{mode}", self.corpus[listed].to_arrays(in_corpus.COLUMNS))
        return pack(arrays, compressed=False)  # Inflating them would cost as much as reading five pages.

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        """Columns are matched by name. Weights that need one which is not computed raise InputError."""
        arrays = unpack(data)
        page, corpus = (
            {
                listed: Network.from_arrays(section(f"{step}.{mode}", arrays), columns, f"default.{step}")
                for listed, mode in MODES.items()
            }
            for step, columns in (("page", on_page.COLUMNS), ("corpus", in_corpus.COLUMNS))
        )
        templates = column_names(arrays, "templates", "default.templates")
        column_numbers(templates, TEMPLATES)
        heads = column_numbers(on_page.HEADS, column_names(arrays, "head_names", "default.heads"))
        return cls(weight_table(arrays["heads"], heads), page, corpus, templates)


def _classify(network: Network, batch: in_corpus.Batch) -> np.ndarray:
    return softmax(network(in_corpus.corpus_features(batch)))
