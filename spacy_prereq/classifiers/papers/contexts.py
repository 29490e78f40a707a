"""What the models of Labutov et al. (2017, section 3.1) share: a regression over a concept's sentences."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import column_numbers, pack, sigmoid, unpack
from ...features.page import Page
from ...model import column_names
from ...text.templates import indicator_matrix
from ...text.tokens import TITLE
from ..protocol import Classifier, Corpus, Example, Prediction
from .common import check_settings, check_tags, examples_of, is_tagged

BITS = 17
WORDS = (
    *("word[-1]", "word[-2]", "word[-2] word[-1]", "word[-3] word[-2]", "word[-3] word[-2] word[-1]"),
    *("word[+1]", "word[+2]", "word[+1] word[+2]", "word[+2] word[+3]", "word[+1] word[+2] word[+3]"),
)
GRAMMAR = ("dep[last]", "tag[-1]", "tag[+1]", "tag[-2] tag[-1]", "tag[+1] tag[+2]")
NUMBERS = ("intercept", "threshold", "tagged")
INTERCEPT_SCALE = 3  # The intercept has far to go, and this gets it there in fewer steps.
_LBFGS = {"maxcor": 5, "ftol": 1e-6}  # a short memory and a loose tolerance, since EM calls it many times


class Contexts(NamedTuple):
    """One row for each concept of each page."""

    features: sparse.csr_array  # (n_rows, 2**BITS)
    concept: np.ndarray  # numbered from 0; the same term in two books is two concepts
    position: np.ndarray
    mentions: np.ndarray  # how many
    titled: np.ndarray

    def of(self, rows: np.ndarray) -> "Contexts":
        part = Contexts(*(column[rows] for column in self))
        return part._replace(concept=np.unique(part.concept, return_inverse=True)[1])


class Regression:
    """L2-regularised, with soft targets. Each `improve` starts from where the last stopped, as EM needs."""

    def __init__(self, features: sparse.csr_array, penalty: float) -> None:
        self.columns = np.flatnonzero(np.bincount(features.indices, minlength=features.shape[1]))
        self.features = features[:, self.columns].astype(np.float64)
        self.penalty = penalty
        self.weights = np.zeros(len(self.columns) + 1)  # the last is the intercept

    def improve(self, targets: np.ndarray, steps: int) -> np.ndarray:
        """Returns each row's probability under the new weights."""
        from scipy.optimize import minimize

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits, shrunk = self._logits(weights), self.penalty * weights[:-1]
            errors = sigmoid(logits) - targets
            value = np.logaddexp(0, logits).sum() - targets @ logits + shrunk @ weights[:-1] / 2
            return value, np.append(errors @ self.features + shrunk, INTERCEPT_SCALE * errors.sum())

        options = {"maxiter": steps, **_LBFGS}
        self.weights = minimize(loss, self.weights, jac=True, method="L-BFGS-B", options=options).x
        return sigmoid(self._logits(self.weights))

    def _logits(self, weights: np.ndarray) -> np.ndarray:
        return self.features @ weights[:-1] + INTERCEPT_SCALE * weights[-1]


@dataclass(kw_only=True)
class ContextClassifier(Classifier):
    templates = tuple(WORDS + GRAMMAR)

    penalty: float = 10.0

    def fit(self, corpus: Corpus) -> None:
        check_settings(self)
        examples = examples_of(corpus)
        self.fit_rows(self.tabulate(examples), np.concatenate([example.labels for example in examples]))

    def tabulate(self, examples: Sequence[Example]) -> Contexts:
        """The first half of `fit`, which cross-validation need do only once."""
        self.tagged = is_tagged(examples)
        self.fitted_on: tuple[str, ...] = self.templates if self.tagged else WORDS
        pages, numbers = [example.page for example in examples], dict[tuple[str, int], int]()
        named = ((example.book, key) for example in examples for key in example.page.mentions.keys.tolist())
        return Contexts(
            sparse.vstack([page.aggregate(self._by_mention(page)) for page in pages], format="csr"),
            np.array([numbers.setdefault(name, len(numbers)) for name in named]),
            np.repeat([example.position for example in examples], list(map(len, pages))),
            np.concatenate([page.mentions.groups.sizes for page in pages]),
            np.concatenate([page.in_title for page in pages]),
        )

    @abstractmethod
    def fit_rows(self, rows: Contexts, labels: np.ndarray) -> None: ...

    def _keep(self, regression: Regression, fitted: np.ndarray) -> None:
        """The threshold is where the training rows hold as many outcomes as their probabilities add up to."""
        self.weights = np.zeros(2**BITS, np.float32)
        self.weights[regression.columns] = regression.weights[:-1].astype(np.float16)
        self.intercept = float(INTERCEPT_SCALE * regression.weights[-1])
        self.threshold = min(float(np.quantile(fitted, 1 - fitted.mean())), 0.5)

    def predict_rows(self, rows: Contexts) -> Prediction:
        return Prediction(sigmoid(rows.features @ self.weights + self.intercept))

    def predict(self, page: Page) -> Prediction:
        check_tags(page, self.tagged)
        by_mention = self._by_mention(page)
        scores = sigmoid(page.aggregate(by_mention) @ self.weights + self.intercept)
        return Prediction(scores, by_mention @ self.weights)

    def _by_mention(self, page: Page) -> sparse.csr_array:
        """A mention in the title has no features, or `titlemodel` would learn its noisy labels by heart."""
        first = page.mentions.first
        beside = indicator_matrix(page.hashes_of(self.fitted_on), BITS)
        features = beside + page.sentence_words(BITS)[page.tokens.sentence[first]]
        features.data *= np.repeat(page.tokens["block"][first] != TITLE, np.diff(features.indptr))
        features.eliminate_zeros()
        return features

    def to_bytes(self) -> bytes:
        numbers = {name: np.array(getattr(self, name)) for name in NUMBERS}
        return pack({"weights": self.weights.astype(np.float16), "templates": np.array(self.fitted_on), **numbers})

    def from_bytes(self, data: bytes) -> None:
        arrays = unpack(data)
        self.weights = arrays["weights"].astype(np.float32)
        self.intercept, self.threshold, self.tagged = (arrays[name].item() for name in NUMBERS)
        self.fitted_on = column_names(arrays, "templates", "contexts.tagged" if self.tagged else "contexts.plain")
        column_numbers(self.fitted_on, self.templates)
