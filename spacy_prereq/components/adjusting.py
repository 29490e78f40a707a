"""Adjust the roles that a user sees to their labels, by the way that does best on pages that are held out."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..classifiers.protocol import Classifier
from ..concepts.finder import ConceptFinder
from ..folds import FOLDS
from ..sequencing.sequencer import Sequencer
from ..sequencing.weights import TEACHING
from ..teaching.adjustment import NOT_OUTCOME, UNLABELLED, Adjustment, Lessons, concept_features
from ..teaching.appraisal import NO_TERM, shifted
from .examples import Glossary, LabelledCorpus, LabelledPage, LabelledPages, fitted_finder
from .scoring import chains_of, read_page, roles_right
from .trials import Trial

ENOUGH_LABELS = 1000  # Once so many have been held out, the other folds are not tried.
LEAST_TERM = 0.05  # A concept that has no label, and less chance than this of being a term, teaches nothing.
Place = tuple[str, int]  # a page's book, and its position there


class RoleModel(NamedTuple):
    """All that decides the roles."""

    finder: ConceptFinder
    classifier: Classifier
    sequencer: Sequencer


def _place(page: LabelledPage) -> Place:
    return page.labels.book, page.labels.position


class ReadBook:
    """A book as one model has read it, so that adjustments can be tried without reading it again."""

    def __init__(self, book: list[LabelledPage], model: RoleModel) -> None:
        self.book, self.model, self.glossary = book, model, Glossary(book, model.finder)
        finder, self.chains = self.glossary.as_analysed(model.finder), chains_of(book, model.classifier)
        read = [read_page(page, finder, model.classifier, model.sequencer) for page in book]
        self.pages, self.records = [page for page, _ in read], [record for _, record in read]

    @cached_property
    def features(self) -> dict[int, sparse.csr_array]:
        """By the number of each page that the teaching model has an opinion of."""
        return {n: concept_features(page) for n, page in enumerate(self.pages) if self.records[n].teaching is not None}

    @cached_property
    def lessons(self) -> dict[Place, Lessons]:
        """A glossary's labels give none, since a page teaches more than it defines."""
        table, lessons = self.model.sequencer.weigh(self.records, self.model.classifier, self.chains)[0], {}
        for number, features in self.features.items():
            if (labels := self.book[number].labels).glossary or table.teaching is None:
                continue
            # The table has renamed the abbreviations that other pages explain.
            keys, rows, own = np.intersect1d(table.records[number].keys, self.records[number].keys, return_indices=True)
            roles, chances = self.glossary.roles(labels), table.teaching[table.rows(number)][rows]
            given = np.array([roles.get(key, UNLABELLED) for key in self.glossary.concepts(keys).tolist()], int)
            kept = np.flatnonzero((given != UNLABELLED) | (1 - chances[:, NO_TERM] >= LEAST_TERM))
            if labels.complete:
                given[given == UNLABELLED] = NOT_OUTCOME
            if len(kept):
                lessons[_place(self.book[number])] = Lessons(features[own[kept]], chances[kept], given[kept])
        return lessons

    def tally(self, places: Collection[Place], adjustment: Adjustment | None) -> np.ndarray:
        """The labels of those pages that the roles bear out, and all their labels."""
        if not (numbers := [number for number, page in enumerate(self.book) if _place(page) in places]):
            return np.zeros(2, int)
        records = [
            record.changed(teaching=shifted(record.teaching, adjustment(self.features[number])))
            if adjustment and record.teaching is not None
            else record
            for number, record in enumerate(self.records)
        ]
        documents = self.model.sequencer.decide(records, self.model.classifier, self.chains).documents
        return np.sum([roles_right(self.book[n].labels, self.glossary, documents[n]) for n in numbers], axis=0)


