"""Training corpora as users bring them: whole books, parts, single pages and mixtures, each styled in its own way."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...concepts.marks import LEADING
from ...features.in_corpus import SIGNAL
from ...schema import Style
from ..protocol import TAUGHT, ConceptRows

BOLD, ITALIC, COLORED, TERM = (int(style) for style in (Style.BOLD, Style.ITALIC, Style.COLORED, Style.TERM))
CLASS_ONLY = 1 << 8
TERM_STYLES = (BOLD, BOLD, ITALIC, ITALIC, BOLD | ITALIC, ITALIC | TERM, BOLD | TERM, BOLD | COLORED, CLASS_ONLY)
NOISE_STYLES = (BOLD, ITALIC, BOLD, ITALIC, COLORED, CLASS_ONLY, 2 << 8, BOLD | LEADING, BOLD | TERM | LEADING)


class ScoredPage(NamedTuple):
    book: str
    family: str
    words: int
    keys: np.ndarray
    allowed: np.ndarray  # the classes that each concept may belong to
    signals: np.ndarray
    marks: np.ndarray
    needs_mark: np.ndarray  # a candidate only because it is emphasised
    cut_into: str  # as in `Example`


def selections(pages: list[ScoredPage], random: np.random.Generator) -> Iterator[list[ScoredPage]]:
    books: dict[str, list[ScoredPage]] = {}
    families: dict[str, list[ScoredPage]] = {}
    for page in pages:
        books.setdefault(page.book, []).append(page)
        if not page.cut_into:
            families.setdefault(page.family, []).append(page)
    for book in books.values():
        if book[0].cut_into == "passages":
            yield from ([page] for page in book)
            continue
        yield book
        yield [page for page in book if random.random() < 0.5] or book
        start = 0
        while start < len(book):
            size = int(random.choice([1, 1, 1, 2, 4, 6, 10, 16, 30]))
            yield book[start : start + size]
            start += size
    for family in families.values():
        if len({page.book for page in family}) > 1:
            yield [page for page in family if random.random() < 0.4] or family


def styled_view(pages: list[ScoredPage], listed: bool, random: np.random.Generator) -> tuple[ConceptRows, np.ndarray]:
    """These pages as one corpus, with the authors' styles dropped, swapped and scattered."""
    sizes = [len(page.keys) for page in pages]
    offsets = np.cumsum(sizes) - sizes
    page_of = np.repeat(np.arange(len(pages)), sizes)
    signals, allowed = np.vstack([page.signals for page in pages]), np.vstack([page.allowed for page in pages])
    marks = np.vstack([np.column_stack([np.full(len(page.marks), n), page.marks]) for n, page in enumerate(pages)])
    marks[:, 2] = np.where(marks[:, 2] < 0, -1, marks[:, 2] + offsets[marks[:, 0]])
    needs_mark = np.concatenate([page.needs_mark for page in pages])
    if random.random() < 0.4:
        marks = marks[:0]
    else:
        if random.random() < 0.4:
            _disguise(signals, allowed[:, TAUGHT], random)
        marks = _restyled(marks, page_of, signals, ~allowed[:, TAUGHT] & ~needs_mark, random)
    kept = ~needs_mark
    kept[marks[marks[:, 2] >= 0, 2]] = True
    marks[:, 2] = np.append(np.cumsum(kept) - 1, -1)[marks[:, 2]]
    concept = np.unique(np.concatenate([page.keys for page in pages])[kept], return_inverse=True)[1]
    words = np.array([page.words for page in pages])
    return ConceptRows(page_of[kept], concept, signals[kept], marks, words, listed), allowed[kept]


def _disguise(signals: np.ndarray, taught: np.ndarray, random: np.random.Generator) -> None:
    """Other authors define terms in ways that the text model misses, so some outcomes are made to look ordinary."""
    hidden = np.flatnonzero(taught & (random.random(len(taught)) < random.uniform(0.2, 0.7)))
    ordinary = np.flatnonzero(~taught & (signals[:, SIGNAL["taught_odds"]] > -5))
    if len(ordinary):
        signals[hidden] = signals[random.choice(ordinary, len(hidden))]


def _restyled(
    marks: np.ndarray, page_of: np.ndarray, signals: np.ndarray, untaught: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    term = marks[:, 1] & TERM > 0
    style = int(random.choice(TERM_STYLES))
    marks[term, 1] = marks[term, 1] & LEADING | style
    share = random.choice([1, 1, 1, 1, 1, 1, 0.8, 0.4, 0])
    by_page = random.random() < 0.3  # pages from several sites, only some of which mark their terms
    chance = random.random(page_of.max(initial=0) + len(marks) + 1).take(
        marks[:, 0] if by_page else range(len(marks)), mode="wrap"
    )
    if random.random() < 0.5:  # Many authors see no need to mark the term that a page is named after.
        chance[np.append(signals[:, SIGNAL["title"]], 0)[marks[:, 2]] > 0] = 1
    parts = [marks[np.where(term, chance < share, random.random() < 0.8)]]
    rows = np.flatnonzero(untaught)
    for _ in range(random.integers(3) if len(rows) else 0):
        noise = int(random.choice(NOISE_STYLES))
        size = random.poisson((term.sum() + 1) * random.choice([0.1, 0.3, 1, 3] if noise & 0xFF else [1, 10, 30]))
        # Authors shout ordinary words, or mark every use of a term.
        pull = np.exp(signals[rows, SIGNAL["term_odds"]].clip(-6, 1).astype(float) * random.choice([0, 0, 0.5, 1]))
        chosen = random.choice(rows, size, p=pull / pull.sum())
        phrase = random.random(size) < random.uniform(0.3, 1)
        parts.append(np.column_stack([page_of[chosen], np.full(size, noise), np.where(phrase, chosen, -1)]))
    return np.vstack(parts)
