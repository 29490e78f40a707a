"""Find the terms of a concept list."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import look_up
from ..lang import LanguageData
from ..schema import Term
from ..text.folding import DEFAULT_LANGUAGE, Matching, key_of, prefix_keys
from ..text.tokens import Tokens
from ..text.words import Shape, hashed

FEW_TERMS = 5  # A longer list that is all in capitals is shouted, and no list of acronyms.
_BRACKETED = re.compile(r"\s\((.*?)\)")


def _other_spellings(term: Term, shouted: bool) -> Iterator[str]:
    """A name such as `gross domestic product (GDP)` holds two spellings."""
    yield from term.aliases
    for spelling in (term.name, *term.aliases):
        yield _BRACKETED.sub("", spelling)
        yield from (inside for inside in _BRACKETED.findall(spelling) if sum(map(str.isupper, inside)) > 1)
        if shouted or " " in spelling:
            yield spelling.lower()


class TermMatcher:
    """`names` has each concept's name by its key, and `concept_of` that key by the key of each spelling."""

    def __init__(
        self, terms: Iterable[Term], matching: Matching = "lemma", language: LanguageData = DEFAULT_LANGUAGE
    ) -> None:
        self.terms = sorted(term for term in terms if key_of(term.name, matching, language))
        self.shouted = len(self.terms) > FEW_TERMS and all(term.name.isupper() for term in self.terms)
        self.names: dict[int, str] = {}
        concept_of: dict[int, int] = {}
        prefixes: set[int] = set()
        # A term's own name outranks another term's alias.
        spellings = [(term, term.name) for term in self.terms]
        spellings += [(term, other) for term in self.terms for other in _other_spellings(term, self.shouted)]
        for term, spelling in spellings:
            concept = key_of(term.name, matching, language)
            self.names.setdefault(concept, term.name)
            if keys := prefix_keys(spelling, matching, language):
                concept_of.setdefault(keys[-1], concept)
                prefixes.update(keys[:-1])
        self.concept_of = concept_of
        # An entry is a concept, and the very word that must end the match, if any must.
        entries = {key: (concept, 0) for key, concept in concept_of.items()}
        for term, spelling in spellings:
            opening, _, last = spelling.rpartition(" ")
            if plural := language.ambiguous_plurals().get(last.lower()):
                entries.setdefault(
                    key_of(f"{opening} {plural}", matching, language),
                    (key_of(term.name, matching, language), hashed(plural)),
                )
        self._keys = np.array(sorted(entries), np.uint64)
        self._concepts, self._endings = np.array([*(entries[key] for key in sorted(entries)), (0, 0)], np.uint64).T
        self._prefixes = np.array(sorted(prefixes), np.uint64)
        letters = [name for term in self.terms for name in (term.name, *term.aliases) if len(name) == 1]
        self._capitals = np.array(
            [key_of(letter, language=language) for letter in letters if letter.isupper()], np.uint64
        )

    def listed_among(self, keys: np.ndarray) -> tuple[tuple[str, int], ...]:
        """The name and key of each of these concepts that is on the list."""
        return tuple((self.names[key], key) for key in keys.tolist() if key in self.names) if self.names else ()

    def __call__(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first row, last row and concept key of every match, overlaps included."""
        worded = tokens["pieces"] > 0
        first = last = np.flatnonzero(worded)
        found = [(first[:0], first[:0], self._concepts[:0])]
        while len(first):
            keys = tokens.keys(first, last)
            entry = look_up(self._keys, keys)
            hit = (entry >= 0) & worded[last]
            hit &= (self._endings[entry] == 0) | (self._endings[entry] == tokens["word"][last])
            if len(self._capitals):
                hit &= ~(np.isin(keys, self._capitals) & (tokens["shape"][first] == Shape.LOWER.value))
            found.append((first[hit], last[hit], self._concepts[entry[hit]]))
            going_on = (look_up(self._prefixes, keys) >= 0) & (tokens.sentence[last + 1] == tokens.sentence[last])
            first, last = first[going_on], last[going_on] + 1
        first, last, keys = map(np.concatenate, zip(*found, strict=True))
        return first, last, keys
