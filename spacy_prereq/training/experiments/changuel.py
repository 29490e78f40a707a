"""Changuel, Labroche and Bouchon-Meunier (2015): Tables 1 to 7 and Figures 5 to 8, on College Physics."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from ... import registry
from ...classifiers.papers.first_occurrence import FirstOccurrence
from ...classifiers.papers.windows import REPRESENTATIONS
from ...classifiers.protocol import UNLABELLED, least_outcome
from ...components.examples import LabelledPage
from .material import OTHER_BOOKS, Library, labels_of, without_shared
from .orderings import report_orderings
from .report import Cell, Report, Table, bar_plot, line_plot
from .tagging import tag_names, tagged

BOOK, SECOND_BOOK = "physics", "school-physics"
LEARNERS = ("knn", "tree", "forest", "svm")
TRAINING_ROWS = 3200  # as many as a training fold of the paper's; the SVM's cost grows with their square
MEASURES = ("precision", "recall", "F1")
Rows = dict[str, dict[str, Any]]  # a classifier's name and settings, by the name of their row


class Verdicts(NamedTuple):
    scores: np.ndarray
    threshold: float = 0.5


class Site:
    """One book, with or without its format, and a ten-fold split of its (page, concept) instances."""

    def __init__(self, library: Library, pages: list[LabelledPage]) -> None:
        self.library, self.pages = library, pages
        self.examples = cache(lambda templates=(): library.examples(pages, templates))
        self.labels = labels_of(self.examples(()))
        self.shuffled = np.random.default_rng(0).permutation(len(self.labels))
        self.fold = np.argsort(self.shuffled) % (2 if library.quick else 10)
        self._held_out: dict[str, Verdicts] = {}

    def sample(self, allowed: np.ndarray, removed: float = 0) -> np.ndarray:
        """The labels of a training sample. Removing a share of it keeps the ratio of the two classes."""
        drawn, labels = self.shuffled[allowed[self.shuffled]][:TRAINING_ROWS], np.full(len(self.labels), UNLABELLED)
        for label in (0, 1):
            members = drawn[self.labels[drawn] == label]
            labels[members[: int(np.ceil(len(members) * (1 - removed)))]] = label
        return labels

    def held_out(self, name: str = "svm", removed: float = 0, **settings: Any) -> Verdicts:
        classifier = registry.classifiers.get(name)(most_rows=TRAINING_ROWS, **settings)
        key = repr((name, removed, vars(classifier)))
        if key not in self._held_out:
            rows, scores = classifier.tabulate(self.examples(classifier.templates)), np.zeros(len(self.labels))
            for fold in np.unique(self.fold):
                labels = self.sample(self.fold != fold, removed)
                train, test = np.flatnonzero(labels != UNLABELLED), np.flatnonzero(self.fold == fold)
                classifier.fit_rows(rows.of(train), labels[train])
                scores[test] = classifier.predict_rows(rows.of(test)).scores
            self._held_out[key] = Verdicts(scores)
        return self._held_out[key]

    def refined(self, classifier: Any) -> Verdicts:
        scores = self.library.refined_scores(self.pages, classifier)
        return Verdicts(scores, least_outcome(scores, classifier.threshold))

    def measure(self, verdicts: Verdicts) -> dict[str, Cell]:
        claimed = verdicts.scores >= verdicts.threshold
        folds = [
            precision_recall_fscore_support(self.labels[rows], claimed[rows], average="binary", zero_division=0)
            for rows in (self.fold == fold for fold in np.unique(self.fold))
        ]
        return {name: [float(fold[index]) for fold in folds] for index, name in enumerate(MEASURES)}


def _sites(library: Library, pages: list[LabelledPage]) -> dict[str, Site]:
    return {"with format": Site(library, pages), "without": Site(library, [page.plain() for page in pages])}


def _side_by_side(sites: dict[str, Site], verdicts: dict[str, Verdicts]) -> dict[str, Cell]:
    return {
        f"{measure}, {kind}": cell
        for kind, site in sites.items()
        for measure, cell in site.measure(verdicts[kind]).items()
    }


def _compared(sites: dict[str, Site], rows: Rows) -> Table:
    return {
        row: _side_by_side(sites, {kind: site.held_out(**settings) for kind, site in sites.items()})
        for row, settings in rows.items()
    }


def run(library: Library, folder: Path) -> None:
    report = Report(folder, "Changuel, Labroche and Bouchon-Meunier (2015)")
    sites, default = _sites(library, library.sections(BOOK)), library.fit_default()
    site = sites["without"]
    report.note(
        f"{BOOK}: {len(site.pages)} sections and {len(site.labels)} instances, of which {site.labels.sum()} are "
        f"outcomes. Each fold trains on at most {TRAINING_ROWS}. Figures are a mean ± standard deviation over the "
        f"folds. Our default is fitted on {', '.join(OTHER_BOOKS)}, and scored on the same folds."
    )
    rows = {f"{each}, {name}": {"name": name, "representation": each} for each in REPRESENTATIONS for name in LEARNERS}
    first = dict(_compared(sites, rows))
    first["our default"] = _side_by_side(sites, {kind: site.refined(default) for kind, site in sites.items()})
    report.table("Table 1: representations and learners", first)
    bars = {
        kind: {each: {name: first[f"{each}, {name}"][f"F1, {kind}"] for name in LEARNERS} for each in REPRESENTATIONS}
        for kind in sites
    }
    report.plot("figure-5", bar_plot(bars, "F1"))
    rules = {
        f"rules, {kind}": _write_rules(site, folder / f"rules-{kind.split()[0]}.txt") for kind, site in sites.items()
    }
    report.table("Table 2: lp2", {"lp2": {**_compared(sites, {"lp2": {"name": "lp2"}})["lp2"], **rules}})
    report.table("Table 3: first occurrence", {"first-occurrence": site.measure(site.refined(FirstOccurrence()))})
    for title, rows in _feature_tables():
        report.table(title, _compared(sites, rows))
    report.table("Table 7: a second site", _second_site(library, sites, default, report))
    for number, (across, rows) in enumerate(_curves(), 6):
        table = _compared(sites, rows)
        report.table(f"Figure {number}: {across}", table)
        lines = {
            kind: {name: {row: cells[f"{name}, {kind}"] for row, cells in table.items()} for name in MEASURES}
            for kind in sites
        }
        report.plot(f"figure-{number}", line_plot(lines, across, ""))
    roles = {f"svm, {kind}": site.held_out().scores for kind, site in sites.items()} | {"authors' labels": site.labels}
    report_orderings(report, library, {kind: site.pages for kind, site in sites.items()}, roles, default)
    report.save()


def _feature_tables() -> Iterator[tuple[str, Rows]]:
    yield "Table 4: features", {"contextual": {"features": ("stems", "tags")}, "local": {"features": ("local",)}}
    yield "Table 5: contextual features", {"stems": {"features": ("stems",)}, "tags": {"features": ("tags",)}}
    orders = ((1,), (2,), (3,), (2, 3))
    yield "Table 6: n-gram orders", {" and ".join(map(str, each)): {"orders": each} for each in orders}


def _curves() -> Iterator[tuple[str, Rows]]:
    orders = {1: (1,), 2: (2,)}  # A window cannot hold a longer n-gram than itself.
    yield "window size", {str(size): {"window": size, "orders": orders.get(size, (2, 3))} for size in range(1, 6)}
    yield "n-grams a list", {str(size): {"list_size": size} for size in (25, 50, 75, 100)}
    yield "training examples removed", {f"{tenths / 10:.0%}": {"removed": tenths / 10 or 0} for tenths in range(10)}


def _write_rules(site: Site, path: Path) -> str:
    learner = registry.classifiers.get("lp2")(most_rows=TRAINING_ROWS)
    learner.fit(site.library.corpus(site.pages, learner.templates))
    path.write_text("".join(f"{line}\n" for line in learner.explain(tag_names())), encoding="utf-8")
    return f"{len(learner.rules)}, error ≤ {learner.final_error}"


def _second_site(library: Library, sites: dict[str, Site], default: Any, report: Report) -> Table:
    units, dropped = without_shared(library.units(SECOND_BOOK), library.units(BOOK))
    report.note(f"{dropped:.1%} of the text of {SECOND_BOOK} is dropped, as paragraphs that it shares with {BOOK}.")
    others = _sites(library, tagged(units, library.cache))

    def carried_over(kind: str, representation: str) -> Verdicts:
        svm = registry.classifiers.get("svm")(most_rows=TRAINING_ROWS, representation=representation)
        svm.fit(library.corpus(sites[kind].pages))
        return Verdicts(svm.predict_rows(svm.tabulate(others[kind].examples(()))).scores)

    table = {
        each: _side_by_side(others, {kind: carried_over(kind, each) for kind in sites}) for each in REPRESENTATIONS
    }
    return table | {
        "our default": _side_by_side(others, {kind: site.refined(default) for kind, site in others.items()})
    }
