"""What spaCy's entry points import, for every Language that anyone builds. It must stay light."""

from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language

from . import annotations, registry
from .lang import get_language

annotations.register_extensions()
spacy.registry.prereq_classifiers = registry.classifiers  # type: ignore[attr-defined]


@spacy.registry.tokenizers("spacy_prereq.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    from .text.tokenizer import create_tokenizer

    return create_tokenizer


@spacy.registry.misc("spacy_prereq.Sequencer.v1")
def make_sequencer(method: str = "default") -> Any:
    from .sequencing.sequencer import Sequencer

    return Sequencer(method)


@Language.factory(
    "prereq_formatting",
    default_config={"styles": ["bold", "italic", "colored", "big", "heading", "code", "term"]},
    assigns=["token._.prereq_format"],
)
def make_formatting(nlp: Language, name: str, styles: list[str]) -> Any:
    from .components.formatting import FormattingTagger

    get_language(nlp.lang)  # refuses one that has no rules or weights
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
    requires=["token._.prereq_format"],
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

    return ConceptRuler(name, spans_key, matching, abbreviations, discover, threshold, get_language(nlp.lang))


@Language.factory(
    "prereq_context", default_config={"templates": None}, requires=["doc.spans"], assigns=["doc._.prereq_features"]
)
def make_context(nlp: Language, name: str, templates: list[str] | None) -> Any:
    from .components.context import ContextFeaturizer

    get_language(nlp.lang)
    return ContextFeaturizer(nlp, name, templates)


@Language.factory(
    "prereq_roles",
    default_config={
        "classifier": {"@prereq_classifiers": "default"},
        "sequencer": {"@misc": "spacy_prereq.Sequencer.v1", "method": "default"},
        "spans_key": "concepts",
    },
    requires=["doc.spans", "doc._.prereq_features"],
    assigns=["doc.spans", "doc._.outcomes", "doc._.prerequisites", "span._.prereq_role", "span._.prereq_score"],
    default_score_weights={
        "prereq_auc": 0.0,
        "prereq_p": 0.0,
        "prereq_r": 0.0,
        "prereq_f": 1.0,
        "prereq_open_f": 0.0,
        "spans_concepts_per_type": None,
    },
)
def make_roles(nlp: Language, name: str, classifier: Any, sequencer: Any, spans_key: str | None) -> Any:
    from .components.roles import RoleClassifier

    get_language(nlp.lang)
    return RoleClassifier(nlp, name, classifier, sequencer, spans_key)
