"""Each page as sparse vectors of what it is about, and the pairs of pages that are worth comparing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import look_up, numbered, rank_within
from ...classifiers.protocol import TAUGHT
from ...records import HEADED, WORD, Record
from ...teaching.appraisal import TEACHES
from ...text.folding import key_of, pieces
from ..table import ConceptTable

# These were chosen by how well each vector alone ranks the labelled pairs.
MOST_WORDS, SEARCH_WORDS = 160, 32  # a page's weightiest, to compare it by and to find its like by
COUNT_POWER, HEADING_WEIGHT = 0.6, 2.0
COMMON = 4  # the rarity of a word that says nothing
LEAST_CHANCE = 0.02  # that a page is there to teach a concept
MOST_HOLDERS = 24  # the pages that a word leads to: those in which it weighs most
MOST_CANDIDATES = 6  # for each page
CENTRING, FEW_PAGES = 0.75, 4  # The mean of a few pages is what they teach, and no background, so it counts for less.
LEAST_LENGTH = 0.01
PAGES_AT_ONCE, ROWS_AT_ONCE = 1024, 20_000


class Vectors(NamedTuple):
    """Each has a row of length one for each page."""

    words: sparse.csr_array  # by their count on the page and their rarity in the language
    title: sparse.csr_array
    main: sparse.csr_array  # the concepts that it is there to teach
    code: sparse.csr_array  # the names and commands in its listings


def vectors_of(table: ConceptTable) -> Vectors:
    records, size = table.records, len(table.records)
    parts = zip(*(_words(records, start) for start in range(0, size, PAGES_AT_ONCE)), strict=True)
    page, key, weight, in_title = map(np.concatenate, parts)
    column = numbered(key)[1]
    named = numbered(key[in_title])[1]
    main = table.classes[:, TAUGHT] if table.teaching is None else table.teaching[:, TEACHES]
    rows = np.flatnonzero(main >= LEAST_CHANCE)
    return Vectors(
        _unit_rows(page, column, weight, size),
        _unit_rows(page[in_title], named, _specificity(named, size), size),
        _unit_rows(table.page[rows], table.concept[rows], np.sqrt(main[rows], dtype=np.float32), size),
        _code(records),
    )


def _words(records: Sequence[Record], start: int) -> tuple[np.ndarray, ...]:
    """The page, key and weight of the weightiest words of some pages, and whether each is in its page's title."""
    batch = records[start : start + PAGES_AT_ONCE]
    each = [record.words for record in batch]  # They may come from disk.
    words = np.frombuffer(b"".join([array.tobytes() for array in each]), WORD)
    page = np.repeat(np.arange(len(batch), dtype=np.int32), list(map(len, each)))
    weight = words["count"].astype(np.float32) ** COUNT_POWER + np.float32(HEADING_WEIGHT) * (words["flags"] & HEADED)
    weight *= np.sqrt(np.maximum(words["rarity"], COMMON + 1) - COMMON, dtype=np.float32)
    kept = np.flatnonzero(rank_within(page, weight) < MOST_WORDS)
    page, key = page[kept], words["key"][kept]
    titles = [at << 32 | key_of(piece) % 2**32 for at, record in enumerate(batch) for piece in pieces(record.title)]
    in_title = look_up(np.unique(np.array(titles, np.int64)), page.astype(np.int64) << 32 | key) >= 0
    return page + start, key, weight[kept], in_title


def _code(records: Sequence[Record]) -> sparse.csr_array:
    """Of long listings the least keys are kept, which is the same sample on every page."""
    keys = [record.code_keys[:MOST_WORDS].copy() for record in records]
    page = np.repeat(np.arange(len(records), dtype=np.int32), list(map(len, keys)))
    column = numbered(np.concatenate(keys))[1]
    return _unit_rows(page, column, _specificity(column, len(records)), len(records))


def _specificity(column: np.ndarray, size: int) -> np.ndarray:
    """For each entry, the inverse document frequency of its column."""
    return np.log((size + 2) / (np.bincount(column) + 1)).astype(np.float32)[column]


def _unit_rows(page: np.ndarray, column: np.ndarray, weight: np.ndarray, size: int) -> sparse.csr_array:
    """The entries are sorted by page."""
    lengths = np.sqrt(np.bincount(page, weight**2, size)).astype(np.float32)
    starts = np.searchsorted(page, np.arange(size + 1, dtype=page.dtype)).astype(np.int32)
    matrix = sparse.csr_array((weight / lengths[page], column.copy(), starts), (size, column.max(initial=0) + 1))
    matrix.sort_indices()
    return matrix


def candidate_pairs(vectors: Vectors, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each page with the few likest outside its `group`, by an inverted index. Each pair stands once."""
    size, words = len(group), vectors.words
    telling = sparse.csr_array(
        (words.data * _specificity(words.indices, size), words.indices, words.indptr), words.shape
    )
    telling = _top_of_rows(telling, SEARCH_WORDS)
    telling = _unit_rows(_row_numbers(telling), telling.indices, telling.data, size)
    queries = sparse.hstack([telling, vectors.title / 2, vectors.main / 2], format="csr")
    index = _top_of_rows(queries.T.tocsr(), MOST_HOLDERS)
    codes = []
    for start in range(0, size, PAGES_AT_ONCE):
        found = (queries[start : start + PAGES_AT_ONCE] @ index).tocoo()
        kept = group[found.coords[0] + start] != group[found.coords[1]]
        row, other = (each[kept].astype(np.int64) for each in found.coords)
        best = rank_within(row, found.data[kept]) < MOST_CANDIDATES
        row, other = row[best] + start, other[best]
        codes.append(np.minimum(row, other) * size + np.maximum(row, other))
    return np.divmod(np.unique(np.concatenate(codes)), size)


def _top_of_rows(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """With only the greatest entries of each row."""
    parts = []
    for start in range(0, matrix.shape[0], ROWS_AT_ONCE):
        part = matrix[start : start + ROWS_AT_ONCE].copy()
        part.data[rank_within(_row_numbers(part), part.data.astype(np.float32)) >= most] = 0
        part.eliminate_zeros()
        parts.append(part)
    return sparse.vstack(parts, format="csr")


def _row_numbers(matrix: sparse.csr_array) -> np.ndarray:
    return np.arange(matrix.shape[0], dtype=np.int32).repeat(np.diff(matrix.indptr))


def centred_cosines(matrix: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Once most of the mean row is taken from each, since every page on Git speaks of commits."""
    mean = matrix.sum(axis=0) * (CENTRING / (matrix.shape[0] + FEW_PAGES))
    shift = matrix @ mean - mean @ mean / 2
    lengths = np.sqrt(np.maximum(1 - 2 * shift, LEAST_LENGTH))
    return (cosines(matrix, first, second) - shift[first] - shift[second]) / (lengths[first] * lengths[second])


def cosines(matrix: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair of rows."""
    parts = (slice(start, start + ROWS_AT_ONCE) for start in range(0, len(first) + 1, ROWS_AT_ONCE))
    return np.concatenate([matrix[first[part]].multiply(matrix[second[part]]).sum(axis=1) for part in parts])
