"""The steps from the listed material to the shipped model, which project.yml runs."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import model
from ..classifiers.default import DefaultClassifier
from ..components.concepts import ConceptRuler, finder_of
from ..components.examples import LabelledCorpus, LabelledPages, without_emphasis
from ..components.roles import RoleClassifier
from ..components.scoring import OrderedBook
from ..concepts.finder import ConceptFinder
from ..features.page import Page
from ..pipeline import component, load
from ..sequencing.sequencer import Sequencer
from ..sequencing.weights import ORDERING, Weights
from .assets import read_listing
from .books import Unit, by_chapter, by_passage, by_subsection, read_book
from .corpus import read_corpus, write_corpus
from .manuals import read_manual
from .ordering.samples import make_samples
from .ordering.validation import ABLATIONS, CrossValidation
from .roles import ABLATIONS as ROLE_ABLATIONS
from .roles import role_figures, unseen

RECUTS = {"chapters": by_chapter, "subsections": by_subsection, "": lambda units: []}
logger = logging.getLogger(__name__)


class Book(NamedTuple):
    """A book's records, for the ordering to learn from."""

    name: str
    classifier: DefaultClassifier  # one that has not seen it
    pages: OrderedBook


def make_corpus(assets: Path, corpus: Path, purpose: str | None = None) -> None:
    """`train` has labelled terms, and `order` only an order. `test` has no emphasis, which gives the labels away."""
    nlp = load()
    for book in read_listing(assets / "books.tsv", purpose):
        units = read_book(assets / "books" / book["name"], book["family"])
        if book["use"] == "train":
            units = [*units, *RECUTS[book["also_cut_into"]](units), *by_passage(units)]
        else:
            units = [Unit(replace(source, runs=without_emphasis(source.runs)), labels) for source, labels in units]
        write_corpus(nlp, units, corpus / book["use"] / f"{book['name']}.spacy")
    (corpus / "order").mkdir(parents=True, exist_ok=True)
    for manual in read_listing(assets / "manuals.tsv", purpose):
        folder = corpus / ("train" if manual["terms"] == "yes" else "order")
        write_corpus(nlp, read_manual(manual, assets / "manuals"), folder / f"{manual['name']}.spacy")


def fit_ordering(pipeline: Path, corpus: Path, weights: Path, metrics: Path, ablate: bool, steps: int) -> None:
    """The ordering must learn from roles as they come out on unseen books, so the classifier is refitted by fold."""
    nlp = load(pipeline)
    finder, trained = finder_of(nlp), component(nlp, RoleClassifier).classifier
    assert isinstance(trained, DefaultClassifier)
    labelled, ordered = (LabelledPages.from_docs(read_corpus(nlp, corpus / name), nlp) for name in ("train", "order"))
    trained.fit(LabelledCorpus(labelled, finder, trained.templates))
    logger.info("scoring the roles")
    figures = {"roles": role_figures(labelled, finder, trained)}
    logger.info("fitting the ordering")
    books = list(_annotated(LabelledPages(labelled.pages + ordered.pages), finder, trained))
    random = np.random.default_rng(0)
    samples = [sample for book in books for sample in make_samples(book.pages, book.classifier, Sequencer(), random)]
    validation = CrossValidation(samples, steps, seeds=2)
    figures |= {"ordering": validation.figures(), "without topics": validation.figures(grouped=False)}
    weights.write_bytes(validation.fitted().to_bytes())
    _save_courses(books, validation, weights.parent / "held-out")
    logger.info("%s", figures)
    for name, dropped in ABLATIONS.items() if ablate else ():
        logger.info("ablation: %s", name)
        figures[name] = CrossValidation(samples, steps, 2, dropped).figures()
    for name, kind in ROLE_ABLATIONS.items() if ablate else ():
        logger.info("ablation: %s", name)
        figures[name] = role_figures(labelled, finder, trained, kind)
    metrics.parent.mkdir(parents=True, exist_ok=True)
    metrics.write_text(json.dumps(figures, indent=1), encoding="utf-8")


def _annotated(pages: LabelledPages, finder: ConceptFinder, trained: DefaultClassifier) -> Iterator[Book]:
    sequencer = Sequencer()
    for book in pages.books():
        if book[0].labels.cut_into != "passages":
            name = book[0].labels.book
            classifier, records = unseen(trained, name), []
            for source, tokens, labels in book:
                if len(page := Page.featurize(tokens, finder(tokens), classifier.templates)):
                    records.append((sequencer.record(source, page, classifier.predict(page), classifier), labels))
            yield Book(name, classifier, records)


def _save_courses(books: list[Book], validation: CrossValidation, folder: Path) -> None:
    """Each textbook as models that have not seen it make it out, for fitting the audit."""
    folder.mkdir(exist_ok=True)
    fold_of = {sample.book: fold for sample, fold in zip(validation.samples, validation.folds, strict=True)}
    for name, classifier, pages in books:
        if not pages[0][1].cut_from and pages[0][0].id.endswith(".cnxml"):
            sequencer = Sequencer(weights=Weights({ORDERING: validation.fitted(fold_of[name]).to_bytes()}))
            records = [record for record, _ in pages]
            course = sequencer(records, classifier, order=[record.id for record in records])
            course.save(folder / f"{name}.json")


def ship(pipeline: Path, ordering: Path) -> None:
    """Copy the trained weights into the package."""
    nlp = load(pipeline)
    (model.FOLDER / "termhood.npz").write_bytes(component(nlp, ConceptRuler).weights_bytes())
    (model.FOLDER / "classifier-default.npz").write_bytes(component(nlp, RoleClassifier).classifier.to_bytes())
    (model.FOLDER / "ordering.npz").write_bytes(ordering.read_bytes())
