"""A page names one thing in several ways: "borrow" and "borrowing", "UNION" and "UNION operator". One is enough."""

import re
from functools import lru_cache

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
    better: list[tuple[str, ...]] = []
    worth, current = worth.copy(), -1
    for (start, end, concept, *_), number in zip(
        mentions[first[order]].tolist(), page[concepts[order]].tolist(), strict=True
    ):
        if number != current:
            better, current = [], number
        words = _roots(text[start:end])
        related = [_share_kept(words, other) for other in better if not set(words).isdisjoint(other)]
        if related:
            worth[concept] *= min(related)
        if len(better) < MOST_COMPARED and min(related, default=1) > SAME_OPENING:
            better.append(words)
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
    return tuple(language.stem(word)[:ROOT_LETTERS] for word in content)
