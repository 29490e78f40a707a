"""A document as arrays with one row a token."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import get_args

import numpy as np

from ..lang import LanguageData
from ..schema import Block, BlockKind, Run, Style
from .folding import BASE, DEFAULT_LANGUAGE, LONGEST_ACRONYM, MODULUS, Matching
from .words import BREAK_ROW, COLUMN, FORMULA_ROW, Kind, Shape, hashed, word_table

BLOCK_KINDS = {kind: code for code, kind in enumerate(get_args(BlockKind))}
HEADING, TITLE = BLOCK_KINDS["heading"], len(BLOCK_KINDS)  # in the `block` column
HYPHENATED, POSSESSED = 1, 2  # in the `link` column: how a word is joined to the one before it
_FORMULA = int(Style.FORMULA)
_INVERSE_BASE = pow(BASE, -1, MODULUS)


@dataclass(frozen=True, eq=False)
class Tokens:
    """White space, joining hyphens and possessives have no row. A break has one, and stands first and last.

    Every array has shape (n_rows,).
    """

    text: str
    start: np.ndarray  # character offsets
    end: np.ndarray
    columns: Mapping[str, np.ndarray]  # words.COLUMNS, `link`, `block`, and `tag` and `dep` if the pipeline gave them
    sentence: np.ndarray  # numbered from 0
    runs: Sequence[Run] = field(default=())
    language: LanguageData = DEFAULT_LANGUAGE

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
    def style(self) -> np.ndarray:
        """Flags of `schema.Style`."""
        return _covering(self.runs, [run[2] for run in self.runs], (self.start + self.end) // 2)

    @cached_property
    def stem(self) -> np.ndarray:
        """A hash of each row's stem."""
        return np.array([hashed(self.language.stem(word.lower())) for word in self.words()], np.uint32)

    @cached_property
    def word_count(self) -> int:
        return int(np.count_nonzero(self["kind"] >= Kind.NUMBER.value))

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """The first row of each sentence, then the number of rows."""
        return np.searchsorted(self.sentence, np.arange(self.sentence[-1] + 2))

    @cached_property
    def same_word(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each row, the number of its word on this page; and each word's first and last rows."""
        ranked = np.sort(self["key"] << np.uint64(32) | np.arange(len(self), dtype=np.uint64))
        keys, rows = ranked >> np.uint64(32), ranked.astype(np.uint32).astype(np.intp)
        new = np.ones(len(self) + 1, bool)
        new[1:-1] = keys[1:] != keys[:-1]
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
    text: str,
    attributes: np.ndarray,
    strings: Mapping[int, str],
    blocks: Sequence[Block],
    runs: Sequence[Run],
    matching: Matching = "lemma",
    language: LanguageData = DEFAULT_LANGUAGE,
) -> Tokens:
    """`attributes` has shape (n_tokens, 5): spaCy's ORTH, IDX, LENGTH, TAG and DEP. `strings` is the StringStore."""
    orth, offset, length, tag, dep = attributes.T
    described, rows = word_table(matching, language).find(orth, strings)
    start = offset.astype(np.int32)
    end = start + length.astype(np.int32)
    formulas = [run for run in runs if run[2] & _FORMULA]
    formula = _covering(formulas, [1] * len(formulas), start) > 0
    rows[formula] = FORMULA_ROW
    link, kept = _links(described[:, COLUMN["kind"]][rows].astype(np.uint8), start, end, formula)

    def padded(column: np.ndarray, before: int = 0, after: int = 0) -> np.ndarray:
        result = np.empty(len(kept) + 2, column.dtype)
        result[0], result[1:-1], result[-1] = before, column[kept], after
        return result

    table = described.take(padded(rows, BREAK_ROW, BREAK_ROW), axis=0).T
    columns = dict(zip(COLUMN, np.ascontiguousarray(table[: COLUMN["key"]], np.uint32), strict=False))
    # Beside an ordinary word in capitals, as in NET FORCE but not US GDP, capitals do not make an acronym.
    ordinary = (table[COLUMN["key"]] != table[COLUMN["quiet"]]) | (padded(end - start) > LONGEST_ACRONYM)
    shouted = _beside(ordinary & (columns["shape"] == Shape.UPPER.value))
    columns["key"] = np.where(shouted, table[COLUMN["quiet"]], table[COLUMN["key"]])
    columns["link"] = padded(link)
    for name, column in (("tag", tag), ("dep", dep)):
        if column.any():
            columns[name] = padded(column.astype(np.uint32))
    start, end = padded(start, 0, len(text)), padded(end, 0, len(text))
    kinds = [BLOCK_KINDS[block[2]] for block in blocks]
    if kinds and kinds[0] == HEADING:
        kinds[0] = TITLE
    columns["block"] = _covering(blocks, kinds, start)
    return Tokens(text, start, end, columns, _sentences(columns, start, end), runs, language)


def _covering(stretches: Sequence[tuple], values: list[int], offsets: np.ndarray) -> np.ndarray:
    """The value of the stretch that covers each offset, or zero."""
    if not any(values):
        return np.zeros(len(offsets), np.uint8)
    bounds = np.array([bound for stretch in stretches for bound in stretch[:2]])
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
