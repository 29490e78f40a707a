"""Cross-validate the default ordering over whole books."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np
from scipy.optimize import minimize_scalar

from ...sequencing.default.contents import Contents
from ...sequencing.default.model import OrderModel, pair_units
from ...sequencing.default.pairs import PAGE_FEATURES, Pairs
from ...sequencing.default.profiles import CHANNELS
from .samples import Sample
from .stages import ALL, StagedFit

FOLDS = 4
MOST_SURENESS = 2
LEAST_REFERENCES = 12  # for a book's links to be scored
ABLATIONS = {
    "without concepts": (
        *("relied on", "foreshadowed", "concepts", "phrases", "teaching", "relying", "foreshadowing", "taught spread"),
    ),
    "without titles": (
        *(
            "whole title",
            "title words",
            "title in title",
            "heading words",
            "title rarity",
            "title length",
            "title spread",
        ),
    ),
    "without openings and closes": ("opening", "closing", "end to start"),
}


def folds_of(samples: Sequence[Sample]) -> list[int]:
    """Families are dealt out by their number of books, so that each fold has some textbooks and some manuals."""
    books = defaultdict(set)
    for sample in samples:
        books[sample.family].add(sample.book)
    dealt = sorted(books, key=lambda family: (-len(books[family]), family))
    return [dealt.index(sample.family) % FOLDS for sample in samples]


def _pairs_without(dropped: Collection[str], contents: Contents) -> Pairs:
    pairs = pair_units(contents)
    flows, traits = ([name.partition(",")[0] not in dropped for name in names] for names in (CHANNELS, PAGE_FEATURES))
    return replace(pairs, flows=pairs.flows * np.array(flows), traits=pairs.traits * np.array(traits))


class CrossValidation(StagedFit):
    """`dropped` names the channels and traits that an ablation hides."""

    def __init__(self, samples: Sequence[Sample], steps: int, seeds: int, dropped: Collection[str] = ()) -> None:
        super().__init__(samples, folds_of(samples), steps, seeds, pair=partial(_pairs_without, dropped))
        self._scored = [
            (sample, plan) for sample, plan in zip(samples, self.plans, strict=True) if sample.kind != "part"
        ]

    def fitted(self, fold: int = ALL) -> OrderModel:
        """The model that has not seen this fold, with the sureness that fits the unseen books best."""
        margins = [plan.margins(sample.position) for sample, plan in self._scored if len(plan.pairs.source)]
        loss = minimize_scalar(
            lambda scale: fmean(np.logaddexp(0, -scale * each).mean() for each in margins), bounds=(0, MOST_SURENESS)
        )
        return replace(self.models[fold], sureness=float(loss.x))

    def figures(self, grouped: bool = True) -> dict[str, float]:
        """Means over books, each scored by networks that had not seen its family."""
        values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for sample, plan in self._scored:
            rank = np.argsort(plan.order) if grouped else plan.by_page
            wrong = np.less.outer(sample.position, sample.position) & np.greater.outer(rank, rank)
            values[f"{sample.kind}_distance"][sample.book].append(2 * wrong.sum() / (len(rank) * (len(rank) - 1)))
            if len(sample.requires) >= LEAST_REFERENCES and (
                sample.kind == "book" or len(values["topic_distance"][sample.book]) == 1
            ):
                referring, cited = sample.references(plan.pairs)
                weights, cited = plan.needs[referring], cited[referring]
                strongest = np.argsort(-weights)[: len(sample.requires)]
                values["links_broken"][sample.book].append(fmean(rank[a] > rank[b] for a, b in sample.requires))
                values["links_found"][sample.book].append(cited[strongest].sum() / len(sample.requires))
                values["strongest_weight"][sample.book].append(weights[strongest].mean())
        return {name: fmean(fmean(each) for each in books.values() if each) for name, books in sorted(values.items())}
