"""Each page as sparse vectors of what it is about, and the pairs of pages that are worth comparing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import distinct, numbered, rank_within
from ...classifiers.protocol import TAUGHT
from ...records import HEADED, WORD, Record
from ...teaching.appraisal import TEACHES
from ..table import ConceptTable
from ..titles import in_titles

# These were chosen by how well each vector alone ranks the labelled pairs.
MOST_WORDS, SEARCH_WORDS = 160, 32  # a page's weightiest, to compare it by and to find its like by
COUNT_POWER, HEADING_WEIGHT = 0.6, 2.0
COMMON = 4  # the rarity of a word that says nothing
LEAST_CHANCE = 0.02  # that a page is there to teach a concept
MOST_HOLDERS = 24  # the pages that a word leads to: those in which it weighs most
MOST_CANDIDATES = 6  # for each page
CENTRING, FEW_PAGES = 0.75, 4  # The mean of a few pages is what they teach, and no background, so it counts for less.
LEAST_LENGTH = 0.01
PAGES_AT_ONCE, ROWS_AT_ONCE = 512, 4096


class Vectors(NamedTuple):
    """Each has a row of length one for each page."""

    words: sparse.csr_array  # by their count on the page and their rarity in the language
    title: sparse.csr_array
    main: sparse.csr_array  # the concepts that it is there to teach
    code: sparse.csr_array  # the names and commands in its listings


class _Entries(NamedTuple):
    """Part of a matrix: what a batch of pages holds. Arrays over the whole corpus would take gigabytes to sort."""

    sizes: np.ndarray  # for each page
    keys: np.ndarray
    weights: np.ndarray


def vectors_of(table: ConceptTable) -> Vectors:
    starts = range(0, len(table.records), PAGES_AT_ONCE)
    words, titles = zip(*(_words(table.records[start : start + PAGES_AT_ONCE]) for start in starts), strict=True)
    main = table.classes[:, TAUGHT] if table.teaching is None else table.teaching[:, TEACHES]
    rows = np.flatnonzero(main >= LEAST_CHANCE)
    sizes = np.bincount(table.page[rows], minlength=len(table.records))
    return Vectors(
        _matrix(words),
        _telling(_matrix(titles)),
        _matrix([_Entries(sizes, table.concept[rows], np.sqrt(main[rows], dtype=np.float32))]),
        _telling(_matrix([_code(table.records[start : start + PAGES_AT_ONCE]) for start in starts])),
    )


def _words(records: Sequence[Record]) -> tuple[_Entries, _Entries]:
    """The weightiest words of each page, and those of them that are in its title."""
    each = [record.words for record in records]  # They may come from disk.
    words = np.frombuffer(b"".join([array.tobytes() for array in each]), WORD)
    page = np.repeat(np.arange(len(records)), list(map(len, each)))
    weight = words["count"].astype(np.float32) ** COUNT_POWER + np.float32(HEADING_WEIGHT) * (words["flags"] & HEADED)
    weight *= np.sqrt(np.maximum(words["rarity"], COMMON + 1) - COMMON, dtype=np.float32)
    kept = np.flatnonzero(rank_within(page, weight) < MOST_WORDS)
    page, key = page[kept], words["key"][kept]
    named = in_titles(records, page, key)
    return (
        _Entries(np.bincount(page, minlength=len(records)), key, weight[kept]),
        _Entries(np.bincount(page[named], minlength=len(records)), key[named], np.ones(len(named), np.float32)),
    )


def _code(records: Sequence[Record]) -> _Entries:
    """Of long listings the least keys are kept, which is the same sample on every page."""
    keys = [record.code_keys[:MOST_WORDS] for record in records]
    sizes = np.array(list(map(len, keys)))
    return _Entries(sizes, np.concatenate(keys), np.ones(sizes.sum(), np.float32))


def _matrix(parts: Sequence[_Entries]) -> sparse.csr_array:
    """With a column for each key."""
    own = [numbered(part.keys) for part in parts]
    vocabulary, blocks = distinct(np.concatenate([keys for keys, _ in own])), []
    for (sizes, _, weights), (keys, numbers) in zip(parts, own, strict=True):
        columns = vocabulary.searchsorted(keys).astype(np.int32).take(numbers)
        starts = np.append([0], sizes.cumsum()).astype(np.int32)
        blocks.append(_unit_rows(sparse.csr_array((weights, columns, starts), (len(sizes), len(vocabulary) + 1))))
    return _stacked(blocks)


def _telling(matrix: sparse.csr_array, most: int = MOST_WORDS) -> sparse.csr_array:
    """Weighted by inverse document frequency, and with only the greatest entries of each row."""
    holders = sum(np.bincount(block.indices, minlength=matrix.shape[1]) for block in _blocks(matrix))
    specificity, blocks = np.log((matrix.shape[0] + 2) / (holders + 1)).astype(np.float32), []
    for block in _blocks(matrix):
        block.data = block.data * specificity[block.indices]
        blocks.append(_unit_rows(_top_of_rows(block, most)))
    return _stacked(blocks)


def candidate_pairs(vectors: Vectors, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each page with the few likest outside its `group`, by an inverted index. Each pair stands once."""
    queries = sparse.hstack([_telling(vectors.words, SEARCH_WORDS), vectors.title / 2, vectors.main / 2], format="csr")
    index = _stacked([_top_of_rows(block, MOST_HOLDERS) for block in _blocks(queries.T.tocsr())])
    codes, size = [], len(group)
    for start in range(0, size, PAGES_AT_ONCE):
        found = queries[start : start + PAGES_AT_ONCE] @ index
        row = _row_numbers(found)
        kept = np.flatnonzero(group[start:].take(row) != group.take(found.indices))
        # Where enough of a row's entries are above their mean, the rest need no ranking.
        rows, values = row[kept], found.data[kept]
        sizes = np.bincount(rows)
        is_high = values > (np.bincount(rows, values) / np.maximum(sizes, 1)).repeat(sizes)
        kept = kept[is_high | (np.bincount(rows[is_high], minlength=len(sizes)) < MOST_CANDIDATES).repeat(sizes)]
        best = kept[rank_within(row[kept], found.data[kept]) < MOST_CANDIDATES]
        row, other = row[best].astype(np.int64) + start, found.indices[best]
        codes.append(np.minimum(row, other) * size + np.maximum(row, other))
    return np.divmod(distinct(np.concatenate(codes)), size)


def _blocks(matrix: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """Copies of its rows, some at a time."""
    return (matrix[start : start + ROWS_AT_ONCE] for start in range(0, matrix.shape[0], ROWS_AT_ONCE))


def _stacked(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    return blocks[0] if len(blocks) == 1 else sparse.vstack(blocks, format="csr")


def _top_of_rows(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Drops all but the greatest entries of each row, in place."""
    sizes = np.diff(matrix.indptr)
    crowded = np.flatnonzero((sizes > most).repeat(sizes))
    matrix.data[crowded[rank_within(_row_numbers(matrix)[crowded], matrix.data[crowded]) >= most]] = 0
    matrix.eliminate_zeros()
    return matrix


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scales each row to a length of one, in place."""
    row = _row_numbers(matrix)
    matrix.data = matrix.data / np.sqrt(np.bincount(row, matrix.data**2)).astype(np.float32)[row]
    matrix.sort_indices()
    return matrix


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
