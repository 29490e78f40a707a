"""One key for all the spellings of a term: case, accents, plurals, hyphens and possessives do not count."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal

from ..lang.en import lexicon

Matching = Literal["lemma", "stem"]

# A key is a polynomial in BASE over a term's pieces, so it is the same however a tokenizer cuts them.
BASE = 0x9E3779B97F4A7C15
MODULUS = 2**64
HYPHENS = "-\u2010\u2011\u2013"
LONGEST_ACRONYM = 5
_POSSESSIVE = re.compile(r"['’ʼ´`‘]s\b|\u00ad", re.IGNORECASE)
_ACCENT = re.compile("[\u0300-\u036f]")
_PIECE = re.compile(rf"\w+|[^\w\s.'’{re.escape(HYPHENS)}]")


def pieces(text: str) -> list[str]:
    if text.isascii() and text.isalnum():
        return [text]
    return _PIECE.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", _POSSESSIVE.sub("", text))))


def acronym(piece: str) -> str | None:
    """The piece without its plural ending, if it is written as an acronym."""
    letters = piece.removesuffix("s")
    return letters if 2 <= len(letters) <= LONGEST_ACRONYM and letters.isupper() else None


def fold(piece: str, matching: Matching = "lemma") -> str:
    """An acronym keeps its capitals where they tell it from a word, as in WHO and LED."""
    if letters := acronym(piece):
        return letters if lexicon.is_word(letters.lower()) else letters.lower()
    word = piece.casefold()
    return stem(word) if matching == "stem" else lexicon.singular(word)


def stem(word: str) -> str:
    return _porter()(word)


@cache
def _porter() -> Callable[[str], str]:
    import snowballstemmer

    return lru_cache(maxsize=2**17)(snowballstemmer.stemmer("porter").stemWord)


def prefix_keys(text: str, matching: Matching = "lemma") -> list[int]:
    """The keys of the first piece, of the first two, and so on."""
    keys, key, power = [], 0, 1
    for piece in pieces(text):
        key = (key + lexicon.word_hash(fold(piece, matching)) * power) % MODULUS
        power = power * BASE % MODULUS
        keys.append(key)
    return keys


def key_of(term: str, matching: Matching = "lemma") -> int:
    """Zero for a term with no letters, digits or symbols."""
    if term.isascii() and term.isalnum():
        return lexicon.word_hash(fold(term, matching))
    keys = prefix_keys(term, matching)
    return keys[-1] if keys else 0
