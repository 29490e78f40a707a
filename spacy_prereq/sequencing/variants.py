"""A page names one thing in several ways: "borrow" and "borrowing", "UNION" and "UNION operator". One is enough."""

import re
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import numpy as np

from ..lang import get_language

# How much of its worth a term keeps beside a better one. Measured on the labelled courses, as how often it is then a
# term in its own right, against how often an unrelated one is.
SAME_WORDS, SAME_OPENING, ITS_HEAD, A_KIND_OF_IT, A_WORD_IN_COMMON = 0.3, 0.42, 0.6, 0.72, 0.9
ROOT_LETTERS = 6
MOST_COMPARED = 24  # of a page's terms, the best first
_WORD = re.compile(r"[^\W_]+")


def discounted(text: str, mentions: np.ndarray, page: np.ndarray, worth: np.ndarray, least: float) -> np.ndarray:
    """`worth`, lowered for each concept that is a variant of a better one on its page.

    `mentions` and `text` are a batch's, and `page` and `worth` have one entry a concept. Any under `least` is ignored.
    """
    mentions = mentions.compress(worth[mentions["concept"]] >= least)
    concepts, first = np.unique(mentions["concept"], return_index=True)
    order = np.lexsort((-worth[concepts], page[concepts]))
    firsts, worth = mentions[first[order]], worth.copy()
    columns = page[concepts[order]], firsts["concept"], firsts["start"], firsts["end"]
    for _, on_page in groupby(zip(*(column.tolist() for column in columns), strict=True), key=itemgetter(0)):
        better: dict[str, list[tuple[str, ...]]] = {}  # by each of their words
        compared = 0
        for _, concept, start, end in on_page:
            words = _roots(text[start:end])
            shares = [_share_kept(words, other) for word in words if word in better for other in better[word]]
            if shares:
                worth[concept] *= min(shares)
            if compared < MOST_COMPARED and not (shares and min(shares) <= SAME_OPENING):
                compared += 1
                for word in words:
                    better.setdefault(word, []).append(words)
    return worth


def _share_kept(words: tuple[str, ...], better: tuple[str, ...]) -> float:
    size = min(len(words), len(better))
    if set(words) == set(better):
        return SAME_WORDS
    if words[:size] == better[:size]:
        return SAME_OPENING
    if words[-size:] == better[-size:]:
        return ITS_HEAD if len(words) == size else A_KIND_OF_IT
    return A_WORD_IN_COMMON


@lru_cache(maxsize=2**15)
def _roots(name: str) -> tuple[str, ...]:
    language = get_language()
    words = _WORD.findall(name.lower())
    content = [word for word in words if word not in language.function_words] or words
    return tuple([language.stem(word)[:ROOT_LETTERS] for word in content])
