"""The steps from the listed material to the shipped model, which project.yml runs."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from .. import model
from ..classifiers.default import DefaultClassifier
from ..components.concepts import ConceptRuler, finder_of
from ..components.examples import LabelledCorpus, LabelledPages, without_emphasis
from ..components.roles import RoleClassifier
from ..pipeline import component, load
from .assets import read_listing
from .books import Unit, by_chapter, by_passage, by_subsection, read_book
from .corpus import read_corpus, write_corpus
from .manuals import read_manual
from .ordering.material import read_books
from .ordering.samples import RIVAL, make_samples, pile_sample
from .ordering.validation import ABLATIONS, CrossValidation, rival_figures
from .roles import ABLATIONS as ROLE_ABLATIONS
from .roles import role_figures

RECUTS = {"chapters": by_chapter, "subsections": by_subsection, "": lambda units: []}
SEEDS = 2  # networks that are averaged
logger = logging.getLogger(__name__)


def make_corpus(assets: Path, corpus: Path, purpose: str | None = None) -> None:
    """The pages whose terms are labelled. `test` has no emphasis, which gives the labels away."""
    nlp = load()
    for book in read_listing(assets / "books.tsv", purpose):
        units = read_book(assets / "books" / book["name"], book["family"])
        if book["use"] == "train":
            units = [*units, *RECUTS[book["also_cut_into"]](units), *by_passage(units)]
        else:
            units = [Unit(replace(source, runs=without_emphasis(source.runs)), labels) for source, labels in units]
        write_corpus(nlp, units, corpus / book["use"] / f"{book['name']}.spacy")
    for manual in read_listing(assets / "manuals.tsv", purpose):
        if manual["terms"] == "yes":
            write_corpus(nlp, read_manual(manual, assets / "manuals"), corpus / "train" / f"{manual['name']}.spacy")


def validate_roles(pipeline: Path, corpus: Path, metrics: Path, ablate: bool) -> None:
    """Refits the classifier by fold, and scores each book by the one that has not seen it."""
    nlp = load(pipeline)
    finder, trained = finder_of(nlp), component(nlp, RoleClassifier).classifier
    assert isinstance(trained, DefaultClassifier)
    labelled = LabelledPages.from_docs(read_corpus(nlp, corpus / "train"), nlp)
    trained.fit(LabelledCorpus(labelled, finder, trained.templates))
    figures = {"roles": role_figures(labelled, finder, trained)}
    figures |= {name: role_figures(labelled, finder, trained, kind) for name, kind in ROLE_ABLATIONS.items() if ablate}
    _write_figures(figures, metrics)


def fit_ordering(assets: Path, weights: Path, metrics: Path, teaching: Path | None, ablate: bool, steps: int) -> None:
    """On the roles that the package's own weights give. `teaching` is as for `ordering.material.read_books`."""
    nlp, random = load(), np.random.default_rng(0)
    classifier = component(nlp, RoleClassifier).classifier
    books = list(read_books(assets, nlp, teaching))
    samples = [sample for book in books for sample in make_samples(book, classifier, random)]
    for pile in sorted({book.pile for book in books} - {""}):
        samples.append(pile_sample([book for book in books if book.pile == pile], classifier, random))
    logger.info("fitting the ordering to %d samples", len(samples))
    validation = CrossValidation(samples, steps, SEEDS)
    weights.write_bytes(validation.fitted().to_bytes())
    figures = {"ordering": validation.figures(), RIVAL: rival_figures(samples)}
    logger.info("%s", figures)
    for name, dropped in ABLATIONS.items() if ablate else ():
        logger.info("ablation: %s", name)
        figures[name] = CrossValidation(samples, steps, SEEDS, dropped).figures()
    _write_figures(figures, metrics)


def _write_figures(figures: dict[str, dict[str, float]], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(figures, indent=1), encoding="utf-8")


def ship(pipeline: Path) -> None:
    """Copy the trained weights into the package."""
    nlp = load(pipeline)
    (model.FOLDER / "termhood.npz").write_bytes(component(nlp, ConceptRuler).weights_bytes())
    (model.FOLDER / "classifier-default.npz").write_bytes(component(nlp, RoleClassifier).classifier.to_bytes())
