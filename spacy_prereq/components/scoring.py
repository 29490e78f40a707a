"""Score a pipeline on labelled books, through the same corpus step as an analysis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from ..classifiers.protocol import Classifier, Prediction, Refiner
from ..concepts.finder import ConceptFinder
from ..features.page import Page
from ..records import Record
from ..schema import Chain, Concept, Document, InputError, Labels
from ..sequencing.papers.flows import kendall_distance
from ..sequencing.roles import Roles
from ..sequencing.sequencer import Sequencer
from ..teaching.adjustment import MENTION, NOT_OUTCOME, OUTCOME, PREREQUISITE
from ..text.folding import key_of
from .examples import Glossary, LabelledPage, LabelledPages

OrderedBook = Sequence[tuple[Record, Labels]]  # in its authors' order


def read_page(
    labelled: LabelledPage, finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer
) -> tuple[Page, Record]:
    """As the pipeline would make them."""
    page = Page.featurize(labelled.tokens, finder(labelled.tokens, acronyms=True), classifier.templates)
    prediction = classifier.predict(page) if len(page) else Prediction(np.zeros(0))
    return page, sequencer.record(labelled.source, page, prediction, classifier)


def records_of(
    book: list[LabelledPage], finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer
) -> list[Record]:
    """A record for each page."""
    return [read_page(labelled, finder, classifier, sequencer)[1] for labelled in book]


def chains_of(book: list[LabelledPage], classifier: Classifier) -> list[Chain]:
    """The book's order, as far as an analysis would know it. A classifier that needs one is told all of it."""
    ids = tuple(page.source.id for page in book if page.labels.placed or classifier.needs_order)
    return [Chain(ids, "the labels")] if ids else []


def decide_book(book: list[LabelledPage], finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer) -> Roles:
    """The roles on the book's pages, which stay in their order."""
    return sequencer.decide(records_of(book, finder, classifier, sequencer), classifier, chains_of(book, classifier))


def roles_right(labels: Labels, glossary: Glossary, document: Document) -> tuple[int, int]:
    """How many of a page's labels its roles bear out, and of how many.

    With complete labels, each outcome that they do not name counts as one more that is wrong.
    """
    said = {}
    for number, (key, concept) in enumerate(_keyed(glossary, document), 1):
        if _is_outcome(concept, labels) or concept.role == "prerequisite":
            said[key or -number] = OUTCOME if concept.role == "outcome" else PREREQUISITE
    wanted = {key: NOT_OUTCOME for key, role in said.items() if role == OUTCOME and labels.complete}
    wanted |= glossary.roles(labels)
    shown = ((role, said.get(key, MENTION)) for key, role in wanted.items())
    return sum(role == got or (role == NOT_OUTCOME and got != OUTCOME) for role, got in shown), len(wanted)


def _keyed(glossary: Glossary, document: Document) -> Iterator[tuple[int, Concept]]:
    """Each concept with its key in the glossary, or zero."""
    keys = np.array([key_of(each.name, glossary.finder.matching) for each in document.concepts], np.uint64)
    return zip(glossary.concepts(keys).tolist(), document.concepts, strict=True)


def _is_outcome(concept: Concept, labels: Labels) -> bool:
    return concept.defined if labels.glossary else concept.role == "outcome"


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
        for key, concept in _keyed(glossary, document):
            if labels.complete or key in outcomes or key in others:
                truths.append(key in outcomes)
                scores.append(concept.score)
                said = _is_outcome(concept, labels)
                claimed += said
                hits += said and key in outcomes
    figures = {"p": hits / max(claimed, 1), "r": hits / max(wanted, 1), "f": 2 * hits / max(claimed + wanted, 1)}
    pages = zip(book, roles.documents, strict=True)
    right, labelled = np.sum([roles_right(page.labels, glossary, document) for page, document in pages], axis=0)
    figures["right"] = right / max(labelled, 1)
    return figures | ({"auc": float(roc_auc_score(truths, scores))} if len(set(truths)) > 1 else {})


def score_books(
    pages: LabelledPages, finder: ConceptFinder, classifier: Classifier, sequencer: Sequencer
) -> dict[str, Any]:
    """Means over books: given each book's term list and, if the classifier can judge candidates, with none."""
    rows: dict[str, list[dict[str, float]]] = {"listed": [], "discovered": []}
    for book in pages.without_guesses().books():
        glossary = Glossary(book, finder)
        if any(page.labels.outcomes or page.labels.others for page in book):
            rows["listed"].append(score_book(book, glossary, decide_book(book, glossary.finder, classifier, sequencer)))
            if isinstance(classifier, Refiner):
                roles = decide_book(book, finder.for_discovery(), classifier, sequencer)
                if roles.table.refined:
                    rows["discovered"].append(score_book(book, glossary, roles))
    means = {
        mode: {
            name: float(np.mean(values))
            for name in ("p", "r", "f", "auc", "right")
            if (values := [row[name] for row in books if name in row])
        }
        for mode, books in rows.items()
        if books
    }
    listed = means.get("listed", {})
    return {
        **{f"prereq_{name}": listed.get(name) for name in ("p", "r", "f", "auc")},
        "prereq_open_f": means.get("discovered", {}).get("f"),
        "prereq_roles_right": means.get("discovered" if finder.discover else "listed", listed).get("right"),
        # Of a component's own scores, this is the kind that `spacy evaluate --spans-key concepts` prints.
        "spans_concepts_per_type": {mode: {name: figures[name] for name in "prf"} for mode, figures in means.items()},
    }
