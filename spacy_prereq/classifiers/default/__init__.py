"""The default classifier: linear models of each mention, a network over the page, and another over the corpus."""

import numpy as np

from ...features.on_page import DEFINES, DEFINES_TERM
from ...features.page import TEMPLATES, Page
from ...model import shipped
from ..protocol import Classifier, ConceptRows, Corpus, Prediction
from .model import Model
from .signals import taught_alone


class DefaultClassifier(Classifier):
    """`threshold` is the least score of an outcome; None chooses it for each corpus.

    `fit` takes up to `steps` for each network, and adjusts the shipped weights unless `afresh` is set.
    """

    judges_terms = default_signals = True

    def __init__(self, threshold: float | None = None, steps: int = 3000, seed: int = 0, afresh: bool = False) -> None:
        self.threshold = threshold
        self.steps = steps
        self.seed = seed
        self.afresh, self.adjusts = afresh, not afresh
        self.templates: tuple[str, ...] = TEMPLATES
        self.held_out: dict[tuple[str, int], Model] = {}  # after `fit`: by book and position, one that has not seen it

    def fit(self, corpus: Corpus) -> None:
        from .fitting import fit_model

        weights = None if self.afresh else shipped("classifier-default")
        start = Model.from_bytes(weights) if weights else None
        self.model, self.held_out = fit_model(corpus, self.steps, self.seed, start)

    def predict(self, page: Page) -> Prediction:
        listed = page.mentions.listed
        logits = self.model.logits(page)
        signals = self.model.signals(page, logits)
        evidence = logits[:, DEFINES_TERM if listed else DEFINES]
        return Prediction(taught_alone(signals), evidence, signals)

    def refine(self, rows: ConceptRows) -> np.ndarray:
        return self.model.refine(rows)

    def to_bytes(self) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, data: bytes) -> None:
        self.model = Model.from_bytes(data)
