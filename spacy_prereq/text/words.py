"""Each distinct word is described once, as a row of numbers, and tokens look their rows up."""

import re
from array import array
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from itertools import chain
from threading import Lock
from zlib import crc32

import numpy as np

from ..arrays import look_up, numbered
from ..lang import LanguageData
from .folding import DEFAULT_LANGUAGE, HYPHENS, Matching, acronym, key_of, pieces

COLUMNS = (
    "word",  # a hash of it in lower case; all numbers have the same
    "cluster",  # its Brown cluster
    "broad",  # a coarser cluster
    "class",  # a hash of the parts of speech that it can have
    "suffix",  # a hash of its last three letters
    "shape",  # a Shape
    "rarity",  # minus the log of its probability, rounded
    "proper",  # from 0 to 8: the log odds that it has a capital, plus 4
    "kind",  # a Kind
    "pieces",  # how many `folding.pieces` it has
    "key",  # `folding.key_of`
    "quiet",  # its key where a whole phrase is in capitals
)
COLUMN = {name: index for index, name in enumerate(COLUMNS)}
BROAD_CLUSTERS, SUFFIX_LETTERS, SUREST_PROPER = 64, 3, 4
MOST_WORDS = 500_000
RECENT_WORDS = 2**16
_FIXED = "\n\n", "∑"  # the first rows of every table
BREAK_ROW, FORMULA_ROW = range(len(_FIXED))
_FILE_NAME = re.compile(
    r"\w\.(txt|md|rst|html?|css|json|toml|lock|ya?ml|xml|csv|py|rs|c|h|cpp|java|go|png|jpg|pdf|com|org)$"
)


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
    """How a word uses capitals. An IDENTIFIER holds something other than letters."""

    LOWER = 0
    TITLE = 1
    UPPER = 2
    MIXED = 3
    IDENTIFIER = 4


def hashed(text: str) -> int:
    """32 bits, as in the `word` column."""
    return crc32(text.encode("utf-8", "replace"))


def _closed_kind(word: str, language: LanguageData) -> Kind | None:
    """None for a content word."""
    if not word.isalpha():
        if word.isspace():
            return Kind.BREAK if word.count("\n") > 1 else Kind.SPACE
        if word in HYPHENS:
            return Kind.HYPHEN
        if word in language.possessives:
            return Kind.POSSESSIVE
        if word in (".", "?", "!"):
            return Kind.STOP
        if not any(map(str.isalpha, word)):
            return Kind.NUMBER if any(map(str.isdigit, word)) else Kind.PUNCTUATION
    if word.rstrip(".") in language.abbreviations:
        return Kind.ABBREVIATION
    if word in language.function_words or ("'" in word and language.contraction.search(word)):
        return Kind.OF if word == language.linking_words[0] else Kind.FUNCTION
    return None


@cache
def _content_class(word_class: str, letter: bool, is_acronym: bool, language: LanguageData) -> tuple[int, int]:
    """A content word's kind, and the hash of its class."""
    nominal = language.is_nominal(word_class) or is_acronym
    kind = Kind.LETTER if letter else Kind.NOMINAL if nominal else Kind.MODIFIER
    return kind.value, hashed(f"{kind}{word_class}")


def _shape(text: str) -> Shape:
    if not text.isalpha():
        return Shape.IDENTIFIER
    if text.islower():
        return Shape.LOWER
    if text.istitle():
        return Shape.TITLE
    return Shape.UPPER if text.removesuffix("s").isupper() else Shape.MIXED


