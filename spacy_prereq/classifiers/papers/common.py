"""What the papers' classifiers share."""

from collections.abc import Sequence

import numpy as np

from ...features.page import Page
from ...schema import InputError
from ...text.tokens import HEADING, TITLE
from ..protocol import NOT_OUTCOME, OUTCOME, UNLABELLED, Corpus, Example

POSITIVE = {"window", "list_size", "most_rows", "degree", "cost", "trees", "k", "best", "penalty", "rounds"}


def examples_of(corpus: Corpus) -> list[Example]:
    if not (examples := list(corpus.examples())):
        raise InputError("no page of the training material mentions any of its concepts")
    return examples


def check_settings(classifier: object) -> None:
    for name, value in vars(classifier).items():
        if name in POSITIVE and value <= 0:
            raise InputError(f"the setting {name} must be above 0, and is {value}")


def is_tagged(examples: Sequence[Example]) -> bool:
    return all("tag" in example.page.tokens.columns for example in examples)


def check_tags(page: Page, tagged: bool) -> None:
    if tagged and "tag" not in page.tokens.columns:
        raise InputError("this classifier was trained with a tagger; put one before prereq_concepts in the pipeline")


def check_labels(labels: np.ndarray) -> None:
    if OUTCOME not in labels or NOT_OUTCOME not in labels:
        raise InputError("this classifier needs a concept that is labelled as an outcome, and one labelled otherwise")


def labelled_sample(labels: np.ndarray, most: int, seed: int) -> np.ndarray:
    """At most `most` of the labelled rows, drawn evenly."""
    rows = np.flatnonzero(labels != UNLABELLED)
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
    check_labels(labels[rows])
    return rows


def first_in_sentence(page: Page) -> np.ndarray:
    """For each concept, its first mention outside a heading or, with none, its first."""
    block = page.tokens["block"][page.mentions.first]
    return page.mentions.groups.argmax((block != HEADING) & (block != TITLE))
