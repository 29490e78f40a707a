"""The prerequisite/outcome classifier."""

from collections.abc import Callable, Iterable
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import annotations
from ..classifiers.protocol import Classifier, Prediction, least_outcome, refined_alone
from ..features.page import Page
from ..model import shipped
from ..records import mention_table
from ..schema import InputError
from ..sequencing.selection import names_of, standing, without_rivals
from . import conversion
from .base import Component
from .examples import LabelledCorpus, LabelledPages, finder_of
from .scoring import score_books

LEAST_TERM = 0.5


class RoleClassifier(Component):
    """Until it is trained or loaded, it uses the weights that ship under its classifier's name."""

    def __init__(self, nlp: Language, name: str, classifier: Classifier, spans_key: str | None) -> None:
        super().__init__(name)
        if isinstance(classifier, str):
            raise InputError(f'choose the classifier with {{"classifier": {{"@prereq_classifiers": "{classifier}"}}}}')
        self.spans_key = spans_key
        self._nlp, self._classifier = nlp, classifier
        self._weights: bytes | None = None
        self._digest = ""

    @cached_property
    def classifier_name(self) -> str:
        """spaCy files a component's config only after making it, and renames the component if it is sourced."""
        name = next((name for name, component in self._nlp.components if component is self), self.name)
        return self._nlp.get_pipe_config(name)["classifier"]["@prereq_classifiers"]

    @property
    def classifier(self) -> Classifier:
        if self._weights is None:
            name = self.classifier_name
            own = getattr(self._classifier, "weights_file", None)
            if (weights := own.read_bytes() if own else shipped(f"classifier-{name}")) is None:
                raise InputError(
                    f"the classifier {name!r} has no weights; fit it with `spacy-prereq train --classifier {name}`, "
                    "and pass the result as the model"
                )
            self.load_weights(weights)
        return self._classifier

    @property
    def identity(self) -> tuple[str, str]:
        """The classifier's name and a digest of its weights."""
        _ = self.classifier  # loads the weights
        return self.classifier_name, self._digest

    def load_weights(self, weights: bytes) -> None:
        self._classifier.from_bytes(weights)
        self._weights, self._digest = weights, blake2b(weights, digest_size=8).hexdigest()

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]] | None = None, *, nlp: Language | None = None
    ) -> None:
        """Fits the classifier, if the examples have labels."""
        finder = finder_of(nlp or self._nlp)
        pages = LabelledPages.from_examples(get_examples() if get_examples else (), nlp or self._nlp, finder.matching)
        if pages.pages:
            self._classifier.fit(LabelledCorpus(pages, finder, self._classifier.templates))
            self.load_weights(self._classifier.to_bytes())

    def predict(self, doc: Doc) -> Prediction:
        page = conversion.page_of(doc, self.classifier.templates)
        if not len(page):
            return Prediction(np.zeros(0, np.float32))
        prediction = self.classifier.predict(page)
        if prediction.terms is None and not (page.mentions.listed or getattr(self.classifier, "judges_terms", False)):
            # This classifier takes it for granted that what it is shown is a term.
            terms = page.mentions.groups.max(page.mentions.termhood) > 0
            terms |= np.isin(page.mentions.keys, np.array([key for _, key in page.mentions.required], np.uint64))
            return prediction._replace(scores=prediction.scores * terms, terms=terms)
        return prediction

    def set_annotations(self, doc: Doc, prediction: Prediction) -> None:
        annotations.put(doc, annotations.PREDICTION, {"prediction": prediction, "model": self.identity})
        if self.spans_key is None:
            return
        page = conversion.page_of(doc)
        prediction = refined_alone(
            self.classifier, prediction, page.marks, page.tokens.word_count, page.mentions.listed
        )
        mentions, names, taught = self._concepts(page, prediction)
        conversion.put_spans(doc, self.spans_key, mentions, names)
        shown = sorted(set(mentions["concept"].tolist()), key=lambda concept: (-prediction.scores[concept], concept))
        outcomes = [names[concept] for concept in shown if taught[concept]]
        prerequisites = sorted(names[concept] for concept in shown if not taught[concept])
        annotations.put(doc, annotations.ROLES, {"outcomes": outcomes, "prerequisites": prerequisites})

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations(doc, self.predict(doc))
        return doc

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        finder = finder_of(self._nlp)
        pages = LabelledPages.from_examples(examples, self._nlp, finder.matching)
        return score_books(pages, finder, self.classifier)

    def _concepts(self, page: Page, prediction: Prediction) -> tuple[np.ndarray, dict[int, str], np.ndarray]:
        mentions = mention_table(page, prediction.evidence)
        taught = prediction.scores >= least_outcome(prediction.scores, self.classifier.threshold)
        if page.mentions.names is not None:
            return standing(mentions, np.array(page.mentions.names) != ""), dict(enumerate(page.mentions.names)), taught
        required = {
            int(np.searchsorted(page.mentions.keys, np.uint64(key))): name for name, key in page.mentions.required
        }
        taught = without_rivals(mentions, prediction.scores, taught)
        wanted = taught if prediction.terms is None else taught | (prediction.terms >= LEAST_TERM)
        mentions = standing(mentions, wanted | np.isin(np.arange(len(page)), list(required)))
        return mentions, names_of(page.tokens.text, mentions) | required, taught

    def _state(self) -> dict[str, Any]:
        return {"classifier": self.identity[0], "weights": self._weights}

    def _restore(self, state: dict[str, Any]) -> None:
        if state["classifier"] != self.classifier_name:
            raise InputError(
                f"the saved weights are for the classifier {state['classifier']!r}, not {self.classifier_name!r}"
            )
        self.load_weights(state["weights"])
