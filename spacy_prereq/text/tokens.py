"""One page, or several end to end, as arrays with one row a token.

A NumPy call costs about as much for a short page as for twenty, so pages are joined. Whatever is worked out from the
arrays must be the same for a page, to the last bit, whichever pages stand beside it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any, NamedTuple, get_args

import numpy as np

from ..arrays import opens_run, slices
from ..lang import LanguageData
from ..schema import Block, BlockKind, Run, Style
from .folding import BASE, DEFAULT_LANGUAGE, LONGEST_ACRONYM, MODULUS, Matching
from .words import BREAK_ROW, COLUMN, FORMULA_ROW, Kind, Shape, hashed, word_table

BLOCK_KINDS = {kind: code for code, kind in enumerate(get_args(BlockKind))}
HEADING, TITLE = BLOCK_KINDS["heading"], len(BLOCK_KINDS)  # in the `block` column
HYPHENATED, POSSESSED = 1, 2  # in the `link` column: how a word is joined to the one before it
MOST_JOINED = 64  # pages
_FORMULA = int(Style.FORMULA)
_INVERSE_BASE = pow(BASE, -1, MODULUS)
PAGE_GAP = "\n\n"


class Tokenised(NamedTuple):
    """One page, as spaCy has cut it."""

    text: str
    attributes: np.ndarray  # (n_tokens, 3 or 5): spaCy's ORTH, IDX and LENGTH, and perhaps TAG and DEP
    blocks: Sequence[Block]
    runs: Sequence[Run]


@dataclass(frozen=True, eq=False)
class Tokens:
    """White space, joining hyphens and possessives have no row. A break has one, and opens and closes each page.

    Unless it says otherwise, an array has shape (n_rows,).
    """

    text: str
    start: np.ndarray  # character offsets
    end: np.ndarray
    columns: Mapping[str, np.ndarray]  # words.COLUMNS, `link`, `block`, and `tag` and `dep` if the pipeline gave them
    sentence: np.ndarray  # numbered from 0
    runs: Sequence[Run] = field(default=())
    language: LanguageData = DEFAULT_LANGUAGE
    cuts: tuple[int, ...] = ()  # the first row of each page after the first

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, name: str) -> np.ndarray:
        """A column; one that the pipeline did not give is all zeros."""
        if name in ("style", "stem"):
            return getattr(self, name)
        return self.columns[name] if name in self.columns else np.zeros(len(self), np.uint32)

    def with_runs(self, runs: Sequence[Run]) -> "Tokens":
        """The same tokens with other styles."""
        return replace(self, runs=runs)

    @cached_property
    def page_starts(self) -> np.ndarray:
        """The first row of each page, then the number of rows."""
        return np.array([0, *self.cuts, len(self)])

    @cached_property
    def page_sizes(self) -> np.ndarray:
        """The number of rows of each page."""
        return self.page_starts[1:] - self.page_starts[:-1]

    @cached_property
    def page(self) -> np.ndarray:
        """Numbered from 0."""
        return np.arange(len(self.page_sizes)).repeat(self.page_sizes)

    @cached_property
    def page_offsets(self) -> list[int]:
        """Where each page starts in `text`."""
        return self.start[self.page_starts[:-1]].tolist()

    def page_texts(self) -> list[str]:
        """Each page's part of `text`."""
        ends = self.end[self.page_starts[1:] - 1].tolist()
        return [self.text[start:end] for start, end in zip(self.page_offsets, ends, strict=True)]

    def by_page(self, rows: np.ndarray) -> list[slice]:
        """Each page's share of some rows, which are in the order of their pages."""
        return slices(rows.searchsorted(self.page_starts))

    def count_by_page(self, flags: np.ndarray) -> np.ndarray:
        """How many of each page's rows are flagged."""
        return np.add.reduceat(flags, self.page_starts[:-1], dtype=np.intp)

    @cached_property
    def style(self) -> np.ndarray:
        """Flags of `schema.Style`."""
        return _covering(self.runs, [run[2] for run in self.runs], (self.start + self.end) // 2)

    @cached_property
    def stem(self) -> np.ndarray:
        """A hash of each row's stem."""
        return np.array([hashed(self.language.stem(word.lower())) for word in self.words()], np.uint32)

    @cached_property
    def word_counts(self) -> list[int]:
        """One for each page."""
        return self.count_by_page(self["kind"] >= Kind.NUMBER.value).tolist()

    @property
    def word_count(self) -> int:
        return sum(self.word_counts)

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The first row of each sentence, then the number of rows."""
        return np.searchsorted(self.sentence, np.arange(self.sentence[-1] + 2))

    @cached_property
    def same_word(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each row, the number of its word, where each page has its own; and each word's first and last rows."""
        bits, words = np.uint64(len(self).bit_length()), self.page << 32 | self["key"].astype(np.uint32)
        ranked = np.sort(words.view(np.uint64) << bits | np.arange(len(self), dtype=np.uint64))
        keys = ranked >> bits
        rows = (ranked ^ keys << bits).view(np.int64)
        new = np.append(opens_run(keys), True)
        numbers = np.empty(len(self), np.intp)
        numbers[rows] = np.cumsum(new[:-1]) - 1
        return numbers, rows[new[:-1]], rows[new[1:]]

    def words(self) -> list[str]:
        """Each row's text."""
        return [self.text[start:end] for start, end in zip(self.start.tolist(), self.end.tolist(), strict=True)]

    def keys(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """`folding.key_of` for each stretch of rows, both ends included."""
        sums, inverse = self._polynomial
        return (sums[last + 1] - sums[first]) * inverse[first]

    @cached_property
    def _polynomial(self) -> tuple[np.ndarray, np.ndarray]:
        before = np.cumsum(self["pieces"], dtype=np.intp) - self["pieces"]
        powers = np.empty((2, before[-1] + 1), np.uint64)
        powers[0], powers[1], powers[:, 0] = BASE, _INVERSE_BASE, 1
        powers = np.cumprod(powers, axis=1)
        sums = np.zeros(len(self) + 1, np.uint64)
        np.cumsum(self["key"] * powers[0][before], out=sums[1:])
        return sums, powers[1][before]


def tabulate(
    pages: Sequence[Tokenised],
    strings: Mapping[int, str],
    matching: Matching = "lemma",
    language: LanguageData = DEFAULT_LANGUAGE,
) -> Tokens:
    """The pages end to end. `strings` has the text of each ORTH."""
    offsets = offsets_of([page.text for page in pages])
    (orth, offset, length, *tagged), margins = _joined(pages, offsets)
    runs, kinds = shifted([page.runs for page in pages], offsets), [_block_kinds(page.blocks) for page in pages]
    described, rows = word_table(matching, language).find(orth, strings)
    start = offset.astype(np.int32)
    end = start + length.astype(np.int32)
    formulas = [run for run in runs if run[2] & _FORMULA]
    formula = _covering(formulas, [1] * len(formulas), start) > 0
    formula[margins] = False
    rows[formula], rows[margins] = FORMULA_ROW, BREAK_ROW
    link, kept = _links(described[:, COLUMN["kind"]][rows].astype(np.uint8), start, end, formula)
    start, end, table = start[kept], end[kept], described.take(rows[kept], axis=0).T
    columns = dict(zip(COLUMN, np.ascontiguousarray(table[: COLUMN["key"]], np.uint32), strict=False))
    # Beside an ordinary word in capitals, as in NET FORCE but not US GDP, capitals do not make an acronym.
    ordinary = (table[COLUMN["key"]] != table[COLUMN["quiet"]]) | (end - start > LONGEST_ACRONYM)
    shouted = _beside(ordinary & (columns["shape"] == Shape.UPPER.value))
    columns["key"] = np.where(shouted, table[COLUMN["quiet"]], table[COLUMN["key"]])
    columns["link"] = link[kept]
    for name, column in zip(("tag", "dep"), tagged, strict=False):
        if column.any():
            columns[name] = column[kept].astype(np.uint32)
    columns["block"] = _covering(shifted([page.blocks for page in pages], offsets), [*chain(*kinds)], start)
    text, cuts = PAGE_GAP.join([page.text for page in pages]), tuple(kept.searchsorted(margins[2::2]).tolist())
    return Tokens(text, start, end, columns, _sentences(columns, start, end), runs, language, cuts)


def offsets_of(texts: Sequence[str]) -> list[int]:
    """Where each page's text starts, once they are joined."""
    return [*accumulate((len(text) + len(PAGE_GAP) for text in texts[:-1]), initial=0)]


def shifted(by_page: Sequence[Sequence[Any]], offsets: Sequence[int]) -> list[Any]:
    """Each page's blocks, runs or links, at their places in the joined text. Those after the first are plain tuples."""
    later = zip(by_page[1:], offsets[1:], strict=True)
    return [*by_page[0], *[(each[0] + at, each[1] + at, *each[2:]) for stretches, at in later for each in stretches]]


def _joined(pages: Sequence[Tokenised], offsets: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """The attributes, transposed, with an empty token before and after each page; and where those are."""
    sizes = np.array([len(page.attributes) + 2 for page in pages])
    margins = np.column_stack([sizes.cumsum() - sizes, sizes.cumsum() - 1])
    attributes = np.zeros((sizes.sum(), pages[0].attributes.shape[1]), np.uint64)
    for page, (first, last) in zip(pages, margins.tolist(), strict=True):
        attributes[first + 1 : last] = page.attributes
    attributes[margins[:, 1], 1] = [len(page.text) for page in pages]
    attributes[:, 1] += np.array(offsets, np.uint64).repeat(sizes)
    return attributes.T, margins.ravel()


def _block_kinds(blocks: Sequence[Block]) -> list[int]:
    kinds = [BLOCK_KINDS[block[2]] for block in blocks]
    return [TITLE, *kinds[1:]] if kinds[:1] == [HEADING] else kinds


def _covering(stretches: Sequence[tuple], values: list[int], offsets: np.ndarray) -> np.ndarray:
    """The value of the stretch that covers each offset, or zero."""
    if not any(values):
        return np.zeros(len(offsets), np.uint8)
    bounds = np.array([*chain.from_iterable(map(itemgetter(0, 1), stretches))])
    levels = np.zeros(len(bounds) + 1, np.uint8)
    levels[1::2] = values
    # The offsets are sorted and many, so it is the bounds that are looked up.
    edges = np.concatenate([[0], np.searchsorted(offsets, bounds), [len(offsets)]])
    return np.repeat(levels, edges[1:] - edges[:-1])


def _beside(flags: np.ndarray) -> np.ndarray:
    result = np.zeros_like(flags)
    result[1:] = flags[:-1]
    result[:-1] |= flags[1:]
    return result


def _links(kind: np.ndarray, start: np.ndarray, end: np.ndarray, formula: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How each token is joined to the word before it, and which tokens get a row."""
    touching = start[1:] == end[:-1]
    word = (kind >= Kind.NUMBER.value) | formula
    attached = np.zeros(len(kind), bool)
    attached[1:] = touching & word[:-1]
    hyphen = attached & (kind == Kind.HYPHEN.value)
    hyphen[:-1] &= touching & (word[1:] | (kind[1:] == Kind.SPACE.value))
    possessive = attached & (kind == Kind.POSSESSIVE.value)
    link = np.zeros(len(kind), np.uint8)
    link[1:] = hyphen[:-1] * HYPHENATED + possessive[:-1] * POSSESSED
    dropped = hyphen | possessive | (kind == Kind.SPACE.value)
    dropped[1:] |= formula[1:] & formula[:-1]
    return link, np.flatnonzero(~dropped)


def _sentences(columns: Mapping[str, np.ndarray], start: np.ndarray, end: np.ndarray) -> np.ndarray:
    kind = columns["kind"]
    stops = np.flatnonzero(kind == Kind.STOP.value)
    before, after = kind[stops - 1], kind[stops + 1]
    initial = (before == Kind.LETTER.value) & (after > Kind.FUNCTION.value)
    stops = stops[(before != Kind.ABBREVIATION.value) & ~initial]
    closed = (start[stops + 1] == end[stops]) & (kind[stops + 1] == Kind.PUNCTUATION.value)
    stops = stops + closed  # a quotation mark or bracket after the stop belongs to its sentence
    begins = np.zeros(len(kind), bool)
    begins[stops[start[stops + 1] > end[stops]] + 1] = True
    breaks = kind == Kind.BREAK.value
    begins |= breaks
    begins[1:] |= breaks[:-1]
    begins[1:] |= columns["block"][1:] != columns["block"][:-1]
    return np.cumsum(begins, dtype=np.int32) - 1
