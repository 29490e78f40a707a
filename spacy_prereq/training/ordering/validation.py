"""Cross-validate the default ordering over whole books."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean

import numpy as np
from scipy.optimize import minimize_scalar

from ...arrays import rank_within
from ...folds import ALL, dealt_folds
from ...sequencing.default.model import OrderModel, Plan
from ...sequencing.default.pairs import PAGE_FEATURES, Pairs
from ...sequencing.default.profiles import CHANNELS, PLAIN_TRAITS
from .samples import Sample
from .stages import StagedFit

MOST_SURENESS = 2
LEAST_REFERENCES = 12  # for a book's links to be scored
SHORT_PAGE = 1000  # words: the most that the median page of a course of short practical pages has
ABLATIONS = {
    "without needs and main outcomes": (
        *("needed", "most needed", "used", "taught again", "main spread", "main needed", "needs met", "needs spread"),
    ),
    "without the prior, title cues and kinds": PLAIN_TRAITS,
}
Figures = Iterator[tuple[str, float]]


def folds_of(samples: Sequence[Sample]) -> list[int]:
    """Families are dealt out by their number of books, so that each fold has some of every sort."""
    books = Counter(family for family, _ in {(sample.family, sample.book) for sample in samples})
    dealt = dealt_folds(sorted(books, key=lambda family: (-books[family], family)))
    return [dealt[sample.family] for sample in samples]


@dataclass
class _AblatedPlan(Plan):
    dropped: Collection[str] = ()

    @cached_property
    def pairs(self) -> Pairs:
        pairs = Plan(self.model, self.contents, self.places).pairs
        flows, traits = (
            np.array([name.partition(",")[0] not in self.dropped for name in names])
            for names in (CHANNELS, PAGE_FEATURES)
        )
        return replace(pairs, flows=pairs.flows * flows, traits=pairs.traits * traits)


class CrossValidation(StagedFit):
    """`dropped` names the channels and traits that an ablation hides."""

    def __init__(self, samples: Sequence[Sample], steps: int, seeds: int, dropped: Collection[str] = ()) -> None:
        super().__init__(samples, folds_of(samples), steps, seeds, plan=partial(_AblatedPlan, dropped=dropped))
        self._scored = [
            (sample, plan) for sample, plan in zip(samples, self.plans, strict=True) if sample.kind in ("book", "topic")
        ]

    def fitted(self, fold: int = ALL) -> OrderModel:
        """The model that has not seen this fold, with the sureness that fits the unseen books best."""
        margins = [plan.margins(sample.position) for sample, plan in self._scored if len(plan.pairs.source)]
        loss = minimize_scalar(
            lambda scale: fmean(np.logaddexp(0, -scale * each).mean() for each in margins), bounds=(0, MOST_SURENESS)
        )
        return replace(self.models[fold], sureness=float(loss.x))

    def figures(self) -> dict[str, float]:
        """Means over books, each scored by a model that had not seen its family."""
        rows = [(sample, order_figures(sample, np.argsort(plan.order))) for sample, plan in self._scored]
        rows += [(sample, _edge_figures(sample, plan)) for sample, plan in zip(self.samples, self.plans, strict=True)]
        return means_over_books(rows)


def rival_figures(samples: Sequence[Sample]) -> dict[str, float]:
    """The same figures of the order, for `samples.RIVAL`."""
    return means_over_books([(each, order_figures(each, each.rival)) for each in samples if each.rival is not None])


def means_over_books(rows: Sequence[tuple[Sample, Figures]]) -> dict[str, float]:
    values: dict[str, dict[tuple[str, str], list[float]]] = defaultdict(lambda: defaultdict(list))
    for sample, figures in rows:
        for name, value in figures:
            values[name][sample.origin, sample.book].append(value)
    return {name: round(fmean(map(fmean, books.values())), 3) for name, books in sorted(values.items())}


def order_figures(sample: Sample, rank: np.ndarray) -> Figures:
    """`rank` has each page's place. A labelled course has the pages of another book, so it gives no distance."""
    if sample.origin != "labelled":
        wrong = np.less.outer(sample.position, sample.position) & np.greater.outer(rank, rank)
        yield f"{sample.kind}_distance", 2 * wrong.sum() / (len(rank) * (len(rank) - 1))
        if sample.whole:  # Gross errors: the authors' first page is in the later half, or ours is in their later half.
            yield "opener_late", rank[sample.position.argmin()] >= len(rank) / 2
            yield "starts_late", sample.position[rank.argmin()] >= len(rank) / 2
        if sample.kind == "book" and sample.chapter.max() > 1:
            yield "same_chapter_next", np.mean(np.diff(sample.chapter[np.argsort(rank)]) == 0)
    if sample.whole and len(sample.requires) >= LEAST_REFERENCES:
        broken = fmean(rank[source] > rank[target] for source, target in sample.requires)
        yield "links_broken", broken
        if sample.origin != "textbook" and np.median(sample.contents.lengths) <= SHORT_PAGE:
            yield "short_links_broken", broken


def _edge_figures(sample: Sample, plan: Plan) -> Figures:
    if not sample.whole or len(sample.requires) < LEAST_REFERENCES:
        return
    known, required = sample.references(plan.pairs)
    needs = plan.needs_in(sample.places) * known
    if sample.origin == "labelled":
        first = required[rank_within(plan.pairs.target, needs) == 0].sum()
        yield f"first_found{'_declared' * bool(sample.places)}", first / len({target for _, target in sample.requires})
    if not sample.places:
        strongest = np.argsort(-needs)[: len(sample.requires)]
        yield "links_found", required[strongest].sum() / len(sample.requires)
        yield "strongest_weight", needs[strongest].mean()
