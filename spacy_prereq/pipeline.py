"""Build the pipeline that a job asks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from . import factories, registry
from .components.base import Wanted, find_component
from .components.concepts import ConceptRuler
from .components.roles import RoleClassifier
from .material import read_terms
from .model import NAME
from .readers.limits import DOCUMENT_CHARACTERS
from .schema import InputError, Term

COMPONENTS = ("prereq_formatting", "prereq_concepts", "prereq_context", "prereq_roles")
BATCH_PAGES = 16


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
        """A new pipeline."""
        nlp = _shipped(self.classifier or "default", self.matching) if self.model is None else self._saved(self.model)
        nlp.max_length = DOCUMENT_CHARACTERS
        roles = component(nlp, RoleClassifier)
        if self.classifier not in (None, roles.classifier_name):
            raise InputError(
                f"{self.model}: this model's classifier is {roles.classifier_name!r}, not {self.classifier!r}"
            )
        if self.terms is not None:
            component(nlp, ConceptRuler).add_terms(self.terms, discover=self.discover)
        if self.weights is not None:
            roles.load_weights(self.weights)
        if not self.spans and _is_closed(nlp):
            component(nlp, ConceptRuler).spans_key = roles.spans_key = None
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


def _is_closed(nlp: Language) -> bool:
    """Whether our components hand their mentions straight on, so that no other could read or change the spans."""
    return factories_of(nlp)[-3:] == COMPONENTS[1:]


def factories_of(nlp: Language) -> tuple[str, ...]:
    """What each running component is, whatever it is named."""
    return tuple(nlp.get_pipe_meta(name).factory for name in nlp.pipe_names)


def _shipped(classifier: str, matching: str | None) -> Language:
    registry.classifiers.get(classifier)  # for our message, and not spaCy's, if there is no such classifier
    # As `spacy.blank` would make it, which takes ten times as long over its config.
    nlp = spacy.util.get_lang_class("en")(create_tokenizer=factories.make_tokenizer(), batch_size=BATCH_PAGES)
    nlp.config["nlp"] |= {"tokenizer": {"@tokenizers": "spacy_prereq.Tokenizer.v1"}, "batch_size": BATCH_PAGES}
    nlp.meta["name"] = NAME.removeprefix("en_")
    configs: list[dict[str, Any]] = [
        {},
        {"matching": matching or "lemma"},
        {},
        {"classifier": {"@prereq_classifiers": classifier}},
    ]
    for name, config in zip(COMPONENTS, configs, strict=True):
        nlp.add_pipe(name, config=config)
    return nlp


def component(nlp: Language, kind: type[Wanted]) -> Wanted:
    """The pipeline's component of this class, or an InputError."""
    if (found := find_component(nlp, kind)) is None:
        name = "prereq_concepts" if kind is ConceptRuler else "prereq_roles"
        raise InputError(f"the pipeline {nlp.meta['name']!r} has no {name} component")
    return found


def load(
    model: str | Path | None = None,
    *,
    concepts: str | Path | Iterable[str | Term] | None = None,
    classifier: str | None = None,
    matching: str | None = None,
) -> Language:
    """The shipped pipeline, or one that `spacy-prereq train` saved or `spacy package` built.

    model: a folder, or an installed package's name.
    concepts: a concept list: a file, or names and `Term`s. With none, concepts are discovered.
    classifier: a built-in classifier or a plug-in, with the weights that it ships.
    matching: "lemma", the default, or "stem": how the forms of a term are matched.
    """
    terms = None if concepts is None else tuple(read_terms(concepts))
    return Recipe(None if model is None else str(model), classifier, terms=terms, matching=matching).build()
