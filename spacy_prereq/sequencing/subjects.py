"""A page teaches what it is about, whether or not its author defines or marks the term."""

import numpy as np

from ..arrays import rank_within
from ..classifiers.protocol import TAUGHT
from ..lang import get_language
from ..records import IN_HEADING
from ..text.folding import key_of
from .batches import PageBatch
from .table import ConceptTable

LEAST_SUBJECT, LEAST_SOLE_SUBJECT = 0.2, 0.1  # scores for a title's term, and for one on a page that teaches nothing


def with_subjects(table: ConceptTable, batches: list[PageBatch], taught: np.ndarray) -> np.ndarray:
    """Adds the terms in a page's title that no other page uses more.

    A page that would still teach nothing gets the likeliest such term of its title or, failing that, of its headings.
    """
    counts = np.zeros(len(table.page), np.int32)
    headed, titled = np.zeros((2, len(table.page)), bool)
    for batch in batches:
        mentions, rows = batch.mentions(), batch.rows
        counts[rows] = np.bincount(mentions["concept"], minlength=len(batch.page))
        mentions = mentions.compress(mentions["place"] == IN_HEADING)
        start, end = batch.titles()[batch.page[mentions["concept"]]].T
        headed[rows][mentions["concept"]] = True
        titled[rows][mentions["concept"][(start <= mentions["start"]) & (mentions["end"] <= end)]] = True
    most = np.zeros(len(table.keys), np.int32)
    np.maximum.at(most, table.concept, counts)
    scores, dwelt_on = table.classes[:, TAUGHT], counts == most[table.concept]
    dwelt_on &= ~np.isin(table.keys, np.array(list(map(key_of, get_language().course_parts)), np.uint64))[table.concept]
    taught = taught | (titled & dwelt_on & (scores >= LEAST_SUBJECT))
    idle = np.bincount(table.page[taught], minlength=len(table.records)) == 0
    # A page that marks no term, among others that do, is judged by its text alone.
    by_text = np.concatenate([record.scores for record in table.records]) >= table.threshold
    possible = by_text | (scores >= LEAST_SOLE_SUBJECT)
    spare = np.flatnonzero(idle[table.page] & headed & dwelt_on & (counts > 1) & possible)
    taught[spare[rank_within(table.page[spare], scores[spare] + titled[spare]) == 0]] = True
    return taught
