"""What the corpus network learns from: whole courses, runs of their pages, single passages and piles of courses."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...classifiers.protocol import Classifier
from ...records import Record
from ...schema import Chain
from ...sequencing.table import build_table
from ...sequencing.teaching import alone_of, corpus_rows, live_selections
from ...teaching import in_corpus
from ...teaching.appraisal import NO_TERM
from .examples import Example, View

PART_SIZES = (1, 1, 3, 8, 16, 30)  # pages
Pages = Sequence[tuple[Record, Example]]  # of one source, in its order


def corpora(
    views: Sequence[View], scored: Sequence[Pages], random: np.random.Generator
) -> Iterator[tuple[View, list[Pages], bool]]:
    """Each corpus's sources, with a view that it is from and whether its order is declared."""
    piles: dict[str, tuple[View, list[Pages]]] = {}
    for view, pages in zip(views, scored, strict=True):
        if view.passages:
            yield from ((view, [pages[at : at + 1]], False) for at in range(len(pages)))
            continue
        yield from ((view, [pages], ordered) for ordered in (True, False))
        start = 0
        while start < len(pages):
            size = int(random.choice(PART_SIZES))
            yield view, [pages[start : start + size]], bool(random.integers(2))
            start += size
        if view.as_published and view.course.pile:
            apart = [(record.changed(id=f"{view.course.name}/{record.id}"), each) for record, each in pages]
            piles.setdefault(view.course.pile, (view, []))[1].append(apart)
    yield from ((view, sources, ordered) for view, sources in piles.values() for ordered in (True, False))


def corpus_columns(
    sources: Sequence[Pages], ordered: bool, classifier: Classifier
) -> Iterator[tuple[dict, np.ndarray, np.ndarray]]:
    """For each batch of rows: the network's inputs, and the targets for the class and for `defined`."""
    pages = [page for source in sources for page in source]
    table = build_table([record for record, _ in pages], classifier)
    classes, defined = np.full(len(table.page), NO_TERM, np.int8), np.zeros(len(table.page))
    for number, (_, example) in enumerate(pages):  # The table has renamed the abbreviations that other pages explain.
        _, here, given = np.intersect1d(table.records[number].keys, example.page.mentions.keys, return_indices=True)
        rows = table.starts[number] + here
        classes[rows], defined[rows] = example.classes[given], example.defined[given]
    chains = [Chain(tuple(record.id for record, _ in source), "the labels") for source in sources if ordered]
    selections = live_selections(table, alone := alone_of(table))
    for chosen, rows in zip(selections, corpus_rows(table, alone, chains, selections), strict=True):
        yield in_corpus.content_columns(rows) | in_corpus.order_columns(rows), classes[chosen], defined[chosen]
