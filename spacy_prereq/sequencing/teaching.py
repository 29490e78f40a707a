"""The teaching model's corpus step: each page's opinion of a concept, set against the other pages'."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import look_up, ranges, rank_within
from ..classifiers.default.batches import split_by_concept
from ..classifiers.protocol import TAUGHT, Spread
from ..schema import Chain
from ..teaching.appraisal import NEEDS, NO_TERM, TEACHES, USES
from ..teaching.in_corpus import PAGE, Rows
from ..teaching.model import NamedNetwork, compare
from .links import linked_id
from .table import ConceptTable

# A concept that no page takes for a term, or defines, with these chances keeps each page's own opinion.
LEAST_TERM, LEAST_TAUGHT = 0.15, 0.1


class Opinions(NamedTuple):
    """For each row of a ConceptTable."""

    chances: np.ndarray  # (n_rows, len(OUTPUTS)), in the declared order where there is one
    need: np.ndarray  # the chance of NEEDS from content alone, so that a misplaced page does not hide its needs
    reliance: np.ndarray  # and of NEEDS or USES


def compare_pages(table: ConceptTable, network: NamedNetwork, chains: Sequence[Chain], spread: Spread) -> Opinions:
    chances = alone_of(table)
    need, reliance = chances[:, NEEDS].copy(), chances[:, NEEDS] + chances[:, USES]
    selections = live_selections(table, chances)
    results = spread(partial(compare, network), corpus_rows(table, chances.copy(), chains, selections))
    for rows, (ordered, unordered) in zip(selections, results, strict=True):
        chances[rows], need[rows], reliance[rows] = (
            ordered,
            unordered[:, NEEDS],
            unordered[:, [NEEDS, USES]].sum(axis=1),
        )
    return Opinions(chances, need, reliance)


def alone_of(table: ConceptTable) -> np.ndarray:
    """Of shape (n_rows, len(OUTPUTS)): the probabilities by each page alone."""
    return np.concatenate([record.teaching for record in table.records if record.teaching is not None])


def live_selections(table: ConceptTable, alone: np.ndarray) -> list[np.ndarray]:
    """The rows that are worth comparing, in batches of whole concepts."""
    live = np.full(len(table.keys), table.listed)
    live[table.concept[(1 - alone[:, NO_TERM] >= LEAST_TERM) | (table.classes[:, TAUGHT] >= LEAST_TAUGHT)]] = True
    rows = np.flatnonzero(live[table.concept])
    return split_by_concept(table.concept, rows) if len(rows) else []


def corpus_rows(
    table: ConceptTable, alone: np.ndarray, chains: Sequence[Chain], selections: list[np.ndarray]
) -> Iterator[Rows]:
    """What the network sees of each selection."""
    records, main = table.records, alone[:, TEACHES].astype(np.float32)
    pages = np.zeros(len(records), PAGE)
    pages["words"], pages["kinds"] = [each.word_count for each in records], [each.kinds for each in records]
    pages["main_sum"], pages["source"] = np.bincount(table.page, main, len(records)), -1
    np.maximum.at(pages["main_best"], table.page, main)
    number = {record.id: page for page, record in enumerate(records)}
    for source, chain in enumerate(chains):
        if len(placed := [number[id] for id in chain.ids if id in number]) > 1:
            pages["source"][placed], pages["place"][placed] = source, np.linspace(0, 1, len(placed))
    anchors, rank = _anchors(table, number), rank_within(table.page, main).astype(np.int32)
    for rows in selections:
        yield Rows(
            table.concept[rows],
            alone[rows],
            table.classes[rows],
            np.maximum(table.counts[rows], 1),
            anchors[rows],
            rank[rows],
            pages[table.page[rows]],
            len(records),
            table.listed,
        )


def _anchors(table: ConceptTable, number: dict[str, int]) -> np.ndarray:
    """For each row, how many links to its page have its concept in their text."""
    anchors = np.zeros(len(table.page), np.uint16)
    named: dict[int, list[int]] = {}
    for record in table.records:
        links = [
            (start, end, id) for start, end, target in record.links if (id := linked_id(record.id, target, number))
        ]
        if links:
            starts, ends, ids = zip(*links, strict=True)
            mentions = record.mentions
            low, high = mentions["start"].searchsorted([starts, ends])
            keys = record.keys[mentions["concept"][ranges(low, high - low)]]
            for id, key in zip(np.repeat(ids, high - low).tolist(), keys.tolist(), strict=True):
                named.setdefault(number[id], []).append(key)
    for page, named_keys in named.items():
        found = look_up(table.records[page].keys, np.array(named_keys, np.uint64))
        np.add.at(anchors, table.starts[page] + found[found >= 0], 1)
    return anchors
