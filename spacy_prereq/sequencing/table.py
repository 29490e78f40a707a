"""Every page's concepts in one table, with their roles refined across the corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Groups, look_up, numbered
from ..classifiers.checks import checked_classes
from ..classifiers.protocol import (
    CLASSES,
    EARLIER,
    OTHER,
    TAUGHT,
    Classifier,
    ConceptRows,
    Refiner,
    Spread,
    least_outcome,
)
from ..records import Record
from ..text.folding import key_of


@dataclass(frozen=True)
class ConceptTable:
    """One row for each concept of each page, in the order of the records."""

    records: Sequence[Record]
    starts: np.ndarray  # each page's first row, then the number of rows
    page: np.ndarray  # for each row, an index into `records`
    concept: np.ndarray  # for each row, the concept's number in this corpus: an index into `keys`
    keys: np.ndarray  # for each concept, sorted: its identity, which all its spellings share
    classes: np.ndarray  # of shape (rows, CLASSES): the probabilities of OTHER, TAUGHT, EARLIER and LATER
    threshold: float  # the least probability of TAUGHT for an outcome
    refined: bool  # whether `classes` says more than how likely TAUGHT is
    short_forms: dict[int, str]  # by the key of the long form
    teaching: np.ndarray | None = None  # of shape (rows, outputs): the teaching model's probabilities, if it has any

    @property
    def listed(self) -> bool:
        return self.records[0].names is not None

    @cached_property
    def counts(self) -> np.ndarray:
        """For each row, its mentions, with those that lie inside a longer candidate."""
        counts = (np.bincount(each.mentions["concept"], minlength=len(each.keys)) for each in self.records)
        return np.concatenate([each.astype(np.int32) for each in counts])

    def rows(self, page: int) -> slice:
        return slice(self.starts[page], self.starts[page + 1])


def build_table(
    records: Sequence[Record], classifier: Classifier, positions: np.ndarray | None = None, spread: Spread = map
) -> ConceptTable:
    """Joins the pages' concepts, and runs the classifier's corpus step if it has one."""
    long_forms = _long_forms(records)
    by_key = {key_of(short): long for short, long in long_forms.items()}
    shorts = np.array(sorted(by_key), np.uint64)
    longs = np.array([by_key[key] for key in sorted(by_key)], np.uint64)
    names = (
        {key: name for each in records for key, name in zip(each.keys.tolist(), each.names or (), strict=False) if name}
        if records[0].names is not None
        else {}
    )
    records = [_normalised(record, shorts, longs, names) for record in records]
    sizes = [len(record.keys) for record in records]
    starts = np.append(0, np.cumsum(sizes))
    page = np.repeat(np.arange(len(records), dtype=np.int32), sizes)
    keys, concept = numbered(np.concatenate([record.keys for record in records]))
    if isinstance(classifier, Refiner) and len(page):
        rows = _concept_rows(records, starts, page, concept, positions)._replace(spread=spread)
        classes = checked_classes(classifier.refine(rows), len(page), classifier)
    else:
        classes = np.zeros((len(page), CLASSES), np.float32)
        classes[:, TAUGHT] = np.concatenate([record.scores for record in records])
        classes[:, EARLIER] = 1 - classes[:, TAUGHT]
    short_forms = {long: short for short, long in long_forms.items()}
    refined = bool(classes[:, OTHER].any())
    return ConceptTable(
        records,
        starts,
        page,
        concept,
        keys,
        classes,
        least_outcome(classes[:, TAUGHT], classifier.threshold),
        refined,
        short_forms,
    )


def _concept_rows(
    records: Sequence[Record], starts: np.ndarray, page: np.ndarray, concept: np.ndarray, positions: np.ndarray | None
) -> ConceptRows:
    signals = np.zeros((len(page), 0))
    for start, record in zip(starts.tolist(), records, strict=False):  # One by one, as they may come from disk.
        if (given := record.signals) is not None:
            if not signals.size:
                signals = np.empty((len(page), given.shape[1]), given.dtype)
            signals[start : start + len(given)] = given
    marked_page = np.repeat(np.arange(len(records)), [len(record.marks) for record in records])
    signature, marked = np.vstack([record.marks for record in records]).T
    marks = np.column_stack([marked_page, signature, np.where(marked < 0, -1, marked + starts[marked_page])])
    words = np.array([record.word_count for record in records])
    return ConceptRows(page, concept, signals, marks, words, records[0].names is not None, positions)


def _long_forms(records: Sequence[Record]) -> dict[str, int]:
    """The abbreviations whose meaning most of the pages that introduce them agree on."""
    votes = Counter(pair for record in records for pair in set(record.abbreviations))
    totals = Counter(short for record in records for short, _ in set(record.abbreviations))
    return {short: long for (short, long), count in sorted(votes.items()) if 2 * count > totals[short]}


def _normalised(record: Record, shorts: np.ndarray, longs: np.ndarray, listed: dict[int, str]) -> Record:
    """The record with abbreviations that other pages introduce under their long forms, and no unnamed acronyms."""
    entry = look_up(shorts, record.keys)
    if not (entry >= 0).any() and "" not in (record.names or ()):
        return record
    keys = record.keys.copy()
    keys[entry >= 0] = longs[entry[entry >= 0]]
    wanted = np.flatnonzero([key in listed for key in keys.tolist()] if record.names else np.ones(len(keys)))
    distinct, merged = numbered(keys[wanted])
    kept = wanted[Groups(merged).argmax(record.scores[wanted])]
    renumbered = np.full(len(keys) + 1, -1)
    renumbered[wanted] = merged
    mentions, marks = record.mentions.copy(), record.marks.copy()
    mentions["concept"], marks[:, 1] = renumbered[mentions["concept"]], renumbered[marks[:, 1]]
    return record.changed(
        mentions=mentions.compress(mentions["concept"] >= 0),
        marks=marks,
        keys=distinct,
        names=None if record.names is None else tuple(listed[key] for key in distinct.tolist()),
        scores=record.scores[kept],
        signals=None if record.signals is None else record.signals[kept],
        teaching=None if record.teaching is None else record.teaching[kept],
    )
