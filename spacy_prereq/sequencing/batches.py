"""Consecutive pages taken as one long page, since a NumPy call costs about as much for one page as for a hundred."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..records import MENTION, Record
from .table import ConceptTable

BATCH_WORDS = 50_000


class PageBatch:
    """Offsets run on through the pages' joined text, and concepts through their rows of the table."""

    def __init__(self, table: ConceptTable, first: int, stop: int) -> None:
        self.records: Sequence[Record] = table.records[first:stop]
        self.rows = slice(table.starts[first], table.starts[stop])
        self.page = table.page[self.rows] - first  # for each concept
        self.starts = np.cumsum([0, *(len(record.text.decode()) for record in self.records)])
        self._first_rows = table.starts[first:stop] - table.starts[first]

    def text(self) -> str:
        return "".join([record.text.decode() for record in self.records])

    def mentions(self) -> np.ndarray:
        """An array of MENTION, whose `concept` is a row of the batch."""
        parts = [record.mentions for record in self.records]
        mentions = np.frombuffer(bytearray().join([part.tobytes() for part in parts]), MENTION)
        sizes = list(map(len, parts))
        for column, shift in (("start", self.starts[:-1]), ("end", self.starts[:-1]), ("concept", self._first_rows)):
            mentions[column] += shift.repeat(sizes)
        return mentions

    def titles(self) -> np.ndarray:
        """Where each page's title starts and ends. One that is not in the text, such as a file's name, is empty."""
        found = ((record.text.decode().find(record.title), len(record.title)) for record in self.records)
        return np.array([(at, at + size) if at >= 0 else (0, 0) for at, size in found]) + self.starts[:-1, None]

    def sentences(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each starts, and where it ends."""
        sizes = [len(record.sentences) for record in self.records]
        starts = np.concatenate([record.sentences for record in self.records]) + self.starts[:-1].repeat(sizes)
        return starts, np.minimum(np.append(starts[1:], self.starts[-1]), self.starts[1:].repeat(sizes))

    def lines_at(self, offsets: np.ndarray) -> np.ndarray:
        sizes = np.array([len(record.lines) for record in self.records])
        starts, lines = np.vstack([record.lines for record in self.records]).T
        starts[sizes.cumsum() - sizes] = 0
        return lines[np.searchsorted(starts + self.starts[:-1].repeat(sizes), offsets, side="right") - 1]


def batches_of(table: ConceptTable) -> Iterator[PageBatch]:
    """All the table's pages, about BATCH_WORDS at a time."""
    first = words = 0
    for stop, record in enumerate(table.records, 1):
        words += record.word_count
        if words >= BATCH_WORDS or stop == len(table.records):
            yield PageBatch(table, first, stop)
            first, words = stop, 0


def mention_counts(batches: Sequence[PageBatch], mentions: Sequence[np.ndarray]) -> np.ndarray:
    """Of shape (rows of the table,). `mentions` has an array of `MENTION` for each batch."""
    counts = np.zeros(batches[-1].rows.stop, np.int32)
    for batch, own in zip(batches, mentions, strict=True):
        counts[batch.rows] = np.bincount(own["concept"], minlength=len(batch.page))
    return counts
