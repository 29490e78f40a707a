"""The rows that the corpus network looks at, in batches of whole concepts."""

from collections.abc import Iterator

import numpy as np

from ...arrays import stable_order
from ...features.in_corpus import SIGNAL, Batch
from ...features.styles import measure_styles
from ..protocol import ConceptRows
from .signals import taught_alone

LEAST_TAUGHT, LEAST_TERM = -4.0, -0.5  # log odds
BATCH_ROWS = 16_000


def live_rows(rows: ConceptRows) -> np.ndarray:
    """The rows of concepts that some page marks or may teach, or that look like terms. The rest are no concepts."""
    if rows.listed:
        return np.arange(len(rows.page))
    live = np.zeros(len(rows.page) + 1, bool)
    taught, term = (rows.signals[:, SIGNAL[name]] for name in ("taught_odds", "term_odds"))
    live[rows.concept[(taught > LEAST_TAUGHT) | (term > LEAST_TERM)]] = True
    _, _, marked = rows.marks.T
    live[rows.concept[marked[marked >= 0]]] = True
    return np.flatnonzero(live[rows.concept])


def split_by_concept(concepts: np.ndarray, live: np.ndarray, batch_rows: int = BATCH_ROWS) -> list[np.ndarray]:
    """A concept's features depend on its own rows alone, so a large corpus can be taken a batch at a time."""
    if len(live) <= batch_rows:
        return [live]
    live = live[stable_order(concepts[live])]
    concept = concepts[live]
    return np.split(live, np.setdiff1d(np.searchsorted(concept, concept[batch_rows::batch_rows]), [0]))


def batches(rows: ConceptRows, selections: list[np.ndarray]) -> Iterator[Batch]:
    """One for each array of row numbers."""
    n_pages = len(rows.words)
    styles = measure_styles(rows.marks, rows.page, taught_alone(rows.signals), n_pages)
    for chosen in selections:
        page, signals = rows.page[chosen], rows.signals.take(chosen, axis=0)
        yield Batch(signals, rows.concept[chosen], rows.words[page], styles.of(chosen, page), n_pages)
