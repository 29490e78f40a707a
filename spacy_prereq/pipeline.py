"""Build the pipeline that a job asks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from . import factories, registry  # noqa: F401
from .components.concepts import ConceptRuler
from .components.roles import RoleClassifier
from .material import read_terms
from .model import NAME
from .readers.limits import DOCUMENT_CHARACTERS
from .schema import InputError, Term

COMPONENTS = ("prereq_formatting", "prereq_concepts", "prereq_context", "prereq_roles")
Wanted = TypeVar("Wanted")


@dataclass(frozen=True)
class Recipe:
    """All that decides how a page is annotated, as plain values that another process can build a pipeline from."""

    model: str | None = None
    classifier: str | None = None
    weights: bytes | None = None  # the classifier's, in place of the model's own
    terms: tuple[Term, ...] | None = None
    discover: bool = False  # as well as the terms
    matching: str | None = None
    spans: bool = True  # off where only the records are kept

    def build(self) -> Language:
        nlp = _shipped(self.classifier or "default", self.matching) if self.model is None else self._saved(self.model)
        nlp.max_length = DOCUMENT_CHARACTERS
        concepts, roles = component(nlp, ConceptRuler), component(nlp, RoleClassifier)
        if self.classifier not in (None, roles.classifier_name):
            raise InputError(
                f"{self.model}: this model's classifier is {roles.classifier_name!r}, not {self.classifier!r}"
            )
        if self.terms is not None:
            concepts.add_terms(self.terms, discover=self.discover)
        if self.weights is not None:
            roles.load_weights(self.weights)
        if not self.spans:
            concepts.spans_key = roles.spans_key = None
            if self.model is None:  # Nothing of ours reads them, and spaCy works them out for each new word.
                nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
        return nlp

    def _saved(self, model: str) -> Language:
        config = {"components.prereq_concepts.matching": self.matching} if self.matching else {}
        try:
            return spacy.load(model, config=config)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"{model}: this model cannot be loaded: {cause}") from error


def _shipped(classifier: str, matching: str | None) -> Language:
    templates = list(registry.classifiers.get(classifier)().templates)
    tokenizer = {"@tokenizers": "spacy_prereq.Tokenizer.v1"}
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": tokenizer, "batch_size": 16}})
    nlp.meta["name"] = NAME.removeprefix("en_")
    configs: list[dict[str, Any]] = [
        {},
        {"matching": matching or "lemma"},
        {"templates": templates},
        {"classifier": {"@prereq_classifiers": classifier}},
    ]
    for name, config in zip(COMPONENTS, configs, strict=True):
        nlp.add_pipe(name, config=config)
    return nlp


def component(nlp: Language, kind: type[Wanted]) -> Wanted:
    for _, each in nlp.pipeline:
        if isinstance(each, kind):
            return each
    raise InputError(f"the pipeline {nlp.meta['name']!r} lacks one of {', '.join(COMPONENTS)}")


def load(
    model: str | Path | None = None,
    *,
    concepts: str | Path | Iterable[str | Term] | None = None,
    classifier: str | None = None,
    matching: str | None = None,
) -> Language:
    """The shipped pipeline, or one that `spacy-prereq train` saved or `spacy package` built."""
    terms = None if concepts is None else tuple(read_terms(concepts))
    return Recipe(None if model is None else str(model), classifier, terms=terms, matching=matching).build()