def describe(text: str, matching: Matching, language: LanguageData = DEFAULT_LANGUAGE) -> tuple[int, ...]:
    """A token's COLUMNS."""
    word = text.lower().replace("’", "'")
    (rarity, cluster, proper, _), key = language.usage(word), key_of(text, matching, language)
    # A file or an address is a literal, as a number is, and no concept.
    closed = Kind.NUMBER if "://" in word or ("." in word and _FILE_NAME.search(word)) else _closed_kind(word, language)
    if closed is None:
        kind, word_class = _content_class(language.word_class(word), len(word) == 1, bool(acronym(text)), language)
        identity, broad = hashed(word), cluster % BROAD_CLUSTERS
    else:
        kind, word = closed.value, closed.name if closed in (Kind.BREAK, Kind.NUMBER) else word
        broad = hashed(word) if closed < Kind.OF else cluster % BROAD_CLUSTERS
        identity = cluster = word_class = hashed(word)
    return (
        identity,
        cluster,
        broad,
        word_class,
        hashed(word[-SUFFIX_LETTERS:]),
        _shape(text),
        round(rarity),
        min(max(round(proper), -SUREST_PROPER), SUREST_PROPER) + SUREST_PROPER,
        kind,
        len(pieces(text, language)),
        key,
        key_of(word, matching, language) if text.isupper() else key,
    )


@cache
def _described(language: LanguageData) -> np.ndarray:
    """Of shape (1 + len(COLUMNS), n_words): spaCy's string hashes, sorted, and then COLUMNS."""
    if language.described_words is None:
        return np.zeros((1 + len(COLUMNS), 0), np.uint64)
    return np.asarray(np.load(language.described_words, mmap_mode="r"))


class WordTable:
    """Its rows are only ever added to, or left behind for a new array, so a caller's stay true."""

    def __init__(self, matching: Matching, language: LanguageData = DEFAULT_LANGUAGE) -> None:
        self._matching, self._language = matching, language
        self._lock = Lock()
        self._restart()

    def _restart(self) -> None:
        self._row_of = {0: BREAK_ROW}  # The empty string stands for the edge of a page.
        # The latest word for each value of a hash's low bits, which spares most tokens the dictionary.
        self._recent, self._recent_row = np.zeros(RECENT_WORDS, np.uint64), np.zeros(RECENT_WORDS, np.intp)
        self._rows = np.array([describe(text, "lemma", self._language) for text in _FIXED], np.uint64)

    def find(self, orths: np.ndarray, strings: Mapping[int, str]) -> tuple[np.ndarray, np.ndarray]:
        """Rows of COLUMNS, and the index into them of each of spaCy's string hashes."""
        with self._lock:
            if len(self._row_of) > MOST_WORDS:
                self._restart()
            slots = (orths % RECENT_WORDS).view(np.int64)
            found, missing = self._recent_row[slots], np.flatnonzero(self._recent[slots] != orths)
            new, which = numbered(orths[missing])
            if unseen := [orth for orth in new.tolist() if orth not in self._row_of]:
                self._add(unseen, strings)
            rows, slots = np.array([*map(self._row_of.__getitem__, new.tolist())], np.intp), new % RECENT_WORDS
            found[missing], self._recent[slots], self._recent_row[slots] = rows[which], new, rows
            return self._rows, found

    def _add(self, orths: list[int], strings: Mapping[int, str]) -> None:
        start = len(_FIXED) + len(self._row_of) - 1
        stop = start + len(orths)
        if stop > len(self._rows):
            self._rows = np.resize(self._rows, (2 * stop, len(COLUMNS)))
        rows, described = self._rows[start:stop], _described(self._language)
        known = look_up(described[0] if self._matching == "lemma" else described[0, :0], np.array(orths, np.uint64))
        rows[known >= 0] = described[1:].take(known[known >= 0], axis=1).T
        new = np.flatnonzero(known < 0)
        texts = [strings[orths[index]] for index in new.tolist()]
        cells = chain.from_iterable([describe(text, self._matching, self._language) for text in texts])
        rows[new] = np.frombuffer(array("Q", cells), np.uint64).reshape(-1, len(COLUMNS))
        self._row_of.update(zip(orths, range(start, stop), strict=True))


@cache
def word_table(matching: Matching, language: LanguageData) -> WordTable:
    """The one that the whole process shares."""
    return WordTable(matching, language)
