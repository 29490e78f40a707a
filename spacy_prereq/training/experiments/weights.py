"""Fit the weights that ship for the papers' methods. They need no tagger."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ... import registry
from ...classifiers import BUILT_IN
from ...classifiers.protocol import UNLABELLED, Example
from ...files import atomic_write
from ...sequencing.papers.pairwise import Preference
from ...sequencing.weights import PAIRWISE
from .material import Library, documents_of, labels_of, topics_of

BOOKS = ("anatomy", "anthropology", "business", "chemistry", "physics", "prealgebra", "python")  # one of each family
LABELLED_SHARE = 0.1  # for the two EM models, which with every label would both be `logistic`
logger = logging.getLogger(__name__)


class _PartlyLabelled:
    def __init__(self, examples: list[Example], share: float) -> None:
        random = np.random.default_rng(0)
        self._examples = [
            each._replace(labels=np.where(random.random(len(each.labels)) < share, each.labels, UNLABELLED))
            for each in examples
        ]

    def examples(self, *, listed: bool = True, styled: bool = True) -> Iterator[Example]:
        return iter(self._examples)


def fit_weights(library: Library, folder: Path) -> None:
    books = [library.untagged([name]) for name in BOOKS]
    # Bold gives these books' labels away, and much material has none, so two pages in three lose their emphasis.
    pages = [page.plain() if page.labels.position % 3 else page for book in books for page in book]
    for name in BUILT_IN:
        if name != "default":
            logger.info("fitting %s", name)
            classifier = registry.classifiers.get(name)()
            share = LABELLED_SHARE if classifier.learns_unlabelled else 1
            classifier.fit(_PartlyLabelled(library.examples(pages, classifier.templates), share))
            _save(folder / f"classifier-{name}.npz", classifier.to_bytes())
    chapters = []
    for book in books:
        examples = library.examples(book)
        documents = documents_of(book, examples, labels_of(examples))
        chapters += [documents[topic] for topic in topics_of(book)]
    _save(folder / f"{PAIRWISE}.npz", Preference.fit(chapters).to_bytes())


def _save(path: Path, weights: bytes) -> None:
    with atomic_write(path) as file:
        file.write(weights)
