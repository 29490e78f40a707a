"""What a classifier is given, and what it must do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from ..features.page import Page

OUTCOME, NOT_OUTCOME, UNLABELLED = 1, 0, -1
LEAST_CALIBRATED, MOST_CALIBRATED = 0.25, 0.32


class Prediction(NamedTuple):
    """What a classifier makes of one page."""

    scores: np.ndarray  # for each concept, the probability that the page teaches it
    evidence: np.ndarray | None = None  # for each mention, how well it shows that; by default the first is taken
    signals: np.ndarray | None = None  # for each concept, what `Refiner.refine` needs
    terms: np.ndarray | None = None  # for each concept, the probability that it is a term at all


class Example(NamedTuple):
    """A page to learn from. The arrays have one entry a concept, but for `defining`, which has one a mention."""

    page: Page
    labels: np.ndarray  # OUTCOME, NOT_OUTCOME or UNLABELLED
    book: str = ""  # a concept is the same across the pages of one book
    position: int = 0  # in that book
    family: str = ""  # related books, which cross-validation keeps together
    taught_at: np.ndarray | None = None  # the first position at which the book teaches it, or -1
    defining: np.ndarray | None = None
    cut_into: str = ""  # what its pages are, if the book is a copy of another that is cut differently; see `Labels`


class Corpus(Protocol):
    """The labelled pages that `fit` is given."""

    def examples(self, *, listed: bool = True, styled: bool = True) -> Iterator[Example]:
        """Every page, with its book's own terms for concepts or, if not `listed`, with discovered ones."""


class Classifier(Protocol):
    """Says which concepts a page teaches. It may inherit from this class or not: the defaults hold either way."""

    templates: tuple[str, ...]  # the features that it reads from `Page.hashes`
    threshold: float | None  # the least score of an outcome; None if the scores are calibrated, for `least_outcome`

    weights_file: Path | None = None  # what `to_bytes` gave, so that it works with no training
    needs_order: bool = False  # `Refiner.refine` is given each page's place, where an order is known
    learns_unlabelled: bool = False  # it infers the labels that are missing, so none are guessed for it
    adjusts: bool = False  # `fit` starts from shipped weights, so its result is kept only if it beats them
    default_signals: bool = False  # its signals are the default's, so the teaching model can build on them
    judges_terms: bool = False  # with no concept list it is shown every candidate, and tells the terms itself

    def __init__(self) -> None:
        """Takes any settings as keywords, each with a default, and only stores them."""
        return

    def fit(self, corpus: Corpus) -> None:
        """Learn from the corpus's labelled pages."""

    def predict(self, page: Page) -> Prediction:
        """Score each concept of a page that has at least one."""

    def to_bytes(self) -> bytes:
        """All that `fit` learnt. `arrays.pack` stores arrays with no pickle."""

    def from_bytes(self, data: bytes) -> None:
        """Restore what `to_bytes` gave."""


@runtime_checkable
class BatchPredictor(Protocol):
    """A classifier that is quicker on several pages at once. `nlp.pipe` gives it each batch."""

    def predict_batch(self, pages: Sequence[Page]) -> list[Prediction]:
        """What `predict` gives for each page."""


def least_outcome(scores: np.ndarray, threshold: float | None) -> float:
    """With calibrated scores, the threshold with the best expected F1 is half of that F1 (Lipton et al., 2014).

    The bounds are from cross-validation: on an unseen book, the model misses terms that its scores do not expect.
    """
    if threshold is not None:
        return threshold
    likely = np.sort(scores[scores > LEAST_CALIBRATED])[::-1]
    expected = np.cumsum(likely, dtype=float) / (np.arange(1, len(likely) + 1) + scores.sum(dtype=float))
    return min(max(float(expected.max(initial=0)), LEAST_CALIBRATED), MOST_CALIBRATED)


Spread = Callable[[Callable, Iterable], Iterable]  # `map`, or its like on a cluster


class ConceptRows(NamedTuple):
    """A whole corpus, with one row for each concept of each page."""

    page: np.ndarray
    concept: np.ndarray  # numbered from 0 across the corpus
    signals: np.ndarray
    marks: np.ndarray  # one row of (page, signature, concept row or -1) for each emphasised stretch
    words: np.ndarray  # for each page
    listed: bool
    positions: np.ndarray | None = None  # for each page, where a known order puts it
    spread: Spread = map  # for work that can be cut into parts


# The columns that `refine` gives: not a term, taught here, taught before this page, taught after it.
CLASSES = 4
OTHER, TAUGHT, EARLIER, LATER = range(CLASSES)


@runtime_checkable
class Refiner(Protocol):
    """A classifier with a second step, which compares the pages that use a concept."""

    def refine(self, rows: ConceptRows) -> np.ndarray:
        """The probabilities of the classes, of shape (rows, CLASSES)."""


def refined_alone(
    classifier: Classifier, prediction: Prediction, marks: np.ndarray, words: int, listed: bool
) -> Prediction:
    """After the second step, on a corpus of this one page. A prediction with no signals has nothing to gain."""
    if prediction.signals is None or not isinstance(classifier, Refiner):
        return prediction
    concepts, marks = np.arange(len(prediction.scores)), np.column_stack([np.zeros(len(marks), np.intp), marks])
    rows = ConceptRows(np.zeros_like(concepts), concepts, prediction.signals, marks, np.array([words]), listed)
    classes = classifier.refine(rows)
    return prediction._replace(scores=classes[:, TAUGHT], terms=1 - classes[:, OTHER])
