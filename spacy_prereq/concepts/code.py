"""Commands, keywords and names from code, as candidates: `git rebase`, `if let`, `JOIN`, `uv.lock`."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..lang import LanguageData
from ..schema import Listing
from ..text.folding import BASE, key_of
from ..text.tokens import HYPHENATED, MOST_JOINED, Tokens
from ..text.words import Kind, Shape, hashed
from .marks import CODE

LONGEST_NAME = 6  # in tokens, where `String::from` has four
SHORTEST_FILE_NAME = 6  # in characters. A file's name has the kind of a number, as 3.14 does.
LISTING_CHARACTERS = 3000  # The rest of a long listing is output or data.
_SCOPE = hashed(":")
_LANGUAGE_SUFFIXES = hashed("+"), hashed("#")  # as in C++ and C#
_WORD = re.compile(r"\w+")
_SPACED = {point: " " for point in range(128) if not _WORD.match(chr(point))}
# Each opens with a literal, which `re` looks for far more quickly than for a choice of words.
_KEYWORDS = "let", "var", "def", "fn", "class", "struct", "const", "function", "func", "mut", "enum"
_DECLARED = {f"{word} ": re.compile(rf"{word} (?<=\b{word} )(\w+)") for word in _KEYWORDS}
_ASSIGNED = re.compile(r"\n[ >]{0,40}+(\w++) ?(?:=|<-) ")


def code_names(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The first and last rows of each opening of a stretch of inline code, and of each later word of it.

    So `git rebase -i` gives `git`, `git rebase` and `rebase`, and `Option<T>` gives `Option`.
    """
    code, kind = tokens.style & CODE > 0, tokens["kind"]
    literal = (kind == Kind.NUMBER.value) & (tokens["pieces"] > 1) & (tokens.end - tokens.start >= SHORTEST_FILE_NAME)
    word = code & ((kind > Kind.NUMBER.value) | literal)
    if not len(rows := np.flatnonzero(word)):
        return rows, rows
    stretch = np.searchsorted([run[0] for run in tokens.runs if run[2] & CODE], tokens.start, side="right") * code
    opening = np.diff(stretch[rows], prepend=0) > 0
    whole = word & ~np.append(tokens["link"][1:] == HYPHENATED, False)
    inner = word | (tokens["word"] == _SCOPE)
    later = rows[~opening & whole[rows] & (tokens["link"][rows] == 0)]
    first, firsts, lasts = rows[opening], [later], [later]
    for extra in range(LONGEST_NAME):
        first = first[inner[first + extra] & (stretch[first + extra] == stretch[first])]
        if not len(first):
            break
        firsts.append(complete := first[whole[first + extra]])
        lasts.append(complete + extra)
    first, last = np.concatenate(firsts), np.concatenate(lasts)
    named = tokens.end[last] - tokens.start[first] > 1
    return first[named], last[named]


def product_names(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The first and last rows of each name such as C++, F#, ROS 2 or PEP 8."""
    kind, size = tokens["kind"], tokens.end - tokens.start
    plus, sharp = (tokens["word"] == suffix for suffix in _LANGUAGE_SUFFIXES)
    marked = (kind[:-2] == Kind.LETTER.value) & (sharp[1:-1] | (plus[1:-1] & plus[2:]))
    marked &= (tokens.start[1:-1] == tokens.end[:-2]) & (tokens.style[:-2] & CODE == 0)
    acronym = (tokens["shape"] == Shape.UPPER.value) & (kind > Kind.LETTER.value)
    numbered = acronym[:-2] & (kind[1:-1] == Kind.NUMBER.value) & (size[1:-1] == 1) & (tokens["link"][2:] == 0)
    first = np.flatnonzero(marked | numbered)
    return first, first + 1 + plus[first + 1]


class Code(NamedTuple):
    """A page's code blocks."""

    text: str
    places: np.ndarray  # (n_blocks, 2): its offset in `text`, and in the page's
    words: np.ndarray  # the key of each word, as often as it occurs
    phrases: np.ndarray  # and of each run of one, two or three words, sorted


def code_of(listings: Iterable[Listing], language: LanguageData) -> Code:
    blocks = tuple((each.offset, each.text[:LISTING_CHARACTERS]) for each in listings if each.kind == "code")
    return _code_of(blocks, language)


@lru_cache(maxsize=MOST_JOINED)  # The pages' features ask, and then their records.
def _code_of(blocks: tuple[tuple[int, str], ...], language: LanguageData) -> Code:
    starts = accumulate((len(text) + 1 for _, text in blocks), initial=0)
    places = [(start, offset) for start, (offset, _) in zip(starts, blocks, strict=False)]
    text = "\n".join([text for _, text in blocks])
    words = np.array([*map(word_keys(language), _words(text))], np.uint64)
    pairs = words[:-1] + words[1:] * np.uint64(BASE)
    phrases = np.sort(np.concatenate([words, pairs, words[:-2] + pairs[1:] * np.uint64(BASE)]))
    return Code(text, np.array(places, np.int32).reshape(-1, 2), words, phrases)


def _words(code: str) -> list[str]:
    """Most code is ASCII, which `translate` parts four times as fast as a pattern does."""
    return code.translate(_SPACED).split() if code.isascii() else _WORD.findall(code)


def declared_keys(code: str, language: LanguageData) -> np.ndarray:
    """The key of each name that the code itself declares or assigns: a variable of one example, and no concept."""
    names = _ASSIGNED.findall(f"\n{code}")
    names += [name for keyword, pattern in _DECLARED.items() if keyword in code for name in pattern.findall(code)]
    return np.array([*map(word_keys(language), names)], np.uint64)


@cache
def word_keys(language: LanguageData) -> Callable[[str], int]:
    """`key_of`, for words that come again and again."""
    return lru_cache(maxsize=2**16)(partial(key_of, matching="lemma", language=language))
