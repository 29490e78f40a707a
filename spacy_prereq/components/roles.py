"""The prerequisite/outcome classifier."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import annotations
from ..classifiers.checks import checked_prediction, conforming
from ..classifiers.default import DefaultClassifier
from ..classifiers.joining import joined_prediction, parted_prediction
from ..classifiers.protocol import BatchPredictor, Classifier, Prediction
from ..concepts.finder import ConceptFinder
from ..features.joining import joined, kind_of, short_runs
from ..features.page import Page
from ..model import shipped
from ..records import Record
from ..schema import Chain, Document, InputError, Source
from ..sequencing.sequencer import Sequencer
from ..sequencing.weights import Weights
from . import conversion
from .adjusting import RoleModel, adjust_roles, adjusted_untried
from .base import Component, find_component
from .concepts import ConceptRuler, finder_of
from .examples import LabelledCorpus, LabelledPages
from .scoring import ordered_books, score_books
from .trials import Trial, adjust_ordering

SEQUENCER = "sequencer"  # its name in the config, in the saved state and as a folder
PLACEHOLDER = "x y z "  # the text of the example that `nlp.initialize()` makes up when it is given none
Scored = tuple[Source, Page, Prediction]


class RoleClassifier(Component):
    """Scores each concept of a Doc, and has its `sequencer` decide their roles, with the Doc as a corpus of one.

    Until it is trained or loaded, it uses the weights that ship under its classifier's name.
    """

    def __init__(
        self, nlp: Language, name: str, classifier: Classifier, sequencer: Sequencer, spans_key: str | None
    ) -> None:
        super().__init__(name)
        if isinstance(classifier, str):
            raise InputError(f'choose the classifier with {{"classifier": {{"@prereq_classifiers": "{classifier}"}}}}')
        self.sequencer, self.spans_key = sequencer, spans_key
        self._nlp, self._classifier = nlp, conforming(classifier)
        self._weights: bytes | None = None
        self._digest = ""
        self.trials: list[Trial] = []

    @cached_property
    def classifier_name(self) -> str:
        """spaCy files a component's config only after making it, and renames the component if it is sourced."""
        name = next((name for name, component in self._nlp.components if component is self), self.name)
        return self._nlp.get_pipe_config(name)["classifier"]["@prereq_classifiers"]

    @property
    def classifier(self) -> Classifier:
        """With its weights loaded."""
        if self._weights is None:
            name, own = self.classifier_name, self._classifier.weights_file
            if (weights := own.read_bytes() if own else shipped(f"classifier-{name}")) is None:
                raise InputError(
                    f"the classifier {name!r} has no weights; fit it with `spacy-prereq train --classifier {name}`, "
                    "and pass the result as the model"
                )
            self.load_weights(weights)
        return self._classifier

    @property
    def templates(self) -> tuple[str, ...]:
        """The features that the classifier reads."""
        return tuple(self._classifier.templates)

    @property
    def joins_pages(self) -> bool:
        """Whether the classifier can be given several pages end to end. One that a plug-in derives from it may not."""
        return type(self._classifier) is DefaultClassifier

    @property
    def identity(self) -> tuple[str, str]:
        """The classifier's name and a digest of its weights."""
        _ = self.classifier  # loads the weights
        self._digest = self._digest or blake2b(self._weights or b"", digest_size=8).hexdigest()
        return self.classifier_name, self._digest

    def load_weights(self, weights: bytes) -> None:
        """Give the classifier what its `to_bytes` gave."""
        self._classifier.from_bytes(weights)
        self._weights, self._digest = weights, ""

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        fit_classifier: bool = True,
        fit_ordering: bool = False,
    ) -> None:
        """Learn from the examples' labels and, with `fit_ordering`, from the order in which the examples come.

        A reference Doc is labelled by spans in `doc.spans["concepts"]` whose labels are roles, or by `doc._.outcomes`.
        Weights that are adjusted are kept only if held-out labels bear them out. Both figures are printed, and kept
        in `trials`.
        """
        nlp, examples = nlp or self._nlp, list(get_examples() if get_examples else ())
        finder = finder_of(nlp)
        pages = LabelledPages.from_examples(examples, nlp, finder.matching, self.spans_key)
        if not pages.pages:
            if any(example.reference.text != PLACEHOLDER for example in examples):
                advice = 'label spans as "outcome" or "prerequisite", or set doc._.outcomes, on the reference Docs'
                warnings.warn(f"{self.name} learnt nothing, since no example has labels; {advice}", stacklevel=2)
            return
        trials: list[Trial | None] = []
        if fit_classifier and self._classifier.adjusts:
            trials.append(self._adjust(pages.without_guesses(), find_component(nlp, ConceptRuler), finder))
        elif fit_classifier:
            self._classifier.fit(LabelledCorpus(pages, finder, self.templates))
            self.load_weights(self._classifier.to_bytes())
            fitted = RoleModel(finder, self._classifier, self.sequencer)
            self.sequencer.weights = adjusted_untried(fitted, pages.without_guesses()).sequencer.weights
        if fit_ordering:
            books = ordered_books(pages, finder_of(nlp), self.classifier, self.sequencer)
            self.sequencer.weights, trial = adjust_ordering(books, self.classifier, self.sequencer)
            trials.append(trial)
        self.trials = [trial for trial in trials if trial]
        for trial in self.trials:
            print(trial)

    def _adjust(self, pages: LabelledPages, ruler: ConceptRuler | None, finder: ConceptFinder) -> Trial:
        """The ruler has fitted its finder on all the labels, so the trial starts from the one that it had before."""
        unfitted = ruler.before_fitting if ruler else None
        start = RoleModel(unfitted or finder, self.classifier, self.sequencer)
        model, trial = adjust_roles(start, pages, with_finder=unfitted is not None)
        if model.classifier is not start.classifier:
            self.load_weights(model.classifier.to_bytes())
        if ruler:
            ruler.finder = model.finder
        self.sequencer.weights = model.sequencer.weights
        return trial

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        """The classifier's scores for each Doc's concepts. A `BatchPredictor` is given all their pages at once."""
        return self.predict_pages(list(map(self._page, docs)))

    def predict_pages(self, pages: Sequence[Page]) -> list[Prediction]:
        """`predict`, for pages that have their features."""
        classifier, filled = self.classifier, [page for page in pages if len(page)]
        given: Iterator[Prediction] = map(classifier.predict, filled)
        if self.joins_pages:
            runs = short_runs(filled, lambda page: len(page.tokens.text), kind_of)
            given = (each for run in runs for each in parted_prediction(classifier.predict(joined(run)), run))
        elif isinstance(classifier, BatchPredictor) and len(filled) > 1:
            given = iter(classifier.predict_batch(filled))
        return [
            self._of_terms(page, checked_prediction(next(given, None), page, self.classifier_name))
            if len(page)
            else Prediction(np.zeros(0, np.float32))
            for page in pages
        ]

    def _page(self, doc: Doc) -> Page:
        featurized = annotations.get(doc, annotations.CONTEXT)
        conversion.follow_spans(doc, self.spans_key)
        conversion.mentions_of(doc)  # If both are missing, the earlier component is the one to name.
        if not featurized:
            annotations.require(doc, annotations.CONTEXT)
        page = conversion.page_of(doc, self.templates)
        if not annotations.get(doc, annotations.CONTEXT):  # The spans have changed since prereq_context saw them.
            conversion.put_page(doc, page)
        return page

    def _of_terms(self, page: Page, prediction: Prediction) -> Prediction:
        """Most classifiers take it for granted that what they are shown is a term, so the rest is scored zero."""
        if prediction.terms is not None or page.mentions.listed or self._classifier.judges_terms:
            return prediction
        terms = page.mentions.groups.max(page.mentions.termhood) > 0
        terms |= np.isin(page.mentions.keys, np.array([key for _, key in page.mentions.required], np.uint64))
        return prediction._replace(scores=prediction.scores * terms, terms=terms)

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        """Store each prediction and, unless `spans_key` is None, the roles that follow from it."""
        for doc, prediction in zip(docs, predictions, strict=True):
            annotations.put(doc, annotations.PREDICTION, {"prediction": prediction, "model": self.identity})
        if self.spans_key is None:
            return
        for doc, record in zip(docs, self.records(docs), strict=True):
            document, names = Document("", "", []), {}
            if len(record.scores):
                roles = self.sequencer.decide([record], self.classifier, [Chain((record.id,), "a corpus of one")])
                document, names = roles.documents[0], {key: name for name, key in roles.concept_keys().items()}
            conversion.put_document(doc, document, names, self.spans_key)

    def record(self, doc: Doc) -> Record:
        """What the corpus step needs of an annotated Doc."""
        return next(self.records([doc]))

    def records(self, docs: Iterable[Doc]) -> Iterator[Record]:
        """`record`, for each of a stream."""
        scored: Iterator[Scored] = map(conversion.scored_page, docs)
        runs: Iterable[list[Scored]] = ([each] for each in scored)
        if self.joins_pages:
            runs = short_runs(scored, lambda each: len(each[0].text), lambda each: kind_of(each[1]))
        for run in runs:
            sources, pages, predictions = zip(*run, strict=True)
            yield from self.sequencer.records(sources, joined(pages), joined_prediction(predictions), self.classifier)

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Precision, recall, F1 and AUC of (page, outcome), with the corpus step run on each book."""
        finder = finder_of(self._nlp)
        pages = LabelledPages.from_examples(examples, self._nlp, finder.matching, self.spans_key)
        return score_books(pages, finder, self.classifier, self.sequencer)

    def _state(self) -> dict[str, Any]:
        return {"classifier": self.identity[0], "weights": self._weights, SEQUENCER: self.sequencer.weights.to_dict()}

    def _restore(self, state: dict[str, Any]) -> None:
        if state["classifier"] != self.classifier_name:
            raise InputError(
                f"the saved weights are for the classifier {state['classifier']!r}, not {self.classifier_name!r}"
            )
        self.load_weights(state["weights"])
        self.sequencer.weights = Weights(state.get(SEQUENCER))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=[*exclude, SEQUENCER])
        self.sequencer.weights.to_disk(Path(path, SEQUENCER))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(path, exclude=exclude)
        self.sequencer.weights = Weights.from_disk(Path(path, SEQUENCER))
        return self
