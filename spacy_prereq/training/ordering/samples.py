"""Corpora to order: whole books, chapters, runs of chapters and random halves, each shuffled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import numpy as np

from ...classifiers.protocol import Classifier
from ...records import Record
from ...schema import Labels
from ...sequencing.default.contents import Contents
from ...sequencing.default.pairs import Pairs, pair_pages
from ...sequencing.default.profiles import Profiles
from ...sequencing.table import build_table

Pages = Sequence[tuple[Record, Labels]]
Kind = Literal["book", "topic", "part"]
SMALLEST_TOPIC, SMALLEST_BOOK, MOST_PAGES = 4, 14, 400


@dataclass
class Sample:
    book: str
    family: str
    kind: Kind  # only whole books and topics are scored
    contents: Contents
    pairs: Pairs
    position: np.ndarray  # the authors' own, from here on
    chapter: np.ndarray
    requires: set[tuple[int, int]]

    @property
    def recut(self) -> bool:
        return "@" in self.book


def _chapters(pages: Pages) -> list[Pages]:
    return [list(members) for _, members in groupby(pages, key=lambda page: page[1].topic)]


def _is_framing(record: Record) -> bool:
    """A textbook's chapter openers and summaries, which give their place away."""
    opener = record.title.startswith("Introduction") and record.word_count < 600
    return record.id.endswith(".cnxml") and (opener or record.title == "Chapter summary")


def _selections(pages: Pages, random: np.random.Generator) -> Iterator[tuple[Kind, Pages]]:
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


def make_samples(pages: Pages, classifier: Classifier, random: np.random.Generator) -> Iterator[Sample]:
    for kind, chosen in _selections(pages, random):
        if len(chosen) < 3:
            continue
        position = random.permutation(min(len(chosen), MOST_PAGES))
        records, labels = zip(*(chosen[index] for index in position), strict=True)
        if random.random() < 0.35:
            records = tuple(replace(record, marks=record.marks[:0]) for record in records)
        contents = Contents.of_pages(build_table(records, classifier))
        index = {record.id: number for number, record in enumerate(records)}
        yield Sample(
            labels[0].book,
            labels[0].family,
            kind,
            contents,
            pair_pages(Profiles(contents)),
            position,
            np.unique([each.topic for each in labels], return_inverse=True)[1],
            {(index[id], target) for target, each in enumerate(labels) for id in each.requires if id in index},
        )
