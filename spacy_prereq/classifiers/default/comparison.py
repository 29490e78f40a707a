"""How each page compares with the others that use a concept, and which of a corpus's styles mark terms."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Groups, logit, numbered, rank_within, sigmoid, stable_order
from ...concepts.marks import CODE, EMPHASIS, LEADING
from ...schema import Style
from ..protocol import ConceptRows
from .signals import SIGNAL, taught_alone

LEAST_TAUGHT, LEAST_TERM = -4.0, -0.5
MARK_FEATURES = 13
PART_ROWS = 16_000


class Part(NamedTuple):
    """All the rows of some concepts, with what it takes to compare their pages."""

    signals: np.ndarray
    concept: np.ndarray
    words: np.ndarray  # of the row's page
    style: np.ndarray
    pages: int  # in the corpus


class _Styles(NamedTuple):
    mark: np.ndarray  # for each row: its most trusted mark, or -1
    by_mark: np.ndarray  # with a last row of zeros
    by_page: np.ndarray


def live_rows(rows: ConceptRows) -> np.ndarray:
    """The rows of concepts that some page marks or may teach, or that look like terms. The rest are no concepts."""
    if rows.listed:
        return np.arange(len(rows.page))
    live = np.zeros(len(rows.page) + 1, bool)
    likely = (rows.signals[:, SIGNAL["taught_odds"]] > LEAST_TAUGHT) | (
        rows.signals[:, SIGNAL["term_odds"]] > LEAST_TERM
    )
    live[rows.concept[likely]] = True
    marked = rows.marks[:, 2]
    live[rows.concept[marked[marked >= 0]]] = True
    return np.flatnonzero(live[rows.concept])


def split_by_concept(rows: ConceptRows, live: np.ndarray) -> list[np.ndarray]:
    """A concept's features depend on its own rows alone, so a large corpus can be taken a part at a time."""
    if len(live) <= PART_ROWS:
        return [live]
    live = live[stable_order(rows.concept[live])]
    concept = rows.concept[live]
    return np.split(live, np.setdiff1d(np.searchsorted(concept, concept[PART_ROWS::PART_ROWS]), [0]))


def parts(rows: ConceptRows, selections: list[np.ndarray]) -> Iterator[Part]:
    styles = _styles(rows)
    for chosen in selections:
        page = rows.page[chosen]
        style = np.hstack([styles.by_mark.take(styles.mark[chosen], axis=0), styles.by_page.take(page, axis=0)])
        yield Part(rows.signals.take(chosen, axis=0), rows.concept[chosen], rows.words[page], style, len(rows.words))


def corpus_features(rows: ConceptRows, live: np.ndarray) -> np.ndarray:
    return part_features(next(parts(rows, [live])))


def part_features(part: Part) -> np.ndarray:
    signals, style = part.signals.astype(np.float32), part.style
    own = dict(zip(SIGNAL, signals.T, strict=True))
    groups = Groups(numbered(part.concept)[1].astype(np.intp))
    concept, odds, count = groups.labels, own["taught_odds"], np.exp(own["count"])
    marked = style[:, 0] * sigmoid(style[:, 1] + 1)
    weight, density = np.exp(odds), own["count"] - np.log1p(part.words)
    totals = groups.sum(np.column_stack([count, weight, np.exp(own["alone"]) - 1, sigmoid(odds)]))[concept].T
    means = groups.mean(
        signals[:, [SIGNAL[name] for name in ("term_odds", "term", "proper", "code", "bare", "cohesion")]]
    )[concept].T
    pages = groups.sizes[concept]
    columns = [
        np.full(len(concept), np.log(part.pages)),
        np.log1p(part.words),
        np.log(pages),
        pages / part.pages,
        np.log(totals[0]),
        count / totals[0],
        weight / totals[1],
        totals[2] / totals[0],
        np.log1p(totals[3]),
        *means,
        np.log1p(rank_within(concept, odds)),
        groups.max_of_others(odds, -10),
        groups.max_of_others(own["defines"], -12),
        groups.max_of_others(own["defines_term"], -8),
        groups.max_of_others(own["count"], -1),
        groups.max_of_others(density, -10) - density,
        groups.max_of_others(own["title"], 0),
        groups.max_of_others(own["heading"], 0),
        groups.max_of_others(marked, 0),
        groups.max(own["abbreviated"])[concept],
    ]
    return np.hstack([signals, style, np.array(columns, np.float32).T])


def _styles(rows: ConceptRows) -> _Styles:
    """A style marks terms if the text defines what it marks (agreement) and it marks what the text defines (cover)."""
    mark = np.full(len(rows.page) + 1, -1, np.int32)
    by_mark = np.zeros((len(rows.marks) + 1, MARK_FEATURES), np.float32)
    by_page = np.zeros((len(rows.words), 2), np.float32)
    if not len(rows.marks):
        return _Styles(mark, by_mark, by_page)
    page, signature, row = rows.marks.T
    taught = np.append(taught_alone(rows.signals), 0)
    # A square root, since a defined term that the text model is unsure of still tells a style from mere shouting.
    credit = np.sqrt(taught[row])
    expected = np.bincount(rows.page, taught[:-1] ** 2, len(rows.words))
    # What cannot be a term, such as an italic variable or a whole sentence, is counted apart.
    signatures, style = np.unique(2 * signature + (row < 0), return_inverse=True)
    _, looks, uses = np.unique(signature, return_inverse=True, return_counts=True)
    _, local = np.unique(page * len(signatures) + style, return_inverse=True)
    _, repeats, times = np.unique((row + 1) * len(signatures) + style, return_inverse=True, return_counts=True)
    share = np.where(row < 0, 1, 1 / times[repeats])
    covered = taught[row] ** 2 * share

    def measures(labels: np.ndarray, mass: np.ndarray | float) -> list[np.ndarray]:
        size = np.bincount(labels)[labels]
        agreement = (np.bincount(labels, credit * share)[labels] + 0.4) / (size + 2)
        return [logit(agreement), np.bincount(labels, covered)[labels] / (mass + 0.3), np.log(size)]

    overall, on_page = measures(style, expected.sum()), measures(local, expected[page])
    kinds = [signature & bits > 0 for bits in (int(Style.TERM), EMPHASIS, CODE)]
    rivals = [overall[0] - overall[0][overall[2] >= np.log(3)].max(initial=-2), overall[2] - np.log(uses[looks])]
    by_mark[:-1] = np.column_stack([np.ones(len(row)), *overall, *on_page, *rivals, *kinds, signature & LEADING > 0])
    order = np.argsort(overall[0] + on_page[0], kind="stable")
    mark[row[order]] = order
    trust = sigmoid(2 * overall[0] + 2)
    by_page[:, 0] = (covered * trust).sum() / (expected.sum() + 0.3)
    by_page[:, 1] = np.bincount(page, covered * trust, len(rows.words)) / (expected + 0.3)
    return _Styles(mark, by_mark, by_page)
