"""Score a pipeline on labelled books, through the same corpus step as an analysis."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from ..classifiers.protocol import Classifier, Prediction, Refiner
from ..concepts.finder import ConceptFinder
from ..features.page import Page
from ..records import Record
from ..schema import Chain, InputError, Labels
from ..sequencing.papers.flows import kendall_distance
from ..sequencing.roles import Roles
from ..sequencing.sequencer import Sequencer
from ..text.folding import key_of
from .examples import Glossary, LabelledPage, LabelledPages

OrderedBook = Sequence[tuple[Record, Labels]]  # in its authors' order


def records_of(
    book: list[LabelledPage], finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer
) -> list[Record]:
    """A record for each page, as the pipeline would make it."""
    records = []
    for source, tokens, _ in book:
        page = Page.featurize(tokens, finder(tokens, acronyms=True), classifier.templates)
        prediction = classifier.predict(page) if len(page) else Prediction(np.zeros(0))
        records.append(sequencer.record(source, page, prediction, classifier))
    return records


def decide_book(book: list[LabelledPage], finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer) -> Roles:
    """The roles on the book's pages, which stay in their order. Only a classifier that needs that order is told it."""
    chains = [Chain(tuple(page.source.id for page in book), "the labels")] if classifier.needs_order else []
    return sequencer.decide(records_of(book, finder, classifier, sequencer), classifier, chains)


def ordered_books(
    pages: LabelledPages, finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer
) -> list[OrderedBook]:
    """What an ordering learns from, or is scored on. A classifier that cannot tell terms gets each book's list."""
    books: list[OrderedBook] = []
    for book in pages.books():
        finding = finder if classifier.judges_terms else Glossary(book, finder).finder
        books.append(
            list(zip(records_of(book, finding, classifier, sequencer), (page.labels for page in book), strict=True))
        )
    return books


def order_distance(records: Sequence[Record], classifier: Classifier, sequencer: Sequencer) -> float:
    """The share of pairs that the order from content alone puts the other way round than `records` has them."""
    ids = [f"{number:07}" for number in np.random.default_rng(0).permutation(len(records))]  # which hide the order
    hidden = [replace(record, id=id, links=()) for record, id in zip(records, ids, strict=True)]
    roles = sequencer.decide(sorted(hidden, key=lambda record: record.id), classifier)
    return kendall_distance(sequencer.order(roles).order, ids)


def score_ordering(books: Sequence[OrderedBook], classifier: Classifier, sequencer: Sequencer) -> float:
    """The mean of `order_distance` over the books. Chance is 0.5."""
    if not (orders := [[record for record, _ in book] for book in books if len(book) > 1]):
        raise InputError("an order of fewer than two pages cannot be scored")
    return fmean(order_distance(records, classifier, sequencer) for records in orders)


def score_book(book: list[LabelledPage], glossary: Glossary, roles: Roles) -> dict[str, float]:
    """Precision, recall and F1 of (page, outcome), and AUC, over the labels that there are."""
    from sklearn.metrics import roc_auc_score

    hits = claimed = wanted = 0
    truths, scores = [], []
    for (_, _, labels), document in zip(book, roles.documents, strict=True):
        outcomes, others = set(glossary.keys(labels.outcomes)), set(glossary.keys(labels.others))
        wanted += len(outcomes)
        keys = np.array([key_of(each.name, glossary.finder.matching) for each in document.concepts], np.uint64)
        for key, concept in zip(glossary.concepts(keys).tolist(), document.concepts, strict=True):
            if labels.complete or key in outcomes or key in others:
                truths.append(key in outcomes)
                scores.append(concept.score)
                # A glossary holds what is defined. A user's own labels are of any outcome.
                said = concept.defined if labels.complete and labels.defining else concept.role == "outcome"
                claimed += said
                hits += said and key in outcomes
    figures = {"p": hits / max(claimed, 1), "r": hits / max(wanted, 1), "f": 2 * hits / max(claimed + wanted, 1)}
    return figures | ({"auc": float(roc_auc_score(truths, scores))} if len(set(truths)) > 1 else {})


def score_books(
    pages: LabelledPages, finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer
) -> dict[str, Any]:
    """Means over books: given each book's term list and, if the classifier can judge candidates, with none."""
    rows: dict[str, list[dict[str, float]]] = {"listed": [], "discovered": []}
    for book in pages.books():
        glossary = Glossary(book, finder)
        if glossary.finder.matcher.terms:
            rows["listed"].append(score_book(book, glossary, decide_book(book, glossary.finder, classifier, sequencer)))
            if isinstance(classifier, Refiner):
                roles = decide_book(book, finder.for_discovery(), classifier, sequencer)
                if roles.table.refined:
                    rows["discovered"].append(score_book(book, glossary, roles))
    means = {
        mode: {
            name: float(np.mean(values))
            for name in ("p", "r", "f", "auc")
            if (values := [row[name] for row in books if name in row])
        }
        for mode, books in rows.items()
        if books
    }
    listed = means.get("listed", {})
    return {
        **{f"prereq_{name}": listed.get(name) for name in ("p", "r", "f", "auc")},
        "prereq_open_f": means.get("discovered", {}).get("f"),
        # Of a component's own scores, this is the kind that `spacy evaluate --spans-key concepts` prints.
        "spans_concepts_per_type": {mode: {name: figures[name] for name in "prf"} for mode, figures in means.items()},
    }
