"""The teaching model's weights, and what they make of a page and of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import column_numbers, pack, prefixed, section, softmax, unpack
from ..classifiers.protocol import Prediction
from ..features.columns import stack
from ..features.kinds import kind_features, only_looks_like_overview, titled_kind
from ..features.outline import outline_of
from ..features.page import TEMPLATES, Page
from ..features.prominence import prominence
from ..network import Network
from ..schema import Source
from ..text.templates import buckets, weight_table
from . import in_corpus, on_page
from .adjustment import Adjustment, concept_features
from .appraisal import KINDS, Appraisal, probabilities, shifted

KIND_BITS = 16


@dataclass(frozen=True)
class NamedNetwork:
    """A network that takes its input columns by name."""

    network: Network
    features: tuple[str, ...]

    def inputs(self, columns: Mapping[str, ArrayLike], n_rows: int) -> np.ndarray:
        if not columns.keys() >= set(self.features):
            column_numbers(self.features, tuple(columns))  # names what is missing
        return stack({name: columns[name] for name in self.features}, n_rows)

    def __call__(self, columns: Mapping[str, ArrayLike], n_rows: int) -> np.ndarray:
        return probabilities(self.network(self.inputs(columns, n_rows)))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self.network.to_arrays(self.features)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "NamedNetwork":
        return cls(Network.from_arrays(arrays), tuple(arrays["features"].tolist()))


@dataclass(frozen=True)
class TeachingModel:
    kinds: np.ndarray  # (2**KIND_BITS, len(KINDS))
    context: np.ndarray  # (2**BITS, TABLE_WIDTH): the mention models' weights for the templates
    sentence: np.ndarray  # (2**SENTENCE_BITS, TABLE_WIDTH): and for the words of the sentence
    page: NamedNetwork
    corpus: NamedNetwork
    adjustment: Adjustment | None = None  # from a user's labels

    def appraise(self, sources: Sequence[Source], page: Page, prediction: Prediction | None) -> Appraisal:
        """Each page's kind and, given a prediction with the default classifier's signals, its concepts."""
        tokens, outline = page.tokens, outline_of(sources, page.tokens)
        kinds = kind_probabilities(self.kinds, kind_features(sources, tokens, outline))
        for number, source in enumerate(sources):
            if stated := titled_kind(source.title, tokens.language):
                kinds[number] = _certainly(stated)
        said = kinds.copy()
        for number in np.flatnonzero(kinds.argmax(axis=1) == KINDS.index("overview")).tolist():
            if only_looks_like_overview(sources[number], tokens.word_counts[number], tokens.language):
                said[number] = _certainly("lesson")
        if prediction is None or prediction.signals is None or not len(page):
            return Appraisal(said)
        logits = on_page.mention_logits(page, self.context, self.sentence)
        columns = prominence(sources, page, outline) | on_page.page_columns(page, prediction.signals, logits, kinds)
        chances = probabilities(page.page_by_page(self.page.network, self.page.inputs(columns, len(page))))
        return Appraisal(said, chances.astype(np.float16), on_page.evidence(page, logits, prediction.evidence))

    def adjusted(self, page: Page, appraisal: Appraisal) -> Appraisal:
        """With what was learnt from a user's labels."""
        if self.adjustment is None or appraisal.concepts is None:
            return appraisal
        return appraisal._replace(concepts=shifted(appraisal.concepts, self.adjustment(concept_features(page))))

    def to_bytes(self) -> bytes:
        heads = len(on_page.HEADS)
        return pack(
            {
                "kinds": self.kinds.astype(np.float16),
                "context": self.context[:, :heads],
                "sentence": self.sentence[:, :heads],
                "heads": np.array(on_page.HEADS),
                "templates": np.array([*TEMPLATES, *on_page.OWN_TEMPLATES]),
                **prefixed("page", self.page.to_arrays()),
                **prefixed("corpus", self.corpus.to_arrays()),
                **prefixed("adjustment", self.adjustment.to_arrays() if self.adjustment else {}),
            },
            compressed=False,  # Inflating them would cost as much as reading five pages.
        )

    @staticmethod
    @lru_cache(maxsize=2)
    def from_bytes(data: bytes) -> "TeachingModel":
        arrays = unpack(data)
        column_numbers(tuple(arrays["templates"].tolist()), (*TEMPLATES, *on_page.OWN_TEMPLATES))
        heads = column_numbers(on_page.HEADS, tuple(arrays["heads"].tolist()))
        context, sentence = (weight_table(arrays[name], heads) for name in ("context", "sentence"))
        page, corpus = (NamedNetwork.from_arrays(section(name, arrays)) for name in ("page", "corpus"))
        adjustment = Adjustment.from_arrays(saved) if (saved := section("adjustment", arrays)) else None
        return TeachingModel(arrays["kinds"], context, sentence, page, corpus, adjustment)


def _certainly(kind: str) -> np.ndarray:
    return (np.array(KINDS) == kind).astype(np.float32)


def kind_probabilities(weights: np.ndarray, features: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Of shape (n_pages, len(KINDS)), from `kind_features`."""
    logits = [values @ weights.take(buckets(hashes, KIND_BITS), axis=0) for hashes, values in features]
    return softmax(np.array(logits)).astype(np.float32)


def compare(network: NamedNetwork, rows: in_corpus.Rows) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities of OUTPUTS for each row: in the declared order, and from content alone."""
    content, order = in_corpus.content_columns(rows), in_corpus.order_columns(rows)
    unordered = network(content | dict.fromkeys(order, 0), len(rows.concept))
    return network(content | order, len(rows.concept)) if np.any(order["placed"]) else unordered, unordered
