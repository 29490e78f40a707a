"""One key for all the spellings of a term: case, accents, plurals, hyphens and possessives do not count."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from ..lang import LanguageData, get_language, word_hash

Matching = Literal["lemma", "stem"]
DEFAULT_LANGUAGE = get_language()

# A key is a polynomial in BASE over a term's pieces, so it is the same however a tokenizer cuts them.
BASE = 0x9E3779B97F4A7C15
MODULUS = 2**64
HYPHENS = "-\u2010\u2011\u2013"
LONGEST_ACRONYM = 5
_ACCENT = re.compile("[\u00ad\u0300-\u036f]")  # or a soft hyphen
_PIECE = re.compile(rf"\w+|[^\w\s.'’{re.escape(HYPHENS)}]")


def pieces(text: str, language: LanguageData = DEFAULT_LANGUAGE) -> list[str]:
    """The words and symbols that count towards a key."""
    if text.isascii() and text.isalnum():
        return [text]
    text = language.possessive.sub("", text)
    return _PIECE.findall(text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def acronym(piece: str) -> str | None:
    """The piece without its plural ending, if it is written as an acronym."""
    letters = piece.removesuffix("s")
    return letters if 2 <= len(letters) <= LONGEST_ACRONYM and letters.isupper() else None


def fold(piece: str, matching: Matching = "lemma", language: LanguageData = DEFAULT_LANGUAGE) -> str:
    """An acronym keeps its capitals where they tell it from a word, as in WHO and LED."""
    if letters := acronym(piece):
        return letters if language.is_word(letters.lower()) else letters.lower()
    word = piece.casefold()
    return language.stem(word) if matching == "stem" else language.lemma(word)


@lru_cache(maxsize=2**16)
def piece_key(piece: str, matching: Matching, language: LanguageData) -> int:
    """The key of one of `pieces`."""
    return word_hash(fold(piece, matching, language))


def prefix_keys(text: str, matching: Matching = "lemma", language: LanguageData = DEFAULT_LANGUAGE) -> list[int]:
    """The keys of the first piece, of the first two, and so on."""
    keys, key, power = [], 0, 1
    for piece in pieces(text, language):
        key = (key + piece_key(piece, matching, language) * power) % MODULUS
        power = power * BASE % MODULUS
        keys.append(key)
    return keys


def key_of(term: str, matching: Matching = "lemma", language: LanguageData = DEFAULT_LANGUAGE) -> int:
    """The 64-bit key that all spellings of a term share. Zero for a term with no letters, digits or symbols."""
    if term.isascii() and term.isalnum():
        return piece_key(term, matching, language)
    keys = prefix_keys(term, matching, language)
    return keys[-1] if keys else 0
