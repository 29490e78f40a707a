"""The concept entity ruler."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..arrays import sigmoid
from ..concepts.candidates import TERMHOOD_BITS
from ..concepts.finder import ConceptFinder
from ..concepts.matcher import TermMatcher
from ..features.page import Page
from ..lang import LanguageData, get_language
from ..material import read_terms
from ..model import shipped
from ..records import mention_table
from ..schema import InputError, Term
from ..sequencing.selection import names_of, standing
from . import conversion
from .base import Component, find_component
from .examples import LabelledPages, fitted_finder


def _shipped_finder(language: LanguageData) -> ConceptFinder:
    finder = ConceptFinder(np.zeros(2**TERMHOOD_BITS, np.float32), language=language)
    return finder.with_weights(data) if (data := shipped("termhood")) else finder


def finder_of(nlp: Language) -> ConceptFinder:
    """That of the pipeline's ruler or, where another component makes the spans, the shipped one."""
    ruler = find_component(nlp, ConceptRuler)
    return ruler.finder if ruler else _shipped_finder(get_language(nlp.lang))


class ConceptRuler(Component):
    """Finds the mentions of a list's concepts or, with no list, of every likely term."""

    def __init__(
        self,
        name: str,
        spans_key: str | None,
        matching: str,
        abbreviations: bool,
        discover: bool,
        threshold: float,
        language: LanguageData,
    ) -> None:
        super().__init__(name)
        if matching not in ("lemma", "stem"):
            raise InputError(f"unknown matching {matching!r}; choose from lemma, stem")
        self.spans_key, self.threshold, self._discover = spans_key, threshold, discover
        self.finder = replace(_shipped_finder(language), matching=matching, abbreviations=abbreviations)  # type: ignore[arg-type]
        self.before_fitting: ConceptFinder | None = None  # what `initialize` last adjusted

    @property
    def terms(self) -> list[Term]:
        """The concept list, with its aliases."""
        return self.finder.matcher.terms

    def add_terms(self, terms: str | Path | Iterable[str | Term], *, discover: bool = False) -> None:
        """Add a concept list: a file, or names. Unless `discover` is set, a list is all that is looked for."""
        matcher = TermMatcher({*self.terms, *read_terms(terms)}, self.finder.matching, self.finder.language)
        self.finder = replace(self.finder, matcher=matcher, discover=discover or self._discover)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        terms: str | list[str] | None = None,
        discover: bool = False,
        fit: bool = False,
        afresh: bool = False,
    ) -> None:
        """Add `terms` as `add_terms` does. With `fit`, learn from the examples which phrases are terms.

        With `afresh`, from those alone. Otherwise `prereq_roles` takes that back if held-out labels show no gain.
        """
        if terms is not None:
            self.add_terms(terms, discover=discover)
        self.before_fitting = None
        if fit and get_examples and nlp:
            pages = LabelledPages.from_examples(get_examples(), nlp, self.finder.matching, self.spans_key)
            given = pages.without_guesses()
            if afresh:
                self.finder = fitted_finder(self.finder, pages, afresh)
            elif any(page.labels.complete for page in given.pages):
                self.before_fitting, self.finder = self.finder, fitted_finder(self.finder, given)

    def __call__(self, doc: Doc) -> Doc:
        tokens = conversion.read_tokens(doc, self.finder.matching, self.finder.language)
        mentions = self.finder(tokens, acronyms=True)
        conversion.put_mentions(doc, tokens, mentions, self.finder.matching)
        if self.spans_key is None:
            return doc
        table = mention_table(Page.featurize(tokens, mentions, ()), None)
        if mentions.names is None:
            table = standing(table, sigmoid(mentions.groups.max(mentions.termhood)) >= self.threshold)
            names = names_of(tokens.text, table)
        else:
            table, names = standing(table, np.array(mentions.names) != ""), dict(enumerate(mentions.names))
        conversion.put_spans(doc, self.spans_key, table, names)
        return doc

    def weights_bytes(self) -> bytes:
        """The weights that tell terms from other phrases."""
        return self.finder.weights_bytes()

    def _state(self) -> dict[str, Any]:
        return {"weights": self.weights_bytes(), "terms": self.terms, "discover": self.finder.discover}

    def _restore(self, state: dict[str, Any]) -> None:
        finder = self.finder.with_weights(state["weights"])
        terms = [Term(name, tuple(aliases)) for name, aliases in state["terms"]]
        self.finder = replace(finder.for_list(terms), discover=state["discover"])
