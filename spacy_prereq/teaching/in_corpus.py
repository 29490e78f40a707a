"""The inputs of the teaching model's second network: how a page compares with the others that use a concept."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Groups, numbered, rank_within
from .appraisal import DEFINED, EXPLAINS, KINDS, NEEDS, NO_TERM, OUTPUTS, TEACHES

FLOOR = 0.003  # under a probability, before its logarithm is taken
SHORT_PAGE = 100  # words added to each page, so that a very short one is not the densest in everything
CLASSES = ("other", "taught", "earlier", "later")  # the classifier's
ORDER_COLUMNS = ("placed", "place", "main_before", "taught_before", "main_after", "first_user", "users_before")
# Of shape (n_pages,). `source` numbers the declared orders, and is -1 for a page that none places.
PAGE = np.dtype(
    [
        ("words", "f4"),
        ("kinds", "f4", len(KINDS)),
        ("main_sum", "f4"),
        ("main_best", "f4"),
        ("source", "i4"),
        ("place", "f4"),
    ]
)


class Rows(NamedTuple):
    """A corpus, or all the rows of some of its concepts. A row is a concept of a page."""

    concept: np.ndarray  # (n_rows,)
    alone: np.ndarray  # (n_rows, len(OUTPUTS)): the probabilities by the page alone
    classes: np.ndarray  # (n_rows, len(CLASSES))
    mentions: np.ndarray  # (n_rows,)
    anchors: np.ndarray  # (n_rows,): links to the page, from others, whose text holds the concept
    main_rank: np.ndarray  # (n_rows,): among the page's concepts, by TEACHES
    page: np.ndarray  # (n_rows,) of PAGE. `place` runs from 0 to 1 through its source.
    pages: int
    listed: bool


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(values + np.float32(FLOOR))


def content_columns(rows: Rows) -> dict[str, ArrayLike]:
    """Those that know nothing of the order."""
    groups, alone, page = Groups(numbered(rows.concept)[1].astype(np.intp)), rows.alone.astype(np.float32), rows.page
    concept, count = groups.labels, rows.mentions.astype(np.float32)
    main, taught, term = alone[:, TEACHES], alone[:, TEACHES] + alone[:, EXPLAINS], 1 - alone[:, NO_TERM]
    density, users = count / (page["words"] + SHORT_PAGE), groups.sizes[concept]
    summed = np.column_stack([count, density, main, taught, term, alone[:, NEEDS]])
    counts, densities, mains, taughts, terms, needs = groups.sum(summed)[concept].T
    main_elsewhere = groups.max_of_others(main, 0)
    return {
        **dict(zip(OUTPUTS, _log(alone).T, strict=True)),
        **dict(zip(CLASSES, _log(rows.classes).T, strict=True)),
        **{f"kind_{name}": column for name, column in zip(KINDS, page["kinds"].T, strict=True)},
        "listed": rows.listed,
        "count": np.log(count),
        "anchors": np.log1p(rows.anchors),
        "page_words": np.log1p(page["words"]),
        "corpus_pages": np.log(rows.pages),
        "concept_pages": np.log(users),
        "share_of_pages": users / rows.pages,
        "concept_mentions": np.log(counts),
        "share_of_mentions": count / counts,
        "share_of_density": density / densities,
        "rank_as_teacher": np.log1p(rank_within(concept, main)),
        "rank_by_density": np.log1p(rank_within(concept, density)),
        "main_elsewhere": main_elsewhere,
        "log_main_elsewhere": _log(main_elsewhere),
        "taught_elsewhere": _log(groups.max_of_others(taught, 0)),
        "defined_elsewhere": _log(groups.max_of_others(alone[:, DEFINED], 0)),
        "count_elsewhere": np.log1p(groups.max_of_others(count, 0)),
        "other_teachers": _log(np.maximum(mains - main, 0)),
        "share_of_main": main / (mains + 3 * FLOOR),
        "share_of_taught": taught / (taughts + 3 * FLOOR),
        "term_elsewhere": _log((terms - term + 0.1) / users),
        "needed_elsewhere": _log((needs - alone[:, NEEDS] + 0.02) / users),
        "rank_on_page": np.log1p(rows.main_rank),
        "page_teaches": _log(page["main_sum"]),
        "share_of_best_on_page": main / (page["main_best"] + FLOOR),
    }


def order_columns(rows: Rows) -> dict[str, ArrayLike]:
    """What the pages before and after this one, in its own source, do with the concept. Zeros if it has no place."""
    source, place = rows.page["source"].astype(np.int64), rows.page["place"]
    if (source < 0).all():
        return dict.fromkeys(ORDER_COLUMNS, 0)
    run = numbered(rows.concept.astype(np.int64) << 32 | source + 1)[1]
    order = np.lexsort((place, run))
    run, alone = run[order], rows.alone[order].astype(float)
    opens = np.diff(run, prepend=-1) > 0

    def best_before(values: np.ndarray, run: np.ndarray, opens: np.ndarray) -> np.ndarray:
        # Each run is lifted above all earlier ones, so that one running maximum serves them all.
        best = np.maximum.accumulate(values + 2.0 * run) - 2.0 * run
        return np.where(opens, 0, np.roll(best, 1)).clip(0)

    closes, main = np.roll(opens, -1), alone[:, TEACHES]
    ordered = {
        "placed": np.ones(len(run)),
        "place": place[order],
        "main_before": np.sqrt(best_before(main, run, opens)),
        "taught_before": np.sqrt(best_before(main + alone[:, EXPLAINS], run, opens)),
        "main_after": np.sqrt(best_before(main[::-1], -run[::-1], closes[::-1])[::-1]),
        "first_user": opens,
        "users_before": np.log1p(np.arange(len(run)) - np.flatnonzero(opens)[run]),
    }
    values = np.empty((len(ordered), len(run)), np.float32)
    values[:, order] = [ordered[name] for name in ORDER_COLUMNS]
    return dict(zip(ORDER_COLUMNS, values * (source >= 0), strict=True))
