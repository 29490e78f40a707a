"""Corpora to order: whole books, chapters, runs of chapters, random halves and piles of books, each shuffled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from ...classifiers.protocol import Classifier
from ...components.scoring import OrderedBook
from ...records import Record
from ...schema import Chain
from ...sequencing.default.contents import Contents
from ...sequencing.default.pairs import Pairs
from ...sequencing.default.places import Places
from ...sequencing.papers import SCORINGS, rank
from ...sequencing.roles import assign_roles
from ...sequencing.sequencer import Sequencer

Origin = Literal["textbook", "manual", "tutorial", "labelled"]
# Books, topics and the two kinds with a declared order are scored. The last two teach only the network `needs`.
Kind = Literal["book", "topic", "part", "declared", "pile"]
FEWEST_PAGES, SMALLEST_TOPIC, SMALLEST_BOOK, MOST_PAGES = 3, 4, 14, 400
RIVAL = "cbbm-entering"  # the first paper's best ordering on short practical pages
OPENER_WORDS = 600
HALF, HALVED_PAGES = 0.5, 20  # A book of more pages also gives a random half of them.
RUN_PAGES, RUN_CHAPTERS = 12, 3  # the lengths of the runs that are cut from a book
RECUT_SHARE = 0.4  # of a re-cut copy's chapters, how many are taken
PLAIN_SHARE = 0.35  # of the samples, how many lose their emphasis


class Book(NamedTuple):
    """Pages in their authors' order. `requires` is the model-labelled `read_first` where the origin is "labelled"."""

    origin: Origin
    pages: OrderedBook
    sequencer: Sequencer  # which made the records
    pile: str = ""  # books on one subject
    same_as: Mapping[str, Sequence[tuple[str, str]]] = {}  # by page: a book of that pile, and a page of it


@dataclass
class Sample:
    """Some pages of a book, shuffled, with what their authors say of them."""

    book: str
    family: str
    origin: Origin
    kind: Kind
    whole: bool  # it has all of the book's pages
    contents: Contents
    position: np.ndarray  # of shape (pages,): where the authors put each
    chapter: np.ndarray  # and the number of its chapter
    requires: set[tuple[int, int]]  # (source, target), by the pages' numbers
    cut_from: str  # as in `Labels`
    places: Places | None = None  # the orders that the model is told
    rival: np.ndarray | None = None  # for a book or a topic, the place that RIVAL gives each page

    def references(self, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """For each pair, whether it is known what its target needs, and whether that is its source.

        An author who links to no page says nothing of what this one needs. A label that names none does.
        """
        known = np.isin(pairs.target, [target for _, target in self.requires]) | (self.origin == "labelled")
        codes = [target * pairs.size + source for source, target in self.requires]
        return known, np.isin(pairs.target * pairs.size + pairs.source, codes)


def _chapters(pages: OrderedBook) -> list[OrderedBook]:
    return [list(members) for _, members in groupby(pages, key=lambda page: page[1].topic)]


def _is_framing(record: Record) -> bool:
    """A textbook's chapter openers and summaries, which give their place away."""
    opener = record.title.startswith("Introduction") and record.word_count < OPENER_WORDS
    return record.id.endswith(".cnxml") and (opener or record.title == "Chapter summary")


def _selections(pages: OrderedBook, random: np.random.Generator) -> Iterator[tuple[Kind, OrderedBook]]:
    """The whole book comes first."""
    body = [page for page in pages if not _is_framing(page[0])]
    chapters, recut = _chapters(body), pages[0][1].cut_from
    yield "part" if len(chapters) > 1 and recut else "book" if len(body) >= SMALLEST_BOOK else "topic", body
    if len(pages) > HALVED_PAGES:
        yield "part", [page for page in pages if random.random() < HALF]
    if len(chapters) == 1:
        starts = range(0, len(pages) - RUN_PAGES // 2, RUN_PAGES) if len(pages) > SMALLEST_BOOK else ()
        yield from (("part", pages[start : start + RUN_PAGES]) for start in starts)
    elif recut:
        yield from (("part", chapter) for chapter in chapters if random.random() < RECUT_SHARE)
    else:
        yield from (("topic", chapter) for chapter in chapters if len(chapter) >= SMALLEST_TOPIC)
        framed = _chapters(pages)
        for at in range(0, len(framed) - 2, RUN_CHAPTERS) if len(framed) > RUN_CHAPTERS + 1 else ():
            yield "part", [page for chapter in framed[at : at + RUN_CHAPTERS] for page in chapter]


def make_samples(book: Book, classifier: Classifier, random: np.random.Generator) -> Iterator[Sample]:
    """Each has the roles that the sequencer gives its pages when they are all that it sees.

    The pages lose their links, which are the labels, except in some samples of a model-labelled course.
    """
    if book.origin != "labelled":
        for number, (kind, pages) in enumerate(_selections(book.pages, random)):
            if len(pages) >= FEWEST_PAGES:
                yield _sample(book._replace(pages=pages), kind, classifier, random, whole=number == 0)
        return
    yield _sample(book, "book", classifier, random, whole=True)
    yield _sample(book, "part", classifier, random, linked=True)
    yield _sample(book, "declared", classifier, random, whole=True, linked=True)
    yield _sample(book, "declared", classifier, random)


def pile_sample(books: Sequence[Book], classifier: Classifier, random: np.random.Generator) -> Sample:
    """Labelled courses on one subject, together. A page that teaches the same as one to read first does as well."""
    pages = []
    for book in books:
        for record, labels in book.pages:
            same = (each for id in labels.requires for each in book.same_as.get(id, ()))
            required = [f"{name}/{id}" for name, id in (*((labels.book, id) for id in labels.requires), *same)]
            pages.append((replace(record, id=f"{labels.book}/{record.id}"), labels._replace(requires=tuple(required))))
    return _sample(books[0]._replace(pages=pages), "pile", classifier, random, linked=True)


def _sample(
    book: Book,
    kind: Kind,
    classifier: Classifier,
    random: np.random.Generator,
    whole: bool = False,
    linked: bool = False,
) -> Sample:
    pages = book.pages[:MOST_PAGES]
    position = random.permutation(len(pages))
    records, labels = zip(*(pages[index] for index in position), strict=True)
    marks = slice(0 if random.random() < PLAIN_SHARE and not linked else None)
    records = tuple(replace(each, marks=each.marks[marks], links=each.links if linked else ()) for each in records)
    sources = groupby(pages, key=lambda page: page[1].book) if kind in ("declared", "pile") else ()
    chains = [Chain(tuple(record.id for record, _ in members), "the labels") for _, members in sources]
    table, opinions = book.sequencer.weigh(records, classifier, chains)
    index = {record.id: number for number, record in enumerate(records)}
    rival = None
    if kind in ("book", "topic"):
        rival = np.argsort([index[id] for id in rank(assign_roles(table, opinions).documents, SCORINGS[RIVAL])])
    return Sample(
        book.pile if kind == "pile" else labels[0].book,
        pages[0][1].family,
        book.origin,
        kind,
        whole,
        Contents.of_pages(table),
        position,
        np.unique([each.topic for each in labels], return_inverse=True)[1],
        {(index[id], target) for target, each in enumerate(labels) for id in each.requires if id in index},
        labels[0].cut_from,
        Places.of(list(index), chains),
        rival,
    )
