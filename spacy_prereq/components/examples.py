"""spaCy's training examples, turned into what classifiers learn from by the same code that annotates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example as SpacyExample

from .. import annotations
from ..arrays import look_up
from ..classifiers.protocol import NOT_OUTCOME, OUTCOME, UNLABELLED, Example
from ..concepts.candidates import TERMHOOD_BITS, TERMHOOD_TEMPLATES, phrases
from ..concepts.finder import ConceptFinder
from ..concepts.marks import EMPHASIS
from ..features.page import Page
from ..lang import get_language
from ..linear import fit_logistic
from ..schema import InputError, Labels, Run, Source, Term
from ..teaching import adjustment
from ..text.folding import Matching, key_of
from ..text.templates import hash_features, indicator_matrix
from ..text.tokens import Tokens
from . import conversion
from .gold import gold_labels

OUR_FACTORIES = ("prereq_concepts", "prereq_context", "prereq_roles")
# How many mentions of a phrase are drawn from a page, on average: where it is taught, where it is used, and if no term.
DRAWN_TAUGHT, DRAWN_TERM, DRAWN_OTHER = 4, 0.6, 0.3
TERMHOOD_PENALTY = 0.05


def without_emphasis(runs: Iterable[Run]) -> list[Run]:
    return [Run(start, end, style & ~EMPHASIS) for start, end, style, _ in runs if style & ~EMPHASIS]


class LabelledPage(NamedTuple):
    """A page, its tokens as the pipeline would see them, and what is known of it."""

    source: Source
    tokens: Tokens
    labels: Labels

    def plain(self) -> "LabelledPage":
        """With no emphasis, which often gives the labels away."""
        return self._replace(tokens=self.tokens.with_runs(without_emphasis(self.tokens.runs)))


@dataclass
class LabelledPages:
    """The pages of one or more books."""

    pages: list[LabelledPage]

    @classmethod
    def from_examples(
        cls, examples: Iterable[SpacyExample], nlp: Language, matching: Matching, spans_key: str | None = None
    ) -> "LabelledPages":
        """Those of a labelled corpus, or with a user's own gold annotations, which make one book in their order."""
        labelled = []
        for position, example in enumerate(examples):
            reference = example.reference
            if labels := annotations.get_labels(reference) or gold_labels(reference, spans_key, position):
                # `Example.from_dict` makes a new reference, which lacks the formatting.
                bare = annotations.get_source(reference) is None and example.predicted.text == reference.text
                labelled.append((conversion.source_of(example.predicted if bare else reference), labels))
        return cls._of_sources(labelled, nlp, matching)

    @classmethod
    def from_docs(cls, references: Iterable[Doc], nlp: Language, matching: Matching = "lemma") -> "LabelledPages":
        """The pages of a labelled corpus."""
        labelled = ((doc, annotations.get_labels(doc)) for doc in references)
        return cls._of_sources(
            ((conversion.source_of(doc), labels) for doc, labels in labelled if labels), nlp, matching
        )

    @classmethod
    def _of_sources(
        cls, labelled: Iterable[tuple[Source, Labels]], nlp: Language, matching: Matching
    ) -> "LabelledPages":
        """spaCy's reader drops user data from the predicted side, so each Doc is made again and sent upstream."""
        upstream = []
        for name, component in nlp.components:
            if nlp.get_pipe_meta(name).factory in OUR_FACTORIES:
                break
            # spaCy disables a frozen component, such as a sourced tagger, while the others are initialised.
            if name in nlp.pipe_names or name in nlp.config["training"]["frozen_components"]:
                upstream.append(component)
        pages = []
        for source, labels in labelled:
            doc = conversion.to_doc(nlp, source)
            for component in upstream:
                doc = component(doc)
            pages.append(LabelledPage(source, conversion.read_tokens(doc, matching, get_language(nlp.lang)), labels))
        return cls(pages)

    def without_guesses(self) -> "LabelledPages":
        """With only the labels that a user gave, where the shipped model supplied the rest."""
        return LabelledPages([page._replace(labels=_without_guesses(page.labels)) for page in self.pages])

    def books(self) -> list[list[LabelledPage]]:
        """The pages of each book, in its order."""
        books: dict[str, list[LabelledPage]] = {}
        for page in self.pages:
            books.setdefault(page.labels.book, []).append(page)
        return [sorted(book, key=lambda page: page.labels.position) for book in books.values()]


def _without_guesses(labels: Labels) -> Labels:
    if (given := labels.given) is None:
        return labels
    return labels._replace(
        outcomes=tuple(name for name in labels.outcomes if name in given),
        others=tuple(name for name in labels.others if name in given),
        unlabelled=tuple(name for name in (*labels.outcomes, *labels.others) if name not in given),
        complete=False,
        given=None,
    )


