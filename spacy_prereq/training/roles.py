"""Cross-validate the default classifier, and what is left of it without each step."""

from random import Random
from statistics import fmean

import numpy as np

from ..arrays import sigmoid
from ..classifiers.default import DefaultClassifier
from ..classifiers.default.signals import SIGNAL, taught_alone
from ..classifiers.protocol import OTHER, TAUGHT, ConceptRows
from ..components.examples import Glossary, LabelledPages
from ..components.scoring import decide_book, score_book
from ..concepts.finder import ConceptFinder
from ..schema import Style
from ..sequencing.sequencer import Sequencer


class _PageNetwork(DefaultClassifier):
    def scores(self, rows: ConceptRows) -> np.ndarray:
        return taught_alone(rows.signals)

    def refine(self, rows: ConceptRows) -> np.ndarray:
        classes = np.zeros((len(rows.page), 4), np.float32)
        classes[:, TAUGHT] = self.scores(rows)
        classes[:, OTHER] = 1 - classes[:, TAUGHT]
        return classes


class _BestMention(_PageNetwork):
    def scores(self, rows: ConceptRows) -> np.ndarray:
        return sigmoid(rows.signals[:, SIGNAL["defines_term" if rows.listed else "defines"]].astype(np.float32))


class _Emphasis(_PageNetwork):
    def scores(self, rows: ConceptRows) -> np.ndarray:
        _, signature, row = rows.marks.T
        return np.isin(np.arange(len(rows.page)), row[signature & int(Style.BOLD | Style.ITALIC) > 0])


ABLATIONS: dict[str, type[DefaultClassifier]] = {
    "roles without the corpus network": _PageNetwork,
    "roles without either network": _BestMention,
    "roles by bold or italic": _Emphasis,
}


def unseen(
    trained: DefaultClassifier, book: str, kind: type[DefaultClassifier] = DefaultClassifier
) -> DefaultClassifier:
    """A classifier with the weights of the fold that did not see `book`."""
    classifier = kind(trained.threshold)
    classifier.model = next((model for (name, _), model in trained.held_out.items() if name == book), trained.model)
    return classifier


def role_figures(
    pages: LabelledPages,
    finder: ConceptFinder,
    trained: DefaultClassifier,
    kind: type[DefaultClassifier] = DefaultClassifier,
) -> dict[str, float]:
    """Means over books, each scored by a model that had not seen its family."""
    rows = []
    for book in pages.books():
        if book[0].labels.cut_from:
            continue
        name = book[0].labels.book
        glossary, plain = Glossary(book, finder), [page.plain() for page in book]
        settings = {
            "listed": (plain, glossary.finder),
            "half": (Random(0).sample(plain, (len(plain) + 1) // 2), glossary.finder),
            "open_plain": (plain, finder),
            "open": (book, finder),
        }
        scores = {
            setting: score_book(
                chosen, glossary, decide_book(chosen, finding, unseen(trained, name, kind), Sequencer())
            )
            for setting, (chosen, finding) in settings.items()
        }
        rows.append(
            {"listed_auc": scores["listed"].get("auc", 0.5)} | {f"{key}_f1": scores[key]["f"] for key in scores}
        )
    return {figure: fmean(row[figure] for row in rows) for figure in rows[0]}
