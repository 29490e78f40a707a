"""The words, concepts, titles and links of the pages to put in order."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...arrays import look_up
from ...classifiers.protocol import CLASSES, EARLIER, OTHER, TAUGHT
from ...lang import get_language
from ...records import WORD, Record
from ...teaching.appraisal import EXPLAINS, NEEDS, TEACHES, USES
from ...text.folding import key_of, pieces
from ..table import ConceptTable
from .references import references_of

IN_TITLE = 2  # beside `records.HEADED`
TITLE_CUES = ("opening", "basic", "set-up", "advanced", "applied", "closing", "back matter")
FRAMING_CUES = ("opening", "set-up", "closing", "back matter")
CUE_PRIOR = 0.1  # so that a cue that is a small part of one title stays small
FEW_TERMS = 0.5
CHANCES = {"teaches": TEACHES, "explains": EXPLAINS, "needs": NEEDS, "uses": USES}
CONCEPT = np.dtype(
    [
        *(("page", "i4"), ("number", "i4"), ("count", "f4"), ("classes", "f4", CLASSES), ("is_title", "?")),
        *((name, "f2") for name in CHANCES),
    ]
)
LEAST_TERM = 0.15  # the teaching model's chance, for a concept that the classifier has given up
MAIN_SHARE, NEEDED_SHARE = 0.5, 0.3  # of what a classifier alone takes for taught, and for assumed


@dataclass(frozen=True)
class Contents:
    """All that the default ordering reads of a corpus."""

    lengths: np.ndarray  # of shape (pages,), in words
    words: np.ndarray  # of `records.WORD`, sorted by page
    word_page: np.ndarray  # for each of `words`
    concepts: np.ndarray  # of CONCEPT, sorted by page
    kinds: np.ndarray  # of shape (pages, KINDS): probabilities
    cues: np.ndarray  # of shape (pages, TITLE_CUES): the share of the title that each makes up
    references: np.ndarray  # of `references.REFERENCE`

    @classmethod
    def of_pages(cls, table: ConceptTable) -> "Contents":
        records = table.records
        words = np.frombuffer(bytearray().join([record.words.data for record in records]), WORD)
        page = np.repeat(np.arange(len(records), dtype=np.int32), [len(record.words) for record in records])
        titles = [sorted({key_of(piece) % 2**32 for piece in pieces(record.title)}) for record in records]
        title_words = np.array([index << 32 | key for index, keys in enumerate(titles) for key in keys], np.int64)
        in_title = look_up(title_words, page.astype(np.int64) << 32 | words["key"]) >= 0
        words["flags"][in_title] |= IN_TITLE
        return cls(
            np.array([record.word_count for record in records], np.float32) + 1,
            words,
            page,
            _concepts(table),
            np.array([record.kinds for record in records], np.float32),
            title_cues([record.title for record in records]),
            references_of(records),
        )

    def only(self, kept: np.ndarray) -> "Contents":
        """The pages that `kept`, of shape (pages,), flags, numbered anew."""
        if kept.all():
            return self
        number, words = (kept.cumsum() - 1).astype(np.int32), kept[self.word_page]
        concepts = self.concepts.compress(kept[self.concepts["page"]])
        references = self.references.compress(kept[self.references["page"]] & kept[self.references["linked"]])
        for column in (concepts["page"], references["page"], references["linked"]):
            column[:] = number[column]
        page = number[self.word_page[words]]
        return Contents(
            self.lengths[kept],
            self.words.compress(words),
            page,
            concepts,
            self.kinds[kept],
            self.cues[kept],
            references,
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
        number, term = self.concepts["number"], sum(self.concepts[name].astype(np.float32) for name in CHANCES)
        elsewhere = np.bincount(number, term)[number] - term
        return np.bincount(self.concepts["page"], term * elsewhere.clip(max=1), len(self.lengths))


def _concepts(table: ConceptTable) -> np.ndarray:
    is_title = table.keys[table.concept] == np.array(list(map(_title_key, table.records)), np.uint64)[table.page]
    chances = _chances(table)
    live = (table.classes[:, OTHER] < 1) | (sum(chances.values()) >= LEAST_TERM)
    kept = np.flatnonzero(live | np.isin(table.concept, table.concept[is_title]))
    concepts = np.empty(len(kept), CONCEPT)
    columns = (table.page, table.concept, table.counts, table.classes, is_title, *chances.values())
    for name, column in zip(CONCEPT.names or (), columns, strict=True):
        concepts[name] = column[kept]
    return concepts


def _chances(table: ConceptTable) -> dict[str, np.ndarray]:
    if table.teaching is not None:
        return {name: table.teaching[:, column] for name, column in CHANCES.items()}
    taught, assumed = table.classes[:, TAUGHT], table.classes[:, EARLIER]
    shares = (taught * MAIN_SHARE, taught * (1 - MAIN_SHARE), assumed * NEEDED_SHARE, assumed * (1 - NEEDED_SHARE))
    return dict(zip(CHANCES, shares, strict=True))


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