class Glossary:
    """A book's concept list, and where the book teaches each entry."""

    def __init__(self, book: list[LabelledPage], finder: ConceptFinder) -> None:
        names = {name for _, _, labels in book for name in (*labels.outcomes, *labels.others, *labels.unlabelled)}
        known = {term.name: term for term in finder.matcher.terms}
        self.finder = finder.for_list(known.get(name, Term(name)) for name in names)
        self._matching = finder.matching
        concept_of = self.finder.matcher.concept_of
        self._spellings = np.array(sorted(concept_of), np.uint64)
        self._concepts = np.array([*(concept_of[key] for key in sorted(concept_of)), 0], np.uint64)
        self._taught_at = {key: page.labels.position for page in book[::-1] for key in self.keys(page.labels.outcomes)}

    def keys(self, names: Iterable[str]) -> list[int]:
        return [key for name in names if (key := key_of(name, self._matching))]

    def concepts(self, keys: np.ndarray) -> np.ndarray:
        """The list's key for each spelling, or zero."""
        return self._concepts[look_up(self._spellings, keys)]

    def roles(self, labels: Labels) -> dict[int, int]:
        """What the labels say of each concept that they name, by its key: see `teaching.adjustment`."""
        by_role = {
            adjustment.NOT_OUTCOME: labels.others,
            adjustment.MENTION: labels.mentioned,
            adjustment.PREREQUISITE: labels.needed,
            adjustment.OUTCOME: labels.outcomes,
        }
        return {key: role for role, names in by_role.items() for key in self.keys(names)}

    def as_analysed(self, finder: ConceptFinder) -> ConceptFinder:
        """How a user of `finder` meets the book: with its list, or with no help from the labels."""
        return finder.for_discovery() if finder.discover else self.finder

    def example(self, page: Page, labels: Labels) -> Example:
        """The page with a label for each concept, and the mention that defines each outcome."""
        mentions, concepts = page.mentions, self.concepts(page.mentions.keys)
        roles = np.full(len(page), NOT_OUTCOME if labels.complete else UNLABELLED)
        roles[np.isin(concepts, np.array(self.keys(labels.others), np.uint64))] = NOT_OUTCOME
        roles[np.isin(concepts, np.array(self.keys(labels.outcomes), np.uint64))] = OUTCOME
        taught_at = np.array([self._taught_at.get(key, -1) for key in concepts.tolist()])
        middles = (page.tokens.start[mentions.first] + page.tokens.end[mentions.last]) // 2
        marked = np.searchsorted(np.ravel(sorted(labels.defining)), middles, side="right") % 2 == 1
        # Where the author marks no mention of an outcome, the first in a sentence stands in.
        preference = 2 * marked + (page.tokens["block"][mentions.first] == 0)
        defining = np.zeros(len(middles), bool)
        defining[mentions.groups.argmax(preference)[roles == OUTCOME]] = True
        family = labels.family or labels.book
        return Example(page, roles, labels.book, labels.position, family, taught_at, defining, labels.cut_into)


@dataclass
class LabelledCorpus:
    """The `Corpus` that a classifier's `fit` is given."""

    pages: LabelledPages
    finder: ConceptFinder
    templates: tuple[str, ...]

    def examples(self, *, listed: bool = True, styled: bool = True) -> Iterator[Example]:
        for book in self.pages.books():
            glossary = Glossary(book, self.finder)
            finder = glossary.finder if listed else self.finder.for_discovery()
            for labelled in book:
                tokens = labelled.tokens if styled else labelled.plain().tokens
                if len(page := Page.featurize(tokens, finder(tokens), self.templates)):
                    yield glossary.example(page, labelled.labels)


def fitted_finder(finder: ConceptFinder, pages: LabelledPages, afresh: bool = False) -> ConceptFinder:
    """With its weights rounded as they will be saved."""
    weights = fit_termhood(pages, None if afresh else finder.weights)
    return replace(finder, weights=weights.astype(np.float16).astype(np.float32), templates=TERMHOOD_TEMPLATES)


def fit_termhood(pages: LabelledPages, start: np.ndarray | None) -> np.ndarray:
    """Learns which phrases are in their book's glossary. A phrase counts once a page, however often it is used."""
    random, blocks, labels = np.random.default_rng(0), [], []
    for book in pages.books():
        glossary = Glossary(book, ConceptFinder(np.zeros(0)))
        for _, tokens, page_labels in book:
            if not page_labels.complete or page_labels.cut_from:
                continue
            first, last = phrases(tokens)
            keys = tokens.keys(first, last)
            _, distinct, counts = np.unique(keys, return_inverse=True, return_counts=True)
            concepts = glossary.concepts(keys)
            taught = np.isin(concepts, np.array(glossary.keys(page_labels.outcomes), np.uint64))
            drawn = random.random(len(keys)) * counts[distinct] < np.where(
                taught, DRAWN_TAUGHT, np.where(concepts, DRAWN_TERM, DRAWN_OTHER)
            )
            hashes = hash_features(tokens, first[drawn], last[drawn], TERMHOOD_TEMPLATES)
            blocks.append(indicator_matrix(hashes, TERMHOOD_BITS))
            labels.append(concepts[drawn] > 0)
    if not blocks:
        raise InputError("discovery can only be fitted on pages whose outcomes are all labelled")
    label = np.concatenate(labels)
    return fit_logistic(sparse.vstack(blocks, format="csr"), label, np.ones(len(label)), TERMHOOD_PENALTY, start)
