"""The term measures that Changuel et al. (2015, section 3.2) name, as ways to draw up a concept list."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from ..schema import InputError
from ..text.tokens import HEADING, TITLE, Tokens
from ..text.words import Kind
from .candidates import phrases
from .names import choose_name

LEAST_COUNT = 2
SPELLINGS = 8  # kept of each phrase, to name it by
CONTEXT_TERMS = 200  # the best by C-value, whose neighbours the NC-value rewards
CONTEXT_SHARE = 0.2  # of the NC-value
LEAST_TERMS, TERMS_A_PAGE = 30, 3


@dataclass
class Phrase:
    """A noun phrase across the corpus."""

    length: int
    parts: set[int] = field(default_factory=set)  # the keys of the shorter phrases inside it
    counts: Counter[int] = field(default_factory=Counter)  # by page
    neighbours: Counter[int] = field(default_factory=Counter)  # the content words beside it
    spellings: list[tuple[str, bool]] = field(default_factory=list)

    @property
    def count(self) -> int:
        return self.counts.total()


Phrases = dict[int, Phrase]


def count_phrases(pages: Iterable[Tokens]) -> tuple[Phrases, int]:
    """The phrases that occur more than once, by key, and the number of pages."""
    found: Phrases = {}
    page = -1
    for page, tokens in enumerate(pages):
        first, last = phrases(tokens)
        kind, sentence = tokens["kind"], tokens.sentence
        nominal = kind[last] == Kind.NOMINAL.value
        first, last = first[nominal], last[nominal]
        stretches = list(zip(first.tolist(), last.tolist(), strict=True))
        key_at = dict(zip(stretches, tokens.keys(first, last).tolist(), strict=True))
        forced = np.isin(tokens["block"], (HEADING, TITLE)) | (sentence != np.roll(sentence, 1))
        words = np.where(kind > Kind.LETTER.value, tokens["key"], 0).tolist()
        for (start, stop), key in key_at.items():
            if key not in found:
                inner = ((low, high) for low in range(start, stop + 1) for high in range(low, stop + 1))
                found[key] = Phrase(stop - start + 1, {key_at[each] for each in inner if each in key_at} - {key})
            phrase = found[key]
            phrase.counts[page] += 1
            for word in filter(None, (words[start - 1], words[stop + 1])):
                phrase.neighbours[word] += 1
            if len(phrase.spellings) < SPELLINGS:
                phrase.spellings.append((tokens.text[tokens.start[start] : tokens.end[stop]], bool(forced[start])))
    return {key: phrase for key, phrase in found.items() if phrase.count >= LEAST_COUNT}, page + 1


def relative_frequency(found: Phrases, pages: int) -> np.ndarray:
    return np.array([phrase.count for phrase in found.values()], float)


def tf_idf(found: Phrases, pages: int) -> np.ndarray:
    """One is added to the number of pages, so that a corpus of one page has terms."""
    return np.array([phrase.count * np.log((pages + 1) / len(phrase.counts)) for phrase in found.values()])


def entropy(found: Phrases, pages: int) -> np.ndarray:
    """Log-entropy weighting: high for a frequent phrase whose uses gather on few pages."""

    def weight(phrase: Phrase) -> float:
        shares = np.array(list(phrase.counts.values())) / phrase.count
        return np.log1p(phrase.count) * (1 + shares @ np.log(shares) / np.log(pages + 1))

    return np.array([weight(phrase) for phrase in found.values()])


def c_value(found: Phrases, pages: int) -> np.ndarray:
    """Frequency, less the mean frequency of the longer phrases that hold it. Single words count as log2(1 + 1)."""
    holders: dict[int, list[int]] = {}
    for phrase in found.values():
        for part in phrase.parts:
            holders.setdefault(part, []).append(phrase.count)
    nested = {key: sum(counts) / len(counts) for key, counts in holders.items()}
    return np.array([np.log2(each.length + 1) * max(each.count - nested.get(key, 0), 0) for key, each in found.items()])


def nc_value(found: Phrases, pages: int) -> np.ndarray:
    """The C-value, with a share for standing beside the words that the best terms stand beside."""
    values, listed = c_value(found, pages), list(found.values())
    best = np.argsort(-values, kind="stable")[:CONTEXT_TERMS]
    terms_beside = Counter(word for index in best for word in listed[index].neighbours)
    context = [sum(count * terms_beside[word] for word, count in phrase.neighbours.items()) for phrase in listed]
    return (1 - CONTEXT_SHARE) * values + CONTEXT_SHARE * np.array(context) / len(best)


MEASURES: dict[str, Callable[[Phrases, int], np.ndarray]] = {
    "rtf": relative_frequency,
    "tfidf": tf_idf,
    "entropy": entropy,
    "c-value": c_value,
    "nc-value": nc_value,
}


def best_terms(pages: Iterable[Tokens], measure: str, most: int | None = None) -> dict[str, float]:
    """Names and their scores from 0 to 1, best first. By default there are 30, and 3 more for each page."""
    if measure not in MEASURES:
        raise InputError(f"unknown term measure {measure!r}; choose from {', '.join(MEASURES)}")
    found, size = count_phrases(pages)
    if not found:
        return {}
    scores, listed = MEASURES[measure](found, size), list(found.values())
    best = np.argsort(-scores, kind="stable")[: LEAST_TERMS + TERMS_A_PAGE * size if most is None else most]
    return {
        choose_name(listed[index].spellings): float(scores[index] / scores.max()) for index in best if scores[index]
    }
