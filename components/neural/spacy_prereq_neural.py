"""A Thinc network over the context window, as a classifier for spacy-prereq."""

from itertools import chain as joined
from itertools import count, islice

import numpy as np
from thinc.api import Adam, Embed, Linear, Model, Relu, chain, concatenate, fix_random_seed, reduce_max, with_array
from thinc.types import Ragged

from spacy_prereq import InputError
from spacy_prereq.arrays import pack, sigmoid, unpack
from spacy_prereq.classifiers.protocol import UNLABELLED, Corpus, Prediction
from spacy_prereq.features.page import Page
from spacy_prereq.text.templates import buckets

BITS, EMBEDDING = 10, 8
LEAST_UPDATES = 300
OWN = ("style[first]", "shape[first]", "block[first]", "length")


class WindowNetwork:
    def __init__(
        self, window: int = 3, width: int = 64, epochs: int = 4, threshold: float = 0.4, seed: int = 0
    ) -> None:
        self.window = window
        self.width = width
        self.epochs = epochs
        self.threshold = threshold
        self.seed = seed

    @property
    def templates(self) -> tuple[str, ...]:
        offsets = [*range(-self.window, 0), *range(1, self.window + 1)]
        return (*(f"{name}[{offset:+}]" for offset in offsets for name in ("word", "class")), *OWN)

    def _build(self) -> None:
        columns = len(self.templates)
        embed = concatenate(*(Embed(EMBEDDING, 2**BITS, column=column) for column in range(columns)))
        self._encoder: Model = chain(embed, Relu(self.width, columns * EMBEDDING, dropout=0.2))
        self._output = Linear(1, self.width)
        self.model: Model = chain(with_array(self._encoder), reduce_max(), self._output)
        self.model.initialize(X=Ragged(np.zeros((1, columns), np.int32), np.ones(1, np.int32)))

    def fit(self, corpus: Corpus) -> None:
        pages = [(_by_concept(each.page), each.labels) for each in corpus.examples() if each.labels.max() > UNLABELLED]
        if not pages:
            raise InputError("no page of the training material has a labelled concept")
        fix_random_seed(self.seed)
        self._build()
        optimizer, random = Adam(0.003, use_averages=False), np.random.default_rng(self.seed)
        shuffled = joined.from_iterable(random.permutation(len(pages)) for _ in count())
        for index in islice(shuffled, max(self.epochs * len(pages), LEAST_UPDATES)):
            inputs, labels = pages[index]
            logits, backpropagate = self.model.begin_update(inputs)
            errors = (sigmoid(logits[:, 0]) - labels) * (labels != UNLABELLED)
            backpropagate(errors[:, None].astype(np.float32))
            self.model.finish_update(optimizer)

    def predict(self, page: Page) -> Prediction:
        hidden = self._encoder.predict(buckets(page.hashes, BITS))
        scores = sigmoid(self._output.predict(page.mentions.groups.max(hidden))[:, 0])
        return Prediction(scores, evidence=self._output.predict(hidden)[:, 0])

    def _parameters(self) -> dict[str, tuple[Model, str]]:
        nodes = enumerate(self.model.walk())
        return {f"{number}.{name}": (node, name) for number, node in nodes for name in node.param_names}

    def to_bytes(self) -> bytes:
        return pack({key: np.asarray(node.get_param(name)) for key, (node, name) in self._parameters().items()})

    def from_bytes(self, data: bytes) -> None:
        self._build()
        arrays = unpack(data)
        for key, (node, name) in self._parameters().items():
            node.set_param(name, arrays[key])


def _by_concept(page: Page) -> Ragged:
    groups = page.mentions.groups
    return Ragged(buckets(page.hashes, BITS)[groups.order], groups.sizes.astype(np.int32))
