"""Labelled courses as the teaching model meets them: with their candidates, the classifier's scores and the targets."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import look_up
from ...classifiers.protocol import Classifier, Prediction
from ...components.examples import without_emphasis
from ...concepts.finder import ConceptFinder
from ...features.outline import Outline, outline_of
from ...features.page import Page
from ...schema import Source, Term
from ...teaching.appraisal import EXPLAINS, KINDS, NEEDS, NO_TERM, TEACHES, USES
from ...text.folding import key_of
from ...text.tokens import Tokens
from .labels import LabelledCourse, Lesson, checksums

SYMBOLS = "!?()[]<>@$#%&*:=\"'`"  # which a label may have at its ends, as `assert!` does, where the candidate has none


class Example(NamedTuple):
    source: Source
    page: Page
    outline: Outline
    prediction: Prediction
    kind: int  # an index into KINDS
    classes: np.ndarray  # (n_concepts,): NO_TERM to USES
    defined: np.ndarray  # (n_concepts,)
    defining: np.ndarray  # (n_mentions,): it stands in the sentence that defines its concept


class View(NamedTuple):
    """One course as a user might bring it."""

    course: LabelledCourse
    listed: bool  # with a concept list, of the terms that it teaches or explains
    styled: bool  # with its emphasis
    examples: list[Example]
    passages: bool = False  # each example stands alone

    @property
    def as_published(self) -> bool:
        return self.styled and not (self.listed or self.passages)


def views_of(course: LabelledCourse, finder: ConceptFinder, classifier: Classifier) -> Iterator[View]:
    """A textbook is also shown with no emphasis, since its bold terms give its labels away."""
    labels = [lesson.labels for lesson in course.lessons]
    names = {name for page in labels for name in (*(term[0] for term in page.teaches), *page.defined)}
    is_book = course.lessons[0].source.id.endswith(".cnxml")
    finders = {True: finder.for_list(map(Term, sorted(names))), False: finder.for_discovery()}

    def view(lessons: Sequence[Lesson], listed: bool, styled: bool, passages: bool = False) -> View:
        pages = ((lesson, lesson.tokens if styled else _plain(lesson.tokens)) for lesson in lessons)
        return View(course, listed, styled, [_example(*page, finders[listed], classifier) for page in pages], passages)

    yield view(course.lessons, listed=False, styled=True)
    yield view(course.lessons, listed=True, styled=not is_book)
    if is_book:
        yield view(course.lessons, listed=False, styled=False)
    ways = (False, False), (False, False), (False, True), (True, False)  # Most passages come as plain text.
    for first, (listed, styled) in enumerate(ways):
        yield view(course.passages[first :: len(ways)], listed, styled, passages=True)


@cache
def label_keys(wording: str) -> frozenset[int]:
    return frozenset({key_of(wording), key_of(wording.strip(SYMBOLS))} - {0})


def _example(lesson: Lesson, tokens: Tokens, finder: ConceptFinder, classifier: Classifier) -> Example:
    page, labels = Page.featurize(tokens, finder(tokens), classifier.templates), lesson.labels
    mentions = page.mentions
    long_forms = {key_of(short): key for short, key in mentions.abbreviations}

    def concepts(*wordings: str) -> np.ndarray:
        keys = [long_forms.get(key, key) for wording in wordings for key in label_keys(wording)]
        found = look_up(mentions.keys, np.array(keys, np.uint64))
        return found[found >= 0]

    classes = np.full(len(page), NO_TERM, np.int8)
    classes[concepts(*labels.uses)], classes[concepts(*labels.explains)] = USES, EXPLAINS
    for target, terms in ((NEEDS, labels.needs), (TEACHES, labels.teaches)):
        classes[concepts(*(wording for term in terms for wording in term))] = target
    defined, defining = np.zeros(len(page), bool), np.zeros(len(mentions.first), bool)
    starts = tokens.start[tokens.sentence_starts[:-1]].tolist() + [len(tokens.text)]  # noqa: RUF005
    in_sentence = cache(lambda number: checksums(tokens.text[starts[number] : starts[number + 1]]))
    for name, checksum in labels.defined.items():
        found = concepts(*next((term for term in labels.teaches if name in term), [name]))
        defined[found] = True
        for mention in np.flatnonzero(np.isin(mentions.concept, found)).tolist():
            defining[mention] |= checksum in in_sentence(int(tokens.sentence[mentions.first[mention]]))
    prediction = classifier.predict(page) if len(page) else Prediction(np.zeros(0, np.float32))
    outline = outline_of([lesson.source], tokens)
    return Example(lesson.source, page, outline, prediction, KINDS.index(labels.kind), classes, defined, defining)


def _plain(tokens: Tokens) -> Tokens:
    return tokens.with_runs(without_emphasis(tokens.runs))
