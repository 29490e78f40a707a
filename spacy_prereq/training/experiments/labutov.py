"""Labutov, Huang, Brusilovsky and He (2017): Table 2 and Figures 3 to 7."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from ...classifiers.papers.contexts import ContextClassifier, Contexts
from ...classifiers.papers.logistic import Logistic
from ...classifiers.papers.titlemodel import TitleModel
from ...classifiers.protocol import OUTCOME, UNLABELLED
from ...classifiers.seqmodel import SequenceModel, normalised, posterior
from ...components.examples import LabelledPage
from ...schema import InputError
from .depth import read_course, report_depths
from .material import OTHER_BOOKS, Library, documents_of, labels_of
from .report import Cell, Report, Table, line_plot, posterior_plot

SECTION_BOOK = "physics"  # in place of Bishop's
CHAPTER_BOOKS = ("microbiology", "anatomy", "chemistry", "psychology", "economics")
MOST_TERMS = 250  # of a book; the paper's books have 185 to 1,063
SHARES = (0, 0.01, 0.1, 0.9)
MODELS: dict[str, Callable[[], ContextClassifier]] = {
    "seqmodel": SequenceModel,
    "titlemodel": TitleModel,
    "supervised": Logistic,
    "first-occurrence baseline": partial(Logistic, weak_labels="first-occurrence"),
    "title baseline": partial(Logistic, weak_labels="title"),
}
TITLE_RATES, STRAY_TITLE_RATE, SIMULATED_SHARE = (0.01, 0.03, 0.1, 0.3, 0.5), 0.01, 0.01


class Book:
    """A seeded sample of the terms that one unit teaches. Folds are by term, since the models learn across units."""

    def __init__(self, library: Library, pages: list[LabelledPage]) -> None:
        self.pages, self.examples = pages, library.examples(pages, Logistic.templates)
        self.all_rows, self.all_labels = Logistic().tabulate(self.examples), labels_of(self.examples)
        self.terms = np.flatnonzero(np.bincount(self.all_rows.concept, self.all_labels) == 1)
        sampled = np.random.default_rng(0).permutation(self.terms)[:MOST_TERMS]
        self.kept = np.flatnonzero(np.isin(self.all_rows.concept, sampled))
        self.rows, self.labels = self.all_rows.of(self.kept), self.all_labels[self.kept]
        self.fold = np.random.default_rng(1).permutation(len(sampled))[self.rows.concept] % (2 if library.quick else 10)

    def statistics(self) -> dict[str, Cell]:
        kept = np.isin(self.all_rows.concept, self.terms)
        titled, taught = self.all_rows.titled[kept], self.all_labels[kept] == OUTCOME
        return {
            "units": len(self.pages),
            "terms": len(self.terms),
            "instances": len(taught),
            "outcomes": int(taught.sum()),
            "P(title given outcome)": float(titled[taught].mean()),
            "P(title given prerequisite)": float(titled[~taught].mean()),
            "instances sampled": len(self.labels),
        }

    def fitted(self, model: ContextClassifier, share: float) -> ContextClassifier:
        model.fit_rows(self.rows, revealed(self.labels, share, 0))
        return model

    def auc(self, scores: np.ndarray) -> list[float]:
        return [float(roc_auc_score(self.labels[test], scores[test])) for _, test in self._folds()]

    def cross_validate(
        self, make: Callable[[], ContextClassifier], share: float, rows: Contexts | None = None
    ) -> list[float]:
        """Empty where the model has nothing to learn from, as the supervised one has with no labels."""
        rows, scores = self.rows if rows is None else rows, np.zeros(len(self.labels))
        for seed, (train, test) in enumerate(self._folds()):
            model = make()
            try:
                model.fit_rows(rows.of(train), revealed(self.labels[train], share, seed))
            except InputError:
                return []
            scores[test] = model.predict_rows(rows.of(test)).scores
        return self.auc(scores)

    def _folds(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for fold in np.unique(self.fold):
            yield np.flatnonzero(self.fold != fold), np.flatnonzero(self.fold == fold)


def revealed(labels: np.ndarray, share: float, seed: int) -> np.ndarray:
    """That share of each class, rounded up. A larger share holds a smaller one."""
    shown, random = np.full(len(labels), UNLABELLED), np.random.default_rng(seed)
    for label in (0, 1):
        members = random.permutation(np.flatnonzero(labels == label))
        shown[members[: int(np.ceil(share * len(members)))]] = label
    return shown


def run(library: Library, folder: Path, courses: Path | None) -> None:
    report = Report(folder, "Labutov, Huang, Brusilovsky and He (2017)")
    graphs = {name: read_course(courses / name, library) for name in ("metacademy", "opendsa")} if courses else {}
    books = {SECTION_BOOK: Book(library, library.sections(SECTION_BOOK))}
    books |= {name: Book(library, library.chapters(name)) for name in CHAPTER_BOOKS}
    report.note(
        f"{SECTION_BOOK} is cut into sections and the others into chapters. The models see at most {MOST_TERMS} terms "
        f"of a book. Figures are AUC, as a mean ± standard deviation over folds of terms. Our default is fitted on "
        f"{', '.join(OTHER_BOOKS)}, and scored on the same folds with the emphasis removed."
    )
    report.table("Table 2: the books", {name: book.statistics() for name, book in books.items()})
    curves = {}
    for name, book in books.items():
        curves[name] = {
            model: {f"{share:.0%}": book.cross_validate(make, share) for share in SHARES}
            for model, make in MODELS.items()
        }
        report.table(f"Figures 4 and 5: AUC by share of labels, {name}", curves[name])
    report.plot("figures-4-5", line_plot(curves, "share of labels", "AUC"))
    _posteriors(report, books[SECTION_BOOK])
    simulation = _simulation(books[SECTION_BOOK])
    report.table(f"Figure 6: simulated titles, with {SIMULATED_SHARE:.0%} of the labels", simulation)
    report.plot("figure-6", line_plot({SECTION_BOOK: simulation}, "P(title | outcome)", "AUC"))
    for share in (0.9, 0.1):
        report.table(f"Figure 7: seqmodel with {share:.0%} of the row's labels", _grid(books, share, curves))
    if graphs:
        plans = (("titlemodel", 0.1), ("seqmodel", 0.1), ("supervised", 1))
        models = {f"{name}, {share:.0%}": books[SECTION_BOOK].fitted(MODELS[name](), share) for name, share in plans}
        report_depths(report, library, graphs, models)
    else:
        report.note("Figure 8 is left out, since no folder of courses was given.")
    report.table("With none of the book's labels", _references(library, books))
    report.save()


def _references(library: Library, books: dict[str, Book]) -> Table:
    default = library.fit_default()
    return {
        name: {
            "seqmodel from a uniform start": book.cross_validate(partial(SequenceModel, start="uniform"), 0),
            "share of mentions": book.auc(normalised(book.rows.mentions, book.rows.concept)),
            "our default": book.auc(library.refined_scores([each.plain() for each in book.pages], default)[book.kept]),
        }
        for name, book in books.items()
    }


def _posteriors(report: Report, book: Book) -> None:
    """Of three terms, chosen only by how many units use them, from a model that has seen no labels."""
    scores = book.fitted(SequenceModel(), 0).predict_rows(book.all_rows).scores
    documents = documents_of(book.pages, book.examples, scores)
    names = np.array([concept.name for document in documents for concept in document.concepts])
    ids = np.array([document.id for document in documents for _ in document.concepts])
    taught = book.kept[book.labels == OUTCOME]
    units = np.bincount(book.all_rows.concept)[book.all_rows.concept[taught]]
    chosen = taught[np.argsort(abs(units - 15), kind="stable")[:3]]
    taught_on = dict(zip(names[chosen].tolist(), ids[chosen].tolist(), strict=True))
    posteriors = {name: posterior(documents, name) for name in taught_on}
    report.plot("figure-3", posterior_plot(posteriors, [document.id for document in documents], taught_on))


def _simulation(book: Book) -> Table:
    """The book's own contexts and labels, with titles drawn at a known rate."""
    draws, supervised = (
        np.random.default_rng(0).random(len(book.labels)),
        book.cross_validate(Logistic, SIMULATED_SHARE),
    )
    table: dict[str, dict[str, Cell]] = {"titlemodel": {}, "title baseline": {}, "supervised": {}}
    for rate in TITLE_RATES:
        rows = book.rows._replace(titled=draws < np.where(book.labels == OUTCOME, rate, STRAY_TITLE_RATE))
        for name, row in table.items():
            is_titled = name != "supervised"
            row[f"{rate:.0%}"] = book.cross_validate(MODELS[name], SIMULATED_SHARE, rows) if is_titled else supervised
    return table


def _grid(books: dict[str, Book], share: float, curves: dict[str, dict[str, dict[str, list[float]]]]) -> Table:
    """A book's own cell is its cross-validated figure."""
    grid: dict[str, dict[str, Cell]] = {}
    for name in CHAPTER_BOOKS:
        model = books[name].fitted(SequenceModel(), share)
        grid[name] = {
            other: float(np.mean(books[other].auc(model.predict_rows(books[other].rows).scores)))
            for other in CHAPTER_BOOKS
        }
        grid[name][name] = float(np.mean(curves[name]["seqmodel"][f"{share:.0%}"]))
    return grid