@dataclass
class Reading:
    """The books as one model has read them."""

    model: RoleModel
    pages: LabelledPages

    @cached_property
    def books(self) -> list[ReadBook]:
        return [ReadBook(book, self.model) for book in self.pages.books()]

    @property
    def adjustable(self) -> bool:
        """Whether the roles come from the teaching model, and the labels are of roles."""
        return self.model.classifier.default_signals and not all(page.labels.glossary for page in self.pages.pages)

    def adjustment(self, seen: Collection[Place]) -> Adjustment | None:
        """To the labels of those pages."""
        if not (seen and self.adjustable):
            return None
        if not (lessons := [each for book in self.books for place, each in book.lessons.items() if place in seen]):
            return None
        features, chances, labels = zip(*lessons, strict=True)
        return Adjustment.fit(Lessons(sparse.vstack(features, format="csr"), np.vstack(chances), np.hstack(labels)))

    def tally(self, places: Collection[Place], adjustment: Adjustment | None = None) -> np.ndarray:
        return np.sum([book.tally(places, adjustment) for book in self.books], axis=0)

    def refitted(self, seen: Collection[Place], with_finder: bool) -> "Reading":
        """By a classifier, and perhaps a term finder, that are adjusted to those pages."""
        finder, classifier, sequencer = self.model
        pages = LabelledPages([page for page in self.pages.pages if _place(page) in seen])
        finder, classifier = fitted_finder(finder, pages) if with_finder else finder, copy(classifier)
        classifier.fit(LabelledCorpus(pages, finder, tuple(classifier.templates)))
        return Reading(RoleModel(finder, classifier, sequencer), self.pages)

    def adjusted(self, seen: Collection[Place]) -> RoleModel:
        """The model, with its teaching model adjusted to those pages."""
        if (adjustment := self.adjustment(seen)) is None:
            return self.model
        sequencer = self.model.sequencer
        teaching = sequencer.weights.teaching
        teaching = replace(teaching, adjustment=teaching.adjustment + adjustment if teaching.adjustment else adjustment)
        weights = sequencer.weights.updated({TEACHING: teaching.to_bytes()})
        return self.model._replace(sequencer=replace(sequencer, weights=weights))


def adjust_roles(start: RoleModel, pages: LabelledPages, with_finder: bool = False) -> tuple[RoleModel, Trial]:
    """The model that learnt from all the labels, or `start` if cross-validation over pages finds that to be worse.

    The teaching model is adjusted. With complete labels the classifier is too, if that does better still.
    """
    labelled = list(filter(_has_labels, pages.pages))
    if len(labelled) < 2:
        return start, Trial("Only one page has labels" if labelled else "There are no labels")
    places, reading = set(map(_place, labelled)), Reading(start, pages)
    # Whether the classifier is fitted again, for each way that is open.
    ways = [False] * reading.adjustable + [True] * all(page.labels.complete for page in labelled)
    if not ways:
        return start, Trial("The labels do not name every outcome")
    tallies = np.zeros((1 + len(ways), 2), int)
    for unseen in _folds(labelled):
        seen = places - unseen
        readings = (reading.refitted(seen, with_finder) if refits else reading for refits in ways)
        tallies += [reading.tally(unseen), *(each.tally(unseen, each.adjustment(seen)) for each in readings)]
        if tallies[0, 1] >= ENOUGH_LABELS:
            break
    before, *afters = (tallies[:, 0] / np.maximum(tallies[:, 1], 1)).tolist()
    after = max(afters)
    # Of two that are equal on held-out pages, the adjusted one also suits the pages that it has seen.
    trial = Trial(f"Roles right, of {tallies[0, 1]:,} held-out labels", before, after, after >= before)
    if not trial.adopted:
        return start, trial
    return (reading.refitted(places, with_finder) if ways[afters.index(after)] else reading).adjusted(places), trial


def adjusted_untried(start: RoleModel, pages: LabelledPages) -> RoleModel:
    """For a classifier that was fitted from nothing: it has seen every label, and replaces no earlier weights."""
    return Reading(start, pages).adjusted({_place(page) for page in pages.pages if _has_labels(page)})


def _has_labels(page: LabelledPage) -> bool:
    return bool(page.labels.complete or page.labels.outcomes or page.labels.others)


def _folds(pages: list[LabelledPage]) -> list[set[Place]]:
    """Whole families of books, if there are enough. A book's copies, which are cut into other pages, go with it."""
    families = [page.labels.family or page.labels.cut_from or page.labels.book for page in pages]
    whole = len(set(families)) >= FOLDS or (len(set(families)) > 1 and any(page.labels.cut_from for page in pages))
    numbers = np.unique(families, return_inverse=True)[1] if whole else np.arange(len(pages))
    folds = [{_place(pages[index]) for index in np.flatnonzero(numbers % FOLDS == fold)} for fold in range(FOLDS)]
    return [fold for fold in folds if fold]
