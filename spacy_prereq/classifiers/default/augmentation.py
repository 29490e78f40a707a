"""Training corpora as users bring them: whole books, parts, single pages and mixtures, each styled in its own way."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...concepts.marks import LEADING, STYLE_BYTE
from ...features.in_corpus import SIGNAL
from ...schema import Style
from ..protocol import TAUGHT, ConceptRows

BOLD, ITALIC, COLORED, TERM = (int(style) for style in (Style.BOLD, Style.ITALIC, Style.COLORED, Style.TERM))
CLASS_ONLY = 1 << 8
TERM_STYLES = (BOLD, BOLD, ITALIC, ITALIC, BOLD | ITALIC, ITALIC | TERM, BOLD | TERM, BOLD | COLORED, CLASS_ONLY)
NOISE_STYLES = (BOLD, ITALIC, BOLD, ITALIC, COLORED, CLASS_ONLY, 2 << 8, BOLD | LEADING, BOLD | TERM | LEADING)

# The chances, and the lists to draw from, by which corpora are made. A value that is repeated is drawn more often.
PAGE_IN_SAMPLE, PAGE_IN_MIXTURE = 0.5, 0.4  # of one book, and of a family's books together
PART_PAGES = (1, 1, 1, 2, 4, 6, 10, 16, 30)
UNSTYLED, DISGUISED = 0.4, 0.4
DISGUISED_SHARES = 0.2, 0.7  # of the outcomes: the least and the most
LEAST_LOOKALIKE_ODDS = -5  # of a concept whose signals a disguised outcome takes
MARKED_SHARES = (1, 1, 1, 1, 1, 1, 0.8, 0.4, 0)  # of the terms
MARKED_BY_PAGE = 0.3  # as in pages from several sites, only some of which mark their terms
TITLES_UNMARKED = 0.5  # Many authors see no need to mark the term that a page is named after.
OTHER_MARKS_KEPT = 0.8
MOST_NOISE_STYLES = 2
VISIBLE_NOISE, CLASS_NOISE = (0.1, 0.3, 1, 3), (1, 10, 30)  # marks for each mark of a term
TERM_PULLS, TERM_ODDS_RANGE = (0, 0, 0.5, 1), (-6, 1)  # Authors shout ordinary words, or mark every use of a term.
LEAST_PHRASE_SHARE = 0.3  # of the noise, that has the form of a term
PAGE, SIGNATURE, ROW = range(3)  # the columns of `ConceptRows.marks`


class ScoredPage(NamedTuple):
    """A labelled page after the page network. `keys`, `allowed` and `needs_mark` have one row a concept."""

    book: str
    family: str
    words: int
    keys: np.ndarray
    allowed: np.ndarray  # the classes that each concept may belong to
    signals: np.ndarray  # (n_concepts, n_signals)
    marks: np.ndarray  # as `Page.marks`
    needs_mark: np.ndarray  # a candidate only because it is emphasised
    cut_into: str  # as in `Example`


def selections(pages: list[ScoredPage], random: np.random.Generator) -> Iterator[list[ScoredPage]]:
    """Sets of pages, each to be taken as one corpus."""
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
        yield [page for page in book if random.random() < PAGE_IN_SAMPLE] or book
        start = 0
        while start < len(book):
            size = int(random.choice(PART_PAGES))
            yield book[start : start + size]
            start += size
    for family in families.values():
        if len({page.book for page in family}) > 1:
            yield [page for page in family if random.random() < PAGE_IN_MIXTURE] or family


def styled_view(pages: list[ScoredPage], listed: bool, random: np.random.Generator) -> tuple[ConceptRows, np.ndarray]:
    """These pages as one corpus, with the authors' styles dropped, swapped and scattered."""
    sizes = [len(page.keys) for page in pages]
    offsets = np.cumsum(sizes) - sizes
    page_of = np.repeat(np.arange(len(pages)), sizes)
    signals, allowed = np.vstack([page.signals for page in pages]), np.vstack([page.allowed for page in pages])
    marks = np.vstack([np.column_stack([np.full(len(page.marks), n), page.marks]) for n, page in enumerate(pages)])
    marks[:, ROW] = np.where(marks[:, ROW] < 0, -1, marks[:, ROW] + offsets[marks[:, PAGE]])
    needs_mark = np.concatenate([page.needs_mark for page in pages])
    if random.random() < UNSTYLED:
        marks = marks[:0]
    else:
        if random.random() < DISGUISED:
            _disguise(signals, allowed[:, TAUGHT], random)
        marks = _restyled(marks, page_of, signals, ~allowed[:, TAUGHT] & ~needs_mark, random)
    kept = ~needs_mark
    kept[marks[marks[:, ROW] >= 0, ROW]] = True
    marks[:, ROW] = np.append(np.cumsum(kept) - 1, -1)[marks[:, ROW]]
    concept = np.unique(np.concatenate([page.keys for page in pages])[kept], return_inverse=True)[1]
    words = np.array([page.words for page in pages])
    return ConceptRows(page_of[kept], concept, signals[kept], marks, words, listed), allowed[kept]


def _disguise(signals: np.ndarray, taught: np.ndarray, random: np.random.Generator) -> None:
    """Other authors define terms in ways that the text model misses, so some outcomes are made to look ordinary."""
    hidden = np.flatnonzero(taught & (random.random(len(taught)) < random.uniform(*DISGUISED_SHARES)))
    ordinary = np.flatnonzero(~taught & (signals[:, SIGNAL["taught_odds"]] > LEAST_LOOKALIKE_ODDS))
    if len(ordinary):
        signals[hidden] = signals[random.choice(ordinary, len(hidden))]


def _restyled(
    marks: np.ndarray, page_of: np.ndarray, signals: np.ndarray, untaught: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    term = marks[:, SIGNATURE] & TERM > 0
    style = int(random.choice(TERM_STYLES))
    marks[term, SIGNATURE] = marks[term, SIGNATURE] & LEADING | style
    share = random.choice(MARKED_SHARES)
    by_page = random.random() < MARKED_BY_PAGE
    chance = random.random(page_of.max(initial=0) + len(marks) + 1).take(
        marks[:, PAGE] if by_page else range(len(marks)), mode="wrap"
    )
    if random.random() < TITLES_UNMARKED:
        chance[np.append(signals[:, SIGNAL["title"]], [0])[marks[:, ROW]] > 0] = 1
    parts = [marks[np.where(term, chance < share, random.random() < OTHER_MARKS_KEPT)]]
    rows = np.flatnonzero(untaught)
    for _ in range(random.integers(MOST_NOISE_STYLES + 1) if len(rows) else 0):
        noise = int(random.choice(NOISE_STYLES))
        size = random.poisson((term.sum() + 1) * random.choice(VISIBLE_NOISE if noise & STYLE_BYTE else CLASS_NOISE))
        pull = np.exp(
            signals[rows, SIGNAL["term_odds"]].clip(*TERM_ODDS_RANGE).astype(float) * random.choice(TERM_PULLS)
        )
        chosen = random.choice(rows, size, p=pull / pull.sum())
        phrase = random.random(size) < random.uniform(LEAST_PHRASE_SHARE, 1)
        parts.append(np.column_stack([page_of[chosen], np.full(size, noise), np.where(phrase, chosen, -1)]))
    return np.vstack(parts)
