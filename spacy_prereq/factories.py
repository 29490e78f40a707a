"""What spaCy's entry points import, for every Language that anyone builds. It must stay light."""

from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language

from . import __version__, annotations, registry
from .lang import get_language

annotations.register_extensions()
spacy.registry.prereq_classifiers = registry.classifiers  # type: ignore[attr-defined]


def _join(nlp: Language) -> None:
    """Refuse a language that has no rules or weights, and have `spacy package` require this package."""
    get_language(nlp.lang)
    # spaCy works out a pipeline's requirements itself, but misses a package that is installed as editable.
    requirements = nlp.meta.setdefault("requirements", [])
    if not any(spacy.util.split_requirement(each)[0] == "spacy-prereq" for each in requirements):
        requirements.append(f"spacy-prereq>={__version__}")


@spacy.registry.tokenizers("spacy_prereq.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    """A tokenizer with no special cases, which is several times as fast as the language's own."""
    from .text.tokenizer import create_tokenizer

    return create_tokenizer


@spacy.registry.misc("spacy_prereq.Sequencer.v1")
def make_sequencer(method: str = "default") -> Any:
    """The corpus step. `method` names its ordering."""
    from .sequencing.sequencer import Sequencer

    return Sequencer(method)


@Language.factory(
    "prereq_formatting",
    default_config={"styles": ["bold", "italic", "colored", "big", "heading", "code", "term"]},
    assigns=["token._.prereq_format"],
)
def make_formatting(nlp: Language, name: str, styles: list[str]) -> Any:
    """Gives each token those of `styles` that its reader saw."""
    from .components.formatting import FormattingTagger

    _join(nlp)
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
    """Finds the mentions of concepts.

    spans_key: the span group that shows them, or None for none.
    matching: "lemma" or "stem": how the forms of a term are matched.
    abbreviations: whether an abbreviation is linked to its long form.
    discover: whether concepts are discovered even when there is a list.
    threshold: the least probability of a discovered term that is shown as a span.
    """
    from .components.concepts import ConceptRuler

    _join(nlp)
    return ConceptRuler(name, spans_key, matching, abbreviations, discover, threshold, get_language(nlp.lang))


@Language.factory(
    "prereq_context", default_config={"templates": None}, requires=["doc.spans"], assigns=["doc._.prereq_features"]
)
def make_context(nlp: Language, name: str, templates: list[str] | None) -> Any:
    """Computes the mentions' features: `templates`, or by default those that the pipeline's classifier reads."""
    from .components.context import ContextFeaturizer

    _join(nlp)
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
        "prereq_roles_right": 0.0,
        "spans_concepts_per_type": None,
    },
)
def make_roles(nlp: Language, name: str, classifier: Any, sequencer: Any, spans_key: str | None) -> Any:
    """Scores the spans of `spans_key` with `classifier`, and has `sequencer` decide their roles."""
    from .components.roles import RoleClassifier

    _join(nlp)
    return RoleClassifier(nlp, name, classifier, sequencer, spans_key)
