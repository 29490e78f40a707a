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
OPENER_WORDS = 600
HALF, HALVED_PAGES = 0.5, 20  # A book of more pages also gives a random half of them.
RUN_PAGES, RUN_CHAPTERS = 8, (3, 8)  # the lengths of the runs that are cut from a book
RECUT_SHARE = 0.4  # of a re-cut copy's chapters, how many are taken
PLAIN_SHARE = 0.35  # of the samples, how many lose their emphasis


@dataclass
class Sample:
    """Some pages of a book, shuffled, with what their authors say of them."""

    book: str
    family: str
    kind: Kind  # only whole books and topics are scored
    contents: Contents
    position: np.ndarray  # of shape (pages,): where the authors put each
    chapter: np.ndarray  # and the number of its chapter
    requires: set[tuple[int, int]]  # (source, target), by the pages' numbers
    cut_from: str  # as in `Labels`

    def references(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """For each pair, whether its target refers to any page, and whether to this one."""
        referring = np.isin(pairs.target, [target for _, target in self.requires])
        codes = [target * pairs.size + source for source, target in self.requires]
        return referring, np.isin(pairs.target * pairs.size + pairs.source, codes)


def _chapters(pages: OrderedBook) -> list[OrderedBook]:
    return [list(members) for _, members in groupby(pages, key=lambda page: page[1].topic)]


def _is_framing(record: Record) -> bool:
    """A textbook's chapter openers and summaries, which give their place away."""
    opener = record.title.startswith("Introduction") and record.word_count < OPENER_WORDS
    return record.id.endswith(".cnxml") and (opener or record.title == "Chapter summary")


def _selections(pages: OrderedBook, random: np.random.Generator) -> Iterator[tuple[Kind, OrderedBook]]:
    body = [page for page in pages if not _is_framing(page[0])]
    chapters, recut = _chapters(body), pages[0][1].cut_from
    yield "part" if len(chapters) > 1 and recut else "book" if len(body) >= SMALLEST_BOOK else "topic", body
    if len(body) < len(pages):
        yield "part", pages
        yield from (("part", chapter) for chapter in _chapters(pages) if random.random() < HALF)
    if len(pages) > HALVED_PAGES:
        yield "part", [page for page in pages if random.random() < HALF]
    if len(chapters) == 1:
        if len(pages) > SMALLEST_BOOK:
            yield from (
                ("part", pages[start : start + RUN_PAGES]) for start in range(0, len(pages) - RUN_PAGES // 2, RUN_PAGES)
            )
    elif recut:
        yield from (("part", chapter) for chapter in chapters if random.random() < RECUT_SHARE)
    else:
        yield from (("topic", chapter) for chapter in chapters if len(chapter) >= SMALLEST_TOPIC)
        for size in RUN_CHAPTERS:
            starts = range(0, len(chapters) - 2, size) if len(chapters) > size + 1 else ()
            yield from (("part", [page for each in chapters[at : at + size] for page in each]) for at in starts)


def make_samples(
    pages: OrderedBook, classifier: Classifier, sequencer: Sequencer, random: np.random.Generator
) -> Iterator[Sample]:
    """Each has the roles that the sequencer gives its pages when they are all that it sees."""
    for kind, chosen in _selections(pages, random):
        if len(chosen) < FEWEST_PAGES:
            continue
        position = random.permutation(min(len(chosen), MOST_PAGES))
        records, labels = zip(*(chosen[index] for index in position), strict=True)
        if random.random() < PLAIN_SHARE:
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
            labels[0].cut_from,
        )
