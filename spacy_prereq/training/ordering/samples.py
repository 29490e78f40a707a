"""Corpora to order: whole books, chapters, runs of chapters and random halves, each shuffled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import numpy as np

from ...classifiers.protocol import Classifier
from ...components.scoring import OrderedBook
from ...records import Record
from ...sequencing.default.contents import Contents
from ...sequencing.default.pairs import Pairs
from ...sequencing.sequencer import Sequencer

Kind = Literal["book", "topic", "part"]
FEWEST_PAGES, SMALLEST_TOPIC, SMALLEST_BOOK, MOST_PAGES = 3, 4, 14, 400


@dataclass
class Sample:
    book: str
    family: str
    kind: Kind  # only whole books and topics are scored
    contents: Contents
    position: np.ndarray  # the authors' own, from here on
    chapter: np.ndarray
    requires: set[tuple[int, int]]

    @property
    def recut(self) -> bool:
        return "@" in self.book

    def references(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """For each pair, whether its target refers to any page, and whether to this one."""
        referring = np.isin(pairs.target, [target for _, target in self.requires])
        codes = [target * pairs.size + source for source, target in self.requires]
        return referring, np.isin(pairs.target * pairs.size + pairs.source, codes)


def _chapters(pages: OrderedBook) -> list[OrderedBook]:
    return [list(members) for _, members in groupby(pages, key=lambda page: page[1].topic)]


def _is_framing(record: Record) -> bool:
    """A textbook's chapter openers and summaries, which give their place away."""
    opener = record.title.startswith("Introduction") and record.word_count < 600
    return record.id.endswith(".cnxml") and (opener or record.title == "Chapter summary")


def _selections(pages: OrderedBook, random: np.random.Generator) -> Iterator[tuple[Kind, OrderedBook]]:
    body = [page for page in pages if not _is_framing(page[0])]
    chapters, recut = _chapters(body), "@" in pages[0][1].book
    yield "part" if len(chapters) > 1 and recut else "book" if len(body) >= SMALLEST_BOOK else "topic", body
    if len(body) < len(pages):
        yield "part", pages
        yield from (("part", chapter) for chapter in _chapters(pages) if random.random() < 0.5)
    if len(pages) > 20:
        yield "part", [page for page in pages if random.random() < 0.5]
    if len(chapters) == 1:
        if len(pages) > SMALLEST_BOOK:
            yield from (("part", pages[start : start + 8]) for start in range(0, len(pages) - 4, 8))
    elif recut:
        yield from (("part", chapter) for chapter in chapters if random.random() < 0.4)
    else:
        yield from (("topic", chapter) for chapter in chapters if len(chapter) >= SMALLEST_TOPIC)
        for size in (3, 8):
            starts = range(0, len(chapters) - 2, size) if len(chapters) > size + 1 else ()
            yield from (("part", [page for each in chapters[at : at + size] for page in each]) for at in starts)


def make_samples(
    pages: OrderedBook, classifier: Classifier, sequencer: Sequencer, random: np.random.Generator
) -> Iterator[Sample]:
    for kind, chosen in _selections(pages, random):
        if len(chosen) < FEWEST_PAGES:
            continue
        position = random.permutation(min(len(chosen), MOST_PAGES))
        records, labels = zip(*(chosen[index] for index in position), strict=True)
        if random.random() < 0.35:
            records = tuple(replace(record, marks=record.marks[:0]) for record in records)
        contents = Contents.of_pages(sequencer.decide(records, classifier).table)
        index = {record.id: number for number, record in enumerate(records)}
        yield Sample(
            labels[0].book,
            labels[0].family,
            kind,
            contents,
            position,
            np.unique([each.topic for each in labels], return_inverse=True)[1],
            {(index[id], target) for target, each in enumerate(labels) for id in each.requires if id in index},
        )
