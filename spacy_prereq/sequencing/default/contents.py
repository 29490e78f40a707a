"""The words, concepts, titles and links of the pages to put in order."""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import look_up, numbered, ranges
from ...classifiers.protocol import EARLIER, OTHER, TAUGHT
from ...lang import get_language
from ...records import WORD, Record
from ...teaching.appraisal import EXPLAINS, NEEDS, TEACHES, USES
from ...text.folding import key_of
from ..table import ConceptTable
from ..titles import in_titles
from .references import references_of

IN_TITLE = 2  # beside `records.HEADED`
TITLE_CUES = ("opening", "basic", "set-up", "advanced", "applied", "closing", "back matter")
FRAMING_CUES = ("opening", "set-up", "closing", "back matter")
CUE_PRIOR = 0.1  # so that a cue that is a small part of one title stays small
FEW_TERMS = 0.5
CHANCES = {"teaches": TEACHES, "explains": EXPLAINS, "needs": NEEDS, "uses": USES}
LEAST_TERM = 0.15  # the teaching model's chance, for a concept that the classifier has given up
MAIN_SHARE, NEEDED_SHARE = 0.5, 0.3  # of what a classifier alone takes for taught, and for assumed


class Concepts(NamedTuple):
    """Some rows of a `ConceptTable`, sorted by page. Its probabilities are read when wanted, to save memory."""

    page: np.ndarray
    number: np.ndarray
    mentions: np.ndarray
    is_title: np.ndarray
    rows: np.ndarray  # of the two below
    classes: np.ndarray
    chances: dict[str, np.ndarray]  # by each of CHANCES

    def in_class(self, number: int) -> np.ndarray:
        """The classifier's probability."""
        return self.classes[:, number][self.rows]

    def chance(self, name: str) -> np.ndarray:
        """The teaching model's."""
        return self.chances[name][self.rows].astype(np.float32)

    def only(self, pages: np.ndarray) -> "Concepts":
        """Those of these pages. Pages and concepts are numbered anew."""
        own, page = _rows_of(self.page, pages)
        columns = (numbered(self.number[own])[1], self.mentions[own], self.is_title[own], self.rows[own])
        return Concepts(page, *columns, self.classes, self.chances)


@dataclass(frozen=True)
class Contents:
    """All that the default ordering reads of a corpus."""

    lengths: np.ndarray  # of shape (pages,), in words
    words: np.ndarray  # of `records.WORD`, sorted by page
    word_page: np.ndarray  # for each of `words`
    concepts: Concepts
    kinds: np.ndarray  # of shape (pages, KINDS): probabilities
    cues: np.ndarray  # of shape (pages, TITLE_CUES): the share of the title that each makes up
    references: np.ndarray  # of `references.REFERENCE`, sorted by page

    @classmethod
    def of_pages(cls, table: ConceptTable) -> "Contents":
        records = table.records
        words = np.frombuffer(bytearray().join([record.words.data for record in records]), WORD)
        page = np.repeat(np.arange(len(records), dtype=np.int32), [len(record.words) for record in records])
        words["flags"][in_titles(records, page, words["key"])] |= IN_TITLE
        return cls(
            np.array([record.word_count for record in records], np.float32) + 1,
            words,
            page,
            _concepts(table),
            np.array([record.kinds for record in records], np.float32),
            title_cues([record.title for record in records]),
            references_of(records),
        )

    def only(self, pages: np.ndarray) -> "Contents":
        """The pages that have these numbers, which rise. They are numbered anew."""
        if len(pages) == len(self.lengths):
            return self
        rows, page = _rows_of(self.references["page"], pages)
        references = self.references.take(rows)
        references["page"], references["linked"] = page, look_up(pages, references["linked"])
        rows, page = _rows_of(self.word_page, pages)
        return Contents(
            self.lengths[pages],
            self.words.take(rows),
            page,
            self.concepts.only(pages),
            self.kinds[pages],
            self.cues[pages],
            references.compress(references["linked"] >= 0),
        )

    def sole_cues(self) -> np.ndarray:
        """`cues`, less where other titles have them too: one "Introduction" opens a course, and ten its chapters."""
        return self.cues**2 / np.sqrt((self.cues**2).sum(axis=0) + CUE_PRIOR)

    def holds(self) -> np.ndarray:
        """Of shape (pages,): how firmly a topic may hold each page, from 0 to 1.

        Every page has a nearest one. Were a page that shares next to no terms tied to those, it would join their
        topics. And a page that opens or closes the whole course belongs to none.
        """
        framing = self.sole_cues()[:, [TITLE_CUES.index(name) for name in FRAMING_CUES]].max(axis=1)
        return -np.expm1(-self.shared_terms() / FEW_TERMS) * (1 - framing**2)

    def shared_terms(self) -> np.ndarray:
        """Of shape (pages,): the expected number of a page's terms that another page has too."""
        number, term = self.concepts.number, sum(map(self.concepts.chance, CHANCES), np.zeros(1, np.float32))
        elsewhere = np.bincount(number, term)[number] - term
        return np.bincount(self.concepts.page, term * elsewhere.clip(max=1), len(self.lengths))


def _rows_of(page: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose `page`, by which they are sorted, is wanted; and for each, that page's index among the wanted."""
    low, high = (page.searchsorted(wanted.astype(page.dtype), side) for side in ("left", "right"))
    return ranges(low, high - low), np.arange(len(wanted), dtype=np.int32).repeat(high - low)


def _concepts(table: ConceptTable) -> Concepts:
    titles = np.array(list(map(_title_key, table.records)), np.uint64)
    is_title = table.concept == look_up(table.keys, titles).astype(np.int32).repeat(np.diff(table.starts))
    chances, is_a_title = _chances(table), np.zeros(len(table.keys), bool)
    is_a_title[table.concept[is_title]] = True
    live = (table.classes[:, OTHER] < 1) | is_a_title.take(table.concept)
    given_up = np.flatnonzero(~live)
    live[given_up] = sum(each[given_up] for each in chances.values()) >= LEAST_TERM
    rows = np.flatnonzero(live)
    columns = (table.page[rows], table.concept[rows], table.counts[rows].astype(np.float32), is_title[rows])
    return Concepts(*columns, rows.astype(np.int32), table.classes, chances)


def _chances(table: ConceptTable) -> dict[str, np.ndarray]:
    if table.teaching is not None:
        return {name: table.teaching[:, column] for name, column in CHANCES.items()}
    taught, assumed = table.classes[:, TAUGHT], table.classes[:, EARLIER]
    shares = (taught * MAIN_SHARE, taught * (1 - MAIN_SHARE), assumed * NEEDED_SHARE, assumed * (1 - NEEDED_SHARE))
    return {name: share.astype(np.float16) for name, share in zip(CHANCES, shares, strict=True)}


def _title_key(record: Record) -> int:
    _, article = get_language().linking_words
    return key_of(record.title.lstrip("0123456789. ").removeprefix(f"{article.title()} "))


def title_cues(titles: list[str]) -> np.ndarray:
    """ "Introduction" says more of a page's place than "Introduction to Hidden Markov Models" does."""
    shares = np.zeros((len(titles), len(TITLE_CUES)), np.float32)
    for page, title in enumerate(titles):
        words = " ".join(re.findall(r"[^\W\d_]+", title.lower()))
        for match in _cue_pattern().finditer(words):
            shares[page, (match.lastindex or 1) - 1] += len(match[0]) / len(words)
    return np.sqrt(shares)


@cache
def _cue_pattern() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(f'({get_language().title_places[name]})' for name in TITLE_CUES)})\b")
