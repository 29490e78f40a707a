"""Stretches that the author set off from the text around them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..schema import Style
from ..text.tokens import Tokens
from ..text.words import Kind, hashed

EMPHASIS = int(Style.BOLD | Style.ITALIC | Style.COLORED | Style.BIG | Style.TERM)
CODE, HEADING, FORMULA, TERM = int(Style.CODE), int(Style.HEADING), int(Style.FORMULA), int(Style.TERM)
LEADING = 128  # opens its block, as a run-in heading or a label does
STYLE_BYTE = 0xFF  # of a signature
LONGEST_MARK = 7  # the most words in a mark that may be a term
_BRACKET = hashed("(")


class Marks(NamedTuple):
    """Each array has shape (n_marks,)."""

    first: np.ndarray  # rows of the tokens
    last: np.ndarray
    signature: np.ndarray  # the style in the low byte, and a hash of the element's class above it
    phrase: np.ndarray  # whether it has the form of a term


@lru_cache(maxsize=1)  # The finder and the classifier each ask.
def find_marks(tokens: Tokens) -> Marks:
    """The stretches that are emphasised, or that have a class of their own, in order."""
    stretches: list[list[int]] = []
    for start, end, style, marker in tokens.runs:
        if style & (HEADING | FORMULA) or not (style & EMPHASIS or (marker and not style & CODE)):
            continue
        signature = style & (EMPHASIS | CODE) | hashed(marker) & ~STYLE_BYTE
        if stretches and stretches[-1][2] == signature and tokens.text[stretches[-1][1] : start] in ("", " ", "-"):
            stretches[-1][1] = end
        else:
            stretches.append([start, end, signature])
    words = np.flatnonzero(tokens["kind"] >= Kind.NUMBER.value)
    if not stretches or not len(words):
        none = np.zeros(0, np.intp)
        return Marks(none, none, none, none.astype(bool))
    table = np.array(stretches)
    starts, ends, signatures = table[:, 0], table[:, 1], table[:, 2]
    low = np.searchsorted(tokens.end[words], starts, side="right")
    high = np.searchsorted(tokens.start[words], ends) - 1
    worded = low <= high
    first, last, signatures = words[low[worded]], words[high[worded]], signatures[worded]
    kind, link = tokens["kind"], tokens["link"]
    leading = (kind[first - 1] == Kind.BREAK.value) & (kind[last + 1] <= Kind.PUNCTUATION.value)
    articles = np.array([hashed(word) for word in tokens.language.articles])[:, None]
    first += (tokens["word"][first] == articles).any(axis=0) & (first < last) & (link[first + 1] == 0)
    brackets = np.append(np.flatnonzero(tokens["word"] == _BRACKET), len(tokens))
    last = np.minimum(last, brackets[np.searchsorted(brackets, first)] - 1)
    broken, named = np.cumsum(kind <= Kind.PUNCTUATION.value), np.cumsum(kind > Kind.LETTER.value)
    phrase = (last - first < LONGEST_MARK) & (broken[last] == broken[first - 1]) & (named[last] > named[first - 1])
    loose = (kind[first] == Kind.FUNCTION.value) & (link[first] == 0) & (link[first + 1] == 0)
    phrase &= ~(loose & (tokens.style[first] & (CODE | TERM) == 0))
    return Marks(first, last, signatures | leading * LEADING, phrase)
