"""The default classifier of spacy-prereq, with a second opinion from a tuned sentence encoder."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from spacy_prereq.arrays import pack, prefixed, section, unpack
from spacy_prereq.classifiers.default import DefaultClassifier
from spacy_prereq.classifiers.default.signals import SIGNAL, taught_alone
from spacy_prereq.classifiers.protocol import OUTCOME, UNLABELLED, Corpus, Example, Prediction
from spacy_prereq.features.page import Page
from spacy_prereq.schema import Source
from spacy_prereq.teaching.appraisal import Appraisal

from .excerpts import choose_excerpt, revised
from .reader import PageReader
from .sentences import possible, promising, sentences_with
from .spans import Sentence, SpanScorer, tuned_scorer

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LEAST_LOGIT, DOUBTFUL = -9, -4
NEGATIVE_SHARE = 0.3  # of the promising sentences that define nothing, how many are learned from
ODDS = SIGNAL["taught_odds"]
logger = logging.getLogger("spacy_prereq")


class EncoderClassifier(DefaultClassifier):
    weights_file = Path(__file__).with_name("weights.npz")

    def __init__(
        self,
        base: str = BASE,
        epochs: int = 2,
        threshold: float | None = None,
        steps: int = 3000,
        seed: int = 0,
        afresh: bool = False,
    ) -> None:
        super().__init__(threshold, steps, seed, afresh)
        self.base = base
        self.epochs = epochs
        self.adjusts = not afresh and base == BASE
        self.reader: PageReader | None = None

    def predict(self, page: Page) -> Prediction:
        first, listed = super().predict(page), page.mentions.listed
        assert first.signals is not None and first.evidence is not None
        inputs, logits = self._opinions(page, first)
        change = np.where(possible(first), inputs @ self.blend[int(listed)], 0)
        signals = first.signals.astype(np.float32)
        signals[:, [ODDS, SIGNAL["defines_term" if listed else "defines"]]] += change[:, None]
        return Prediction(taught_alone(signals), first.evidence + logits / 2, signals.astype(np.float16))

    def revise(self, source: Source, page: Page, appraisal: Appraisal) -> Appraisal:
        """With the reader's opinion of the page's likeliest concepts, and of the sentences that may define them."""
        if self.reader is None or (choice := choose_excerpt(source.title, page, appraisal)) is None:
            return appraisal
        return revised(appraisal, choice, *self.reader.changes(choice.excerpt))

    def _opinions(self, page: Page, first: Prediction) -> tuple[np.ndarray, np.ndarray]:
        """For each concept, what the blend weighs; and the encoder's logit for each mention."""
        assert first.signals is not None
        sentences, read = sentences_with(page, promising(page, first))
        logits: np.ndarray = np.full(len(page.mentions.first), LEAST_LOGIT, np.float32)
        logits[read] = np.concatenate([logits[:0], *self.scorer.score(sentences)]).clip(LEAST_LOGIT)
        best = page.mentions.groups.max(logits)
        return np.column_stack([first.signals[:, ODDS], best, best.clip(DOUBTFUL), np.ones(len(page))]), logits

    def fit(self, corpus: Corpus) -> None:
        super().fit(corpus)
        examples = [
            example
            for listed in (False, True)
            for example in corpus.examples(listed=listed, styled=False)
            if not example.cut_into and (example.book, example.position) in self.held_out
        ]
        if not self.adjusts:
            self.reader = None
            self._fit_afresh(examples)
        else:
            shipped = unpack(self.weights_file.read_bytes())
            start, self.blend = section("encoder", shipped), shipped["blend"]
            self.scorer = tuned_scorer(self.base, self._lessons(examples), self.epochs, self.seed, start)
            self.reader = _reader(self.base, section("reader", shipped))

    def _fit_afresh(self, examples: list[Example]) -> None:
        """One of the default's folds is kept from the encoder, to learn how far to trust it on unseen pages."""
        folds = [id(self.held_out[example.book, example.position]) for example in examples]
        books = Counter(fold for fold, _ in dict.fromkeys(zip(folds, (each.book for each in examples), strict=True)))
        kept_back = books.most_common(1)[0][0]
        seen = [example for example, fold in zip(examples, folds, strict=True) if fold != kept_back]
        unseen = [example for example, fold in zip(examples, folds, strict=True) if fold == kept_back]
        logger.info("tuning the encoder")
        self.scorer = tuned_scorer(self.base, self._lessons(seen or unseen), self.epochs, self.seed, None)
        logger.info("fitting the blend, on %s", ", ".join(sorted({example.book for example in unseen})))
        self.blend = np.array(
            [
                self._fit_blend(each for each in unseen if each.page.mentions.listed == listed)
                for listed in (False, True)
            ]
        )

    def _first_opinion(self, example: Example) -> Prediction:
        classifier = DefaultClassifier()
        classifier.model = self.held_out[example.book, example.position]
        return classifier.predict(example.page)

    def _lessons(self, examples: Iterable[Example]) -> list[Sentence]:
        """A sentence is read once, for its listed and its discovered mentions together."""
        by_text: dict[str, Sentence] = {}
        for example in examples:
            page, sentence = example.page, example.page.tokens.sentence
            assert example.defining is not None
            drawn = np.random.default_rng(example.position).random(sentence[-1] + 1) < NEGATIVE_SHARE
            wanted = promising(page, self._first_opinion(example)) & drawn[sentence[page.mentions.first]]
            labels = np.where(example.labels[page.mentions.concept] == UNLABELLED, np.nan, example.defining)
            for text, spans, given in sentences_with(page, wanted | example.defining, labels)[0]:
                before = by_text.get(text, Sentence(text, spans[:0], given[:0]))
                by_text[text] = Sentence(text, np.vstack([before.spans, spans]), np.append(before.labels, given))
        return list(by_text.values())

    def _fit_blend(self, examples: Iterable[Example]) -> np.ndarray:
        """Weights that give the change in a concept's log odds. With nothing to learn from, there is none."""
        from sklearn.linear_model import LogisticRegression

        inputs, labels = [np.zeros((0, 4))], []
        for example in examples:
            first = self._first_opinion(example)
            rows = possible(first) & (example.labels != UNLABELLED)
            inputs.append(self._opinions(example.page, first)[0][rows])
            labels += (example.labels[rows] == OUTCOME).tolist()
        if len(set(labels)) < 2:
            return np.zeros(4)
        return LogisticRegression(fit_intercept=False).fit(np.vstack(inputs), labels).coef_[0] - [1, 0, 0, 0]

    def to_bytes(self) -> bytes:
        default = np.frombuffer(super().to_bytes(), np.uint8)
        arrays = {"default": default, "blend": self.blend, **prefixed("encoder", self.scorer.to_arrays())}
        arrays |= prefixed("reader", self.reader.to_arrays() if self.reader else {})
        if Path(self.base).is_dir():  # The model may be loaded from another working folder.
            arrays["folder"] = np.array(str(Path(self.base).resolve()))
        return pack(arrays)

    def from_bytes(self, data: bytes) -> None:
        arrays = unpack(data)
        super().from_bytes(arrays["default"].tobytes())
        if "folder" in arrays and Path(folder := str(arrays["folder"])).is_dir():
            self.base = folder
        self.blend, self.scorer = arrays["blend"], SpanScorer(self.base)
        self.scorer.from_arrays(section("encoder", arrays))
        self.reader = _reader(self.base, section("reader", arrays))


def _reader(base: str, arrays: Mapping[str, np.ndarray]) -> PageReader | None:
    """There is none in a model that was fitted afresh, or saved by version 0.1."""
    if not arrays:
        return None
    reader = PageReader(base)
    reader.from_arrays(arrays)
    return reader
