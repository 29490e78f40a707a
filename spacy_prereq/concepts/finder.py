"""From tokens to mentions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import pack, unpack
from ..lang import LanguageData
from ..model import column_names
from ..schema import Term
from ..text.folding import DEFAULT_LANGUAGE, Matching, key_of
from ..text.templates import hash_features, summed_weights
from ..text.tokens import HEADING, TITLE, Tokens
from ..text.words import Kind, Shape
from .abbreviations import find_abbreviations
from .candidates import TERMHOOD_BITS, TERMHOOD_TEMPLATES, phrases
from .code import code_names, product_names
from .marks import find_marks
from .matcher import TermMatcher
from .mentions import Mentions, longest_matches, number_concepts

LEAST_TERMHOOD = -2.4  # the log odds that one of a phrase's mentions must reach, for it to be a candidate
LEAST_IF_ONE_WORD = -3.0
OFTEN, LEAST_IF_OFTEN = 3, -4.5  # for a phrase that the page uses so many times, or a word that it uses once less


class _Introduced(NamedTuple):
    """An abbreviation, with the key of its long form and where that stands."""

    page: int
    short: str
    key: int
    start: int
    end: int


@dataclass(frozen=True)
class ConceptFinder:
    """Matches a list or, with `discover`, finds candidates; a list is then found as well."""

    weights: np.ndarray  # of the termhood model, of shape (2**TERMHOOD_BITS,)
    matcher: TermMatcher = field(default_factory=lambda: TermMatcher([]))
    discover: bool = True
    matching: Matching = "lemma"
    abbreviations: bool = True
    language: LanguageData = DEFAULT_LANGUAGE
    templates: tuple[str, ...] = TERMHOOD_TEMPLATES  # those that `weights` were fitted on

    def weights_bytes(self) -> bytes:
        """The termhood model, for `with_weights`."""
        return pack({"weights": self.weights.astype(np.float16), "templates": np.array(self.templates)})

    def with_weights(self, data: bytes) -> "ConceptFinder":
        """A saved model brings its own templates, so those that training uses can change without harming it."""
        arrays = unpack(data)
        templates = column_names(arrays, "templates", "termhood")
        return replace(self, weights=arrays["weights"].astype(np.float32), templates=templates)

    def for_list(self, terms: Iterable[Term]) -> "ConceptFinder":
        """A finder of these terms alone."""
        return replace(self, matcher=TermMatcher(terms, self.matching, self.language), discover=False)

    def for_discovery(self) -> "ConceptFinder":
        """A finder with no list."""
        return replace(self, matcher=TermMatcher([]), discover=True)

    def __call__(self, tokens: Tokens, acronyms: bool = False) -> Mentions:
        """With `acronyms`, those that are not on the list are kept too, unnamed."""
        found = [*self._abbreviations(tokens)] if self.abbreviations else []
        if self.discover:
            mentions = self._discovered(tokens, found)
        else:
            names = self.matcher.names
            found = [each for each in found if each.key in names and self._concept(each.short) not in names]
            mentions = self._listed(tokens, found, acronyms and self.abbreviations)
        pairs = tuple((each.short, each.key) for each in found)
        return replace(mentions, abbreviations=pairs, introduced_on=tuple(each.page for each in found))

    def termhood(self, tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """For each stretch of rows, the log odds that it names a technical term."""
        hashes = hash_features(tokens, first, last, self.templates)
        return summed_weights(hashes, self.weights, TERMHOOD_BITS)

    def _concept(self, text: str) -> int:
        key = key_of(text, self.matching, self.language)
        return self.matcher.concept_of.get(key, key)

    def _abbreviations(self, tokens: Tokens) -> Iterator[_Introduced]:
        for page, (text, offset) in enumerate(zip(tokens.page_texts(), tokens.page_offsets, strict=True)):
            for short, long, start in find_abbreviations(text, self.language):
                yield _Introduced(page, short, self._concept(long), offset + start, offset + start + len(long))

    def _expanded(self, keys: np.ndarray, pages: list[slice], found: list[_Introduced]) -> np.ndarray:
        """On its own page, an abbreviation has the key of the first long form that it is given."""
        for (page, short), long_key in {(each.page, each.short): each.key for each in reversed(found)}.items():
            own = keys[pages[page]]
            own[own == key_of(short, self.matching, self.language)] = long_key
        return keys

    def _listed(self, tokens: Tokens, found: list[_Introduced], acronyms: bool) -> Mentions:
        first, last, keys = self.matcher(tokens)
        capitals = (tokens["shape"] >= Shape.UPPER.value) & (tokens["kind"] > Kind.LETTER.value)
        capitals[first] = False
        rows = np.flatnonzero(capitals)
        pages, wanted = tokens.by_page(rows), np.zeros(len(rows), bool)
        short_keys = self._expanded(tokens.keys(rows, rows), pages, found)
        for each in found:
            wanted[pages[each.page]] |= short_keys[pages[each.page]] == each.key
        if acronyms:
            wanted |= tokens["shape"][rows] != Shape.IDENTIFIER.value
        first, last = np.append(first, rows[wanted]), np.append(last, rows[wanted])
        kept = longest_matches(tokens.start[first], tokens.end[last])
        keys, concept = number_concepts(tokens.page[first[kept]], np.append(keys, short_keys[wanted])[kept])
        names = tuple(self.matcher.names.get(key, "") for key in keys.tolist())
        return Mentions(first[kept], last[kept], concept, np.zeros(len(kept), np.float32), keys, names)

    def _discovered(self, tokens: Tokens, found: list[_Introduced]) -> Mentions:
        starts, ends = np.array([(each.start, each.end) for each in found], np.intp).reshape(-1, 2).T
        long_forms = np.searchsorted(tokens.end, starts, side="right"), np.searchsorted(tokens.start, ends) - 1
        marks = find_marks(tokens)
        sources = [(marks.first[marks.phrase], marks.last[marks.phrase]), long_forms]
        sources += [code_names(tokens), product_names(tokens), phrases(tokens)]
        if self.matcher.terms:
            *rows, listed_keys = self.matcher(tokens)
            sources.insert(0, (rows[0], rows[1]))
        first, last = map(np.concatenate, zip(*sources, strict=True))
        keys = tokens.keys(first, last)
        if self.matcher.terms:
            keys[: len(listed_keys)] = listed_keys
        kept_anyway = len(first) - len(sources[-1][0])
        _, distinct = np.unique(first * len(tokens) - last, return_index=True)
        first, last = first[distinct], last[distinct]
        termhood = self.termhood(tokens, first, last)
        keys, concept = number_concepts(
            tokens.page[first], self._expanded(keys[distinct], tokens.by_page(first), found)
        )
        counts = np.bincount(concept)
        block, least = tokens["block"][first], np.where(first == last, LEAST_IF_ONE_WORD, LEAST_TERMHOOD)
        least[counts[concept] >= np.where(first == last, OFTEN - 1, OFTEN)] = LEAST_IF_OFTEN
        likely = np.zeros(len(keys), bool)
        likely[concept[(termhood > least) | (distinct < kept_anyway) | (block == HEADING) | (block == TITLE)]] = True
        kept = likely[concept]
        concept = (np.cumsum(likely) - 1)[concept[kept]]
        keys = keys[likely]
        required = self.matcher.listed_among(keys)
        return Mentions(first[kept], last[kept], concept, termhood[kept], keys, None, required=required)
