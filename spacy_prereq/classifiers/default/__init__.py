"""The default classifier: linear models of each mention, a network over the page, and another over the corpus."""

import numpy as np

from ...features.page import TEMPLATES, Page
from ..protocol import OTHER, TAUGHT, ConceptRows, Corpus, Prediction
from .model import Model, page_rows
from .signals import DEFINES, DEFINES_TERM, mention_logits


class DefaultClassifier:
    def __init__(self, threshold: float | None = None, steps: int = 3000, seed: int = 0) -> None:
        self.threshold = threshold
        self.steps = steps
        self.seed = seed
        self.templates: tuple[str, ...] = TEMPLATES
        self.held_out: dict[str, Model] = {}  # after `fit`: for each book, a model that has not seen it

    def fit(self, corpus: Corpus) -> None:
        from .fitting import fit_model

        self.model, self.held_out = fit_model(corpus, self.steps, self.seed)

    def predict(self, page: Page) -> Prediction:
        listed = page.mentions.listed
        logits = mention_logits(page, self.model.heads)
        signals = self.model.signals(page, logits)
        classes = self.refine(page_rows(page, signals))
        evidence = logits[:, DEFINES_TERM if listed else DEFINES]
        return Prediction(classes[:, TAUGHT], evidence, signals, 1 - classes[:, OTHER])

    def refine(self, rows: ConceptRows) -> np.ndarray:
        return self.model.refine(rows)

    def to_bytes(self) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, data: bytes) -> None:
        self.model = Model.from_bytes(data)
