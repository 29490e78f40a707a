"""The words and concepts of a set of units, which are pages or whole topics."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Groups, look_up, numbered
from ...classifiers.protocol import CLASSES, EARLIER, LATER, OTHER, TAUGHT
from ...lang import get_language
from ...records import MOST_COUNT, PAGE_END, WORD, Record
from ...text.folding import key_of, pieces
from ..table import ConceptTable

IN_TITLE = 2  # beside `records.HEADED`
CONCEPT = np.dtype([("unit", "i4"), ("number", "i4"), ("count", "f4"), ("classes", "f4", CLASSES), ("is_title", "?")])


@dataclass(frozen=True)
class Contents:
    """All that the default ordering reads of a corpus."""

    lengths: np.ndarray  # of shape (units,), in words
    words: np.ndarray  # of `records.WORD`, sorted by unit
    word_unit: np.ndarray  # for each of `words`
    concepts: np.ndarray  # of CONCEPT, sorted by unit

    @classmethod
    def of_pages(cls, table: ConceptTable) -> "Contents":
        records = table.records
        words = np.frombuffer(bytearray().join([record.words.data for record in records]), WORD)
        page = np.repeat(np.arange(len(records), dtype=np.int32), [len(record.words) for record in records])
        titles = [sorted({key_of(piece) % 2**32 for piece in pieces(record.title)}) for record in records]
        title_words = np.array([index << 32 | key for index, keys in enumerate(titles) for key in keys], np.int64)
        in_title = look_up(title_words, page.astype(np.int64) << 32 | words["key"]) >= 0
        words["flags"][in_title] |= IN_TITLE
        is_title = table.keys[table.concept] == np.array(list(map(_title_key, records)), np.uint64)[table.page]
        is_title = np.isin(table.concept, table.concept[is_title]), is_title
        kept = np.flatnonzero((table.classes[:, OTHER] < 1) | is_title[0])
        concepts = np.empty(len(kept), CONCEPT)
        for name, column in zip(
            CONCEPT.names or (), (table.page, table.concept, table.counts, table.classes, is_title[1]), strict=True
        ):
            concepts[name] = column[kept]
        return cls(np.array([record.word_count for record in records], np.float32) + 1, words, page, concepts)

    def merged(self, topic: np.ndarray) -> "Contents":
        """Each topic's pages as one unit."""
        topic = topic.astype(np.int64)
        same = _same(topic[self.word_unit] << 32 | self.words["key"])
        words = self.words.take(same.first)
        words["count"] = same.sum(self.words["count"].astype(np.int64)).clip(max=MOST_COUNT)
        words["flags"] = np.bitwise_or.reduceat(self.words["flags"][same.order], same.starts)
        words["first"], words["last"] = (PAGE_END + 1) // 2, (PAGE_END + 1) // 2  # A topic has no opening or close.
        word_unit = topic[self.word_unit[same.first]].astype(np.int32)

        same = _same(topic[self.concepts["unit"]] << 32 | self.concepts["number"])
        concepts = self.concepts.take(same.first)
        concepts["unit"], concepts["count"] = topic[concepts["unit"]], same.sum(self.concepts["count"])
        concepts["is_title"] = same.max(self.concepts["is_title"])
        classes = same.mean(self.concepts["classes"])
        taught = np.minimum(classes[:, TAUGHT] * same.sizes, 1)
        classes[:, [OTHER, EARLIER, LATER]] *= ((1 - taught) / (1 - classes[:, TAUGHT] + 1e-6))[:, None]
        classes[:, TAUGHT] = taught
        concepts["classes"] = classes
        return Contents(np.bincount(topic, self.lengths).astype(np.float32), words, word_unit, concepts)


def _same(codes: np.ndarray) -> Groups:
    return Groups(numbered(codes)[1])


def _title_key(record: Record) -> int:
    _, article = get_language().linking_words
    return key_of(record.title.lstrip("0123456789. ").removeprefix(f"{article.title()} "))
