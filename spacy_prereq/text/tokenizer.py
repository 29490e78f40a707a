"""The shipped pipeline's tokenizer, whose one rule is the language's pattern for a token.

spaCy stops caching a document's words at its first special case, such as a line break. With none, and one pattern,
the same Tokenizer class runs several times as fast.
"""

import re
from array import array
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer

from ..lang import get_language

CACHED_WORDS = 500_000
# Version 0.1 saved prefixes and suffixes. spaCy takes off one at a time, and searches all the rest again, so a long
# run of marks would cost its length squared. Such a run is left to the infixes, which are found in one pass.
LONG_RUN = 32
_NO_RUN_AHEAD = rf"^(?!\W{{{LONG_RUN}}})"
# A suffix such as 's holds a letter, so a run of them is a stretch with no two letters together.
_NO_RUN_BEHIND = rf"(?<!(?:\W\S|\w\W){{{LONG_RUN // 2}}})"


class LinearTokenizer(Tokenizer):
    """Its time is linear in the text, also with the patterns that version 0.1 saved."""

    prefix_search: Any
    suffix_search: Any

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        super().from_bytes(bytes_data, exclude=exclude)
        if self.prefix_search and self.suffix_search:
            prefix, suffix = self.prefix_search.__self__.pattern, self.suffix_search.__self__.pattern
            if not prefix.startswith(_NO_RUN_AHEAD):
                self.prefix_search = re.compile(f"{_NO_RUN_AHEAD}(?:{prefix})").search
                self.suffix_search = re.compile(f"(?:{suffix}){_NO_RUN_BEHIND}").search
        return self


def create_tokenizer(nlp: Language) -> Tokenizer:
    """spaCy cuts a text at white space, and each part into the pattern's matches, which it takes for infixes."""
    token = re.compile(get_language(nlp.lang or "").token)
    return LinearTokenizer(nlp.vocab, infix_finditer=token.finditer, max_cache_size=CACHED_WORDS)


def token_pattern(nlp: Language) -> str | None:
    """The language's pattern for a token, if the pipeline's tokenizer goes by that alone."""
    tokenizer: Any = nlp.tokenizer
    if type(tokenizer) is not LinearTokenizer or tokenizer.rules or not tokenizer.infix_finditer:
        return None
    others = tokenizer.prefix_search or tokenizer.suffix_search or tokenizer.token_match or tokenizer.url_match
    pattern = get_language(nlp.lang or "").token
    return pattern if not others and tokenizer.infix_finditer.__self__.pattern == pattern else None


class Splitter(dict[str, int]):
    """Gives the tokens that `create_tokenizer` would, with no Doc and no Lexemes, which take most of its time.

    It numbers each token that it has seen, with the space after it if there is one.
    """

    def __init__(self, pattern: str) -> None:
        self._split = re.compile(rf"(?:{pattern}) ?|\s+").findall
        self._rows = array("Q")  # for each number: ORTH, the length, and the length with the space
        self.strings: dict[int, str] = {}  # by ORTH

    def __missing__(self, spaced: str) -> int:
        word = spaced if spaced[0].isspace() else spaced.removesuffix(" ")
        self.strings[orth := get_string_id(word)] = word
        self._rows.extend((orth, len(word), len(spaced)))
        self[spaced] = number = len(self)
        return number

    def __call__(self, text: str) -> np.ndarray:
        """Of shape (n_tokens, 3): spaCy's ORTH, IDX and LENGTH."""
        tokens = self._split(text)
        numbers = np.fromiter(map(self.__getitem__, tokens), np.intp, len(tokens))
        orth, length, width = np.frombuffer(self._rows, np.uint64).reshape(-1, 3).take(numbers, axis=0).T
        return np.column_stack([orth, width.cumsum() - width, length])
