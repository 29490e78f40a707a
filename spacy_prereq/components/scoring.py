"""Score a classifier on labelled books, corpus step included."""

from typing import Any

import numpy as np

from ..classifiers.protocol import Classifier, Prediction, Refiner
from ..concepts.finder import ConceptFinder
from ..features.page import Page
from ..records import make_record
from ..sequencing.roles import assign_roles
from ..sequencing.table import ConceptTable, build_table
from ..text.folding import key_of
from .examples import Glossary, LabelledPage, LabelledPages


def tabulate_book(book: list[LabelledPage], finder: ConceptFinder, classifier: Classifier) -> ConceptTable:
    records = []
    for source, tokens, _ in book:
        page = Page.featurize(tokens, finder(tokens, acronyms=True), classifier.templates)
        records.append(make_record(source, page, classifier.predict(page) if len(page) else Prediction(np.zeros(0))))
    return build_table(records, classifier, np.array([page.labels.position for page in book]))


def score_book(book: list[LabelledPage], glossary: Glossary, table: ConceptTable) -> dict[str, float]:
    """Precision, recall and F1 of (page, outcome), and AUC, over the labels that there are."""
    from sklearn.metrics import roc_auc_score

    hits = claimed = wanted = 0
    truths, scores = [], []
    for (_, _, labels), document in zip(book, assign_roles(table).documents, strict=True):
        outcomes, others = set(glossary.keys(labels.outcomes)), set(glossary.keys(labels.others))
        wanted += len(outcomes)
        keys = np.array([key_of(each.name, glossary.finder.matching) for each in document.concepts], np.uint64)
        for key, concept in zip(glossary.concepts(keys).tolist(), document.concepts, strict=True):
            if labels.complete or key in outcomes or key in others:
                truths.append(key in outcomes)
                scores.append(concept.score)
                claimed += concept.role == "outcome"
                hits += concept.role == "outcome" and key in outcomes
    figures = {"p": hits / max(claimed, 1), "r": hits / max(wanted, 1), "f": 2 * hits / max(claimed + wanted, 1)}
    return figures | ({"auc": float(roc_auc_score(truths, scores))} if len(set(truths)) > 1 else {})


def score_books(pages: LabelledPages, finder: ConceptFinder, classifier: Classifier) -> dict[str, Any]:
    """Means over books: given each book's term list and, if the classifier can judge candidates, with none."""
    rows: dict[str, list[dict[str, float]]] = {"listed": [], "discovered": []}
    for book in pages.books():
        glossary = Glossary(book, finder)
        if glossary.finder.matcher.terms:
            rows["listed"].append(score_book(book, glossary, tabulate_book(book, glossary.finder, classifier)))
            if (
                isinstance(classifier, Refiner)
                and (table := tabulate_book(book, finder.for_discovery(), classifier)).refined
            ):
                rows["discovered"].append(score_book(book, glossary, table))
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
