"""What spaCy's entry points import, for every Language that anyone builds. It must stay light."""

from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language

from . import annotations, registry

annotations.register_extensions()
spacy.registry.prereq_classifiers = registry.classifiers  # type: ignore[attr-defined]


@spacy.registry.tokenizers("spacy_prereq.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    from .text.tokenizer import create_tokenizer

    return create_tokenizer


@Language.factory(
    "prereq_formatting",
    default_config={"styles": ["bold", "italic", "colored", "big", "heading", "code", "term"]},
    assigns=["token._.prereq_format"],
)
def make_formatting(nlp: Language, name: str, styles: list[str]) -> Any:
    from .components.formatting import FormattingTagger

    return FormattingTagger(name, styles)


@Language.factory(
    "prereq_concepts",
    default_config={
        "spans_key": "concepts",
        "matching": "lemma",
        "abbreviations": True,
        "discover": False,
        "threshold": 0.5,
    },
    assigns=["doc.spans"],
)
def make_concepts(
    nlp: Language,
    name: str,
    spans_key: str | None,
    matching: str,
    abbreviations: bool,
    discover: bool,
    threshold: float,
) -> Any:
    from .components.concepts import ConceptRuler

    return ConceptRuler(name, spans_key, matching, abbreviations, discover, threshold)


@Language.factory("prereq_context", default_config={"templates": None})
def make_context(nlp: Language, name: str, templates: list[str] | None) -> Any:
    from .components.context import ContextFeaturizer

    return ContextFeaturizer(name, templates)


@Language.factory(
    "prereq_roles",
    default_config={"classifier": {"@prereq_classifiers": "default"}, "spans_key": "concepts"},
    assigns=["doc.spans", "doc._.outcomes", "doc._.prerequisites"],
    default_score_weights={
        "prereq_auc": 0.0,
        "prereq_p": 0.0,
        "prereq_r": 0.0,
        "prereq_f": 1.0,
        "prereq_open_f": 0.0,
        "spans_concepts_per_type": None,
    },
)
def make_roles(nlp: Language, name: str, classifier: Any, spans_key: str | None) -> Any:
    from .components.roles import RoleClassifier

    return RoleClassifier(nlp, name, classifier, spans_key)
