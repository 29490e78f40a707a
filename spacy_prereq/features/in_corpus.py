"""How each page compares with the others that use a concept. To add a feature, add a line to COLUMNS."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Groups, numbered, rank_within, sigmoid
from . import styles
from .columns import reduce_together, stack

# What a record keeps of each concept: the page network's log odds, then some of `on_page.COLUMNS`.
# Annotated Docs store these by position, so a new one goes at the end.
ODDS = ("taught_odds", "term_odds", "later_odds")
CARRIED = (
    *("count", "alone", "term", "defines", "defines_term", "later", "later_first", "position", "title", "heading"),
    *("length", "rarity", "proper", "code", "abbreviated", "rival", "bare", "cohesion", "burst", "defining_page"),
)
SIGNALS = (*ODDS, *CARRIED)
SIGNAL = {name: index for index, name in enumerate(SIGNALS)}
STYLES = (*styles.MARK_COLUMNS, *styles.PAGE_COLUMNS)
AVERAGED = ("term_odds", "term", "proper", "code", "bare", "cohesion")


class Batch(NamedTuple):
    """All the rows of some concepts, where a row is a concept of a page."""

    signals: np.ndarray  # (n_rows, len(SIGNALS))
    concept: np.ndarray  # (n_rows,)
    words: np.ndarray  # (n_rows,): the length of the row's page
    styles: np.ndarray  # (n_rows, len(STYLES))
    pages: int  # in the corpus


class CorpusFacts:
    """What the columns share. Each array has shape (n_rows,)."""

    def __init__(self, batch: Batch) -> None:
        signals = batch.signals.astype(np.float32)
        self.batch = batch
        self.own = dict(zip((*SIGNALS, *STYLES), (*signals.T, *batch.styles.T), strict=True))
        self.groups = groups = Groups(numbered(batch.concept)[1].astype(np.intp))
        self.pages = groups.sizes[groups.labels]  # that use the row's concept
        self.odds, self.mentions = np.exp(self.own["taught_odds"]), np.exp(self.own["count"])
        self.density = self.own["count"] - np.log1p(batch.words)
        self.trusted_mark = self.own["marked"] * sigmoid(self.own["style_agreement"] - styles.TRUST_MIDPOINT)
        summed = {
            "mentions": self.mentions,
            "odds": self.odds,
            "unrivalled": np.exp(self.own["alone"]) - 1,
            "teachers": sigmoid(self.own["taught_odds"]),
        }
        # Over all the pages that use the row's concept.
        self.total = reduce_together(
            lambda values: groups.sum(values)[groups.labels], np.column_stack(list(summed.values())), tuple(summed)
        )
        self.mean = reduce_together(
            lambda values: groups.mean(values)[groups.labels], signals[:, [SIGNAL[n] for n in AVERAGED]], AVERAGED
        )

    def elsewhere(self, values: np.ndarray, if_none: float) -> np.ndarray:
        """The greatest value on any other page that uses the row's concept."""
        return self.groups.max_of_others(values, if_none)


Column = Callable[[CorpusFacts], ArrayLike]


def _own(name: str) -> Column:
    return lambda f: f.own[name]


def _mean(name: str) -> Column:
    return lambda f: f.mean[name]


COLUMNS: dict[str, Column] = {
    **{name: _own(name) for name in (*SIGNALS, *STYLES)},
    "corpus_pages": lambda f: np.log(f.batch.pages),
    "page_words": lambda f: np.log1p(f.batch.words),
    "concept_pages": lambda f: np.log(f.pages),
    "share_of_pages": lambda f: f.pages / f.batch.pages,
    "concept_mentions": lambda f: np.log(f.total["mentions"]),
    "share_of_mentions": lambda f: f.mentions / f.total["mentions"],
    "share_of_odds": lambda f: f.odds / f.total["odds"],
    "share_unrivalled": lambda f: f.total["unrivalled"] / f.total["mentions"],
    "teachers": lambda f: np.log1p(f.total["teachers"]),
    **{f"mean_{name}": _mean(name) for name in AVERAGED},
    "rank_as_teacher": lambda f: np.log1p(rank_within(f.groups.labels, f.own["taught_odds"])),
    "taught_elsewhere": lambda f: f.elsewhere(f.own["taught_odds"], if_none=-10),
    "defines_elsewhere": lambda f: f.elsewhere(f.own["defines"], if_none=-12),
    "defines_term_elsewhere": lambda f: f.elsewhere(f.own["defines_term"], if_none=-8),
    "count_elsewhere": lambda f: f.elsewhere(f.own["count"], if_none=-1),
    "denser_elsewhere": lambda f: f.elsewhere(f.density, if_none=-10) - f.density,
    "title_elsewhere": lambda f: f.elsewhere(f.own["title"], if_none=0),
    "heading_elsewhere": lambda f: f.elsewhere(f.own["heading"], if_none=0),
    "marked_elsewhere": lambda f: f.elsewhere(f.trusted_mark, if_none=0),
    "abbreviated_anywhere": lambda f: f.groups.max(f.own["abbreviated"])[f.groups.labels],
}


def corpus_features(batch: Batch) -> np.ndarray:
    """Of shape (n_rows, len(COLUMNS))."""
    facts = CorpusFacts(batch)
    return stack({name: column(facts) for name, column in COLUMNS.items()}, len(batch.concept))
