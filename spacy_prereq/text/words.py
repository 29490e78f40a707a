"""Each distinct word is described once, as a row of numbers, and tokens look their rows up."""

import re
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from itertools import repeat
from threading import Lock
from zlib import crc32

import numpy as np

from . import lexicon
from .folding import HYPHENS, Matching, acronym, key_of, pieces

COLUMNS = ("word", "cluster", "broad", "class", "suffix", "shape", "rarity", "proper", "kind", "pieces", "key", "quiet")
COLUMN = {name: index for index, name in enumerate(COLUMNS)}
MOST_WORDS = 500_000
_ABBREVIATIONS = frozenset({"e.g", "i.e", "vs", "cf", "al", "fig", "eq", "dr", "mr", "mrs", "ms", "st", "u.s", "p"})
_CONTRACTION = re.compile(r"['’](t|re|ve|ll|d|m)$")


class Kind(IntEnum):
    """The kinds from OF on are words."""

    SPACE = 0
    BREAK = 1
    HYPHEN = 2
    POSSESSIVE = 3
    STOP = 4
    PUNCTUATION = 5
    NUMBER = 6
    OF = 7
    FUNCTION = 8
    ABBREVIATION = 9
    LETTER = 10
    MODIFIER = 11
    NOMINAL = 12


class Shape(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2
    MIXED = 3
    IDENTIFIER = 4


def hashed(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _kind(text: str, word: str, word_class: str) -> Kind:
    if word.isspace():
        return Kind.BREAK if word.count("\n") > 1 else Kind.SPACE
    if word in HYPHENS:
        return Kind.HYPHEN
    if word in ("'s", "'"):
        return Kind.POSSESSIVE
    if word in (".", "?", "!"):
        return Kind.STOP
    if not word.isalpha() and not any(map(str.isalpha, word)):
        return Kind.NUMBER if any(map(str.isdigit, word)) else Kind.PUNCTUATION
    if word.rstrip(".") in _ABBREVIATIONS:
        return Kind.ABBREVIATION
    if word in lexicon.FUNCTION_WORDS or _CONTRACTION.search(word):
        return Kind.OF if word == "of" else Kind.FUNCTION
    if len(word) == 1:
        return Kind.LETTER
    nominal = word_class in ("", "-s") or "nou" in word_class or word_class.endswith("ing") or acronym(text)
    return Kind.NOMINAL if nominal else Kind.MODIFIER


def _shape(text: str) -> Shape:
    if not text.isalpha():
        return Shape.IDENTIFIER
    if text.islower():
        return Shape.LOWER
    if text.istitle():
        return Shape.TITLE
    return Shape.UPPER if text.removesuffix("s").isupper() else Shape.MIXED


def describe(text: str, matching: Matching) -> tuple[int, ...]:
    word = text.lower().replace("’", "'")
    word_class = lexicon.word_class(word)
    kind, usage, key = _kind(text, word, word_class), lexicon.usage(word), key_of(text, matching)
    if kind in (Kind.BREAK, Kind.NUMBER):
        word = kind.name
    closed = kind < Kind.LETTER
    return (
        hashed(word),
        hashed(word) if closed else usage.cluster,
        hashed(word) if kind < Kind.OF else usage.cluster % 64,
        hashed(word if closed else f"{kind}{word_class}"),
        hashed(word[-3:]),
        _shape(text),
        round(usage.rarity),
        min(max(round(usage.proper) + 4, 0), 8),
        kind,
        len(pieces(text)),
        key,
        key_of(word, matching) if text.isupper() else key,  # its key where a whole phrase is in capitals
    )


class WordTable:
    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self._row_of: dict[int, int] = {}
        self._rows = np.empty((1024, len(COLUMNS)), np.uint64)
        self._lock = Lock()

    def rows(self, orths: list[int], strings: Mapping[int, str]) -> np.ndarray:
        """One row of COLUMNS for each of spaCy's string hashes."""
        with self._lock:
            if len(self._row_of) > MOST_WORDS:
                self._row_of.clear()
            found = np.fromiter(map(self._row_of.get, orths, repeat(-1)), np.intp, len(orths))
            missing = np.flatnonzero(found < 0)
            if len(missing):
                unseen = [orths[index] for index in missing.tolist()]
                self._add({orth: describe(strings[orth], self._matching) for orth in set(unseen)})
                found[missing] = [self._row_of[orth] for orth in unseen]
            return self._rows.take(found, axis=0)

    def _add(self, described: dict[int, tuple[int, ...]]) -> None:
        start, stop = len(self._row_of), len(self._row_of) + len(described)
        if stop > len(self._rows):
            self._rows = np.resize(self._rows, (2 * stop, len(COLUMNS)))
        self._rows[start:stop] = list(described.values())
        self._row_of.update(zip(described, range(start, stop), strict=True))


@cache
def word_table(matching: Matching) -> WordTable:
    return WordTable(matching)
