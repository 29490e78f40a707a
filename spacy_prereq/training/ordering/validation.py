"""Fit the ordering's parts in turn, each on what the one before made of books that it had not seen."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize_scalar

from ...arrays import sigmoid
from ...network import Network, averaged
from ...sequencing.default import model
from ...sequencing.default.local_search import reading_order
from ...sequencing.default.pair_features import affinity, need_context, topic_context
from ...sequencing.default.pairs import Pairs
from ...sequencing.default.topics import RESOLUTION, group
from .fitting import Labelled, Ordering, fit_positions, fit_probability
from .samples import Sample

Fitted = TypeVar("Fitted")
FOLDS, ALL = 4, -1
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


def _without(pairs: Pairs, dropped: Collection[str]) -> Pairs:
    kept = np.array([name.partition(",")[0] not in dropped for name in pairs.names])
    return replace(
        pairs, flows=pairs.flows * kept[: pairs.flows.shape[1]], traits=pairs.traits * kept[pairs.flows.shape[1] :]
    )


class CrossValidation:
    """`dropped` names the channels and traits that an ablation hides."""

    def __init__(self, samples: Sequence[Sample], steps: int, seeds: int, dropped: Collection[str] = ()) -> None:
        self.samples, self.folds = samples, folds_of(samples)
        self._steps, self._seeds, self._dropped = steps, range(seeds), dropped
        self._fit_pages()
        self._fit_ties()
        self._fit_topics()

    def _by_fold(self, fit: Callable[[list[int]], Fitted]) -> dict[int, Fitted]:
        everything = list(range(len(self.samples)))
        return {
            fold: fit([n for n in everything if self.folds[n] != fold] or everything) for fold in {ALL, *self.folds}
        }

    def _positions(self, orderings: list[Ordering]) -> Network:
        return averaged([fit_positions(orderings, self._steps, seed) for seed in self._seeds])

    def _probability(self, examples: list[Labelled], decay: float) -> Network:
        return averaged([fit_probability(examples, decay, 2 * self._steps, seed) for seed in self._seeds])

    def _fit_pages(self) -> None:
        samples = self.samples
        self.pairs = [_without(sample.pairs, self._dropped) for sample in samples]
        self._pages = self._by_fold(
            lambda seen: self._positions([Ordering(samples[n], self.pairs[n], samples[n].position) for n in seen])
        )
        self.by_page = [
            model.positions(self._pages[fold], pairs) for fold, pairs in zip(self.folds, self.pairs, strict=True)
        ]

    def _fit_ties(self) -> None:
        samples, together, needs = self.samples, {}, {}
        contexts = [topic_context(pairs) for pairs in self.pairs]
        wider = [need_context(*parts) for parts in zip(self.pairs, contexts, self.by_page, strict=True)]
        for n, (sample, pairs) in enumerate(zip(samples, self.pairs, strict=True)):
            if sample.chapter.max() > 1 and not sample.recut:
                same = sample.chapter[pairs.source] == sample.chapter[pairs.target]
                together[n] = Labelled(sample.family, pairs.inputs(context=contexts[n]), same)
            if sample.requires:
                # A page that refers to no other says nothing of what it needs.
                referring, cited = _references(sample, pairs)
                needs[n] = Labelled(sample.family, pairs.inputs(context=wider[n])[referring], cited[referring])
        self._together = self._by_fold(
            lambda seen: self._probability([together[n] for n in seen if n in together], 0.3)
        )
        self._needs = self._by_fold(lambda seen: self._probability([needs[n] for n in seen if n in needs], 2.0))
        self.together = [
            model.same_topic(self._together[fold], pairs, each)
            for fold, pairs, each in zip(self.folds, self.pairs, contexts, strict=True)
        ]
        self.needs = [
            sigmoid(pairs.through(self._needs[fold], each)[:, 0])
            for fold, pairs, each in zip(self.folds, self.pairs, wider, strict=True)
        ]

    def _fit_topics(self) -> None:
        self.topic, orderings = [], defaultdict(list)
        for n, sample in enumerate(self.samples):
            ties = affinity(self.pairs[n], self.together[n])
            self.topic.append(group(ties))
            others = [sample.chapter, group(ties, resolution=RESOLUTION / 2)] if len(sample.position) > 20 else []
            for topic in (self.topic[n], *others) if self.topic[n].max() > 1 else ():
                if topic.max() > 1:
                    pairs = _without(model.topic_pairs(sample.contents, topic), self._dropped)
                    orderings[n].append(Ordering(sample, pairs, model.topic_means(topic, sample.position)))
        # Material with too few topics to learn from has them ordered as pages are.
        self._topics = self._pages
        if len({self.folds[n] for n in orderings}) > 1:
            self._topics = self._by_fold(lambda seen: self._positions([each for n in seen for each in orderings[n]]))
        self.position = [
            model.arrange(
                self.by_page[n],
                self.topic[n],
                model.positions(self._topics[fold], orderings[n][0].pairs) if orderings[n] else None,
            )
            for n, fold in enumerate(self.folds)
        ]

    def fitted(self, fold: int = ALL) -> model.OrderModel:
        parts = (self._pages, self._topics, self._together, self._needs)
        pages, topics, together, needs = (part[fold] for part in parts)
        return model.OrderModel(pages, topics, together, needs, self._sureness())

    def _sureness(self) -> float:
        margins = [
            (position[pairs.target] - position[pairs.source])
            * np.sign(sample.position[pairs.target] - sample.position[pairs.source])
            for sample, pairs, position in zip(self.samples, self.pairs, self.position, strict=True)
            if sample.kind != "part" and len(pairs.source)
        ]
        loss = minimize_scalar(
            lambda scale: fmean(np.logaddexp(0, -scale * each).mean() for each in margins), bounds=(0, 2)
        )
        return float(loss.x)

    def figures(self, grouped: bool = True) -> dict[str, float]:
        """Means over books, each scored by networks that had not seen its family."""
        values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for n, sample in enumerate(self.samples):
            if sample.kind == "part":
                continue
            rank = (
                np.argsort(reading_order(self.position[n], self.topic[n], self.pairs[n], self.needs[n]))
                if grouped
                else self.by_page[n]
            )
            wrong = np.less.outer(sample.position, sample.position) & np.greater.outer(rank, rank)
            values[f"{sample.kind}_distance"][sample.book].append(2 * wrong.sum() / (len(rank) * (len(rank) - 1)))
            if len(sample.requires) >= LEAST_REFERENCES and (
                sample.kind == "book" or len(values["topic_distance"][sample.book]) == 1
            ):
                referring, cited = _references(sample, self.pairs[n])
                weights, cited = self.needs[n][referring], cited[referring]
                strongest = np.argsort(-weights)[: len(sample.requires)]
                values["links_broken"][sample.book].append(fmean(rank[a] > rank[b] for a, b in sample.requires))
                values["links_found"][sample.book].append(cited[strongest].sum() / len(sample.requires))
                values["strongest_weight"][sample.book].append(weights[strongest].mean())
        return {name: fmean(fmean(each) for each in books.values() if each) for name, books in sorted(values.items())}


def _references(sample: Sample, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, whether its target refers to any page, and whether to this one."""
    codes = [target * pairs.size + source for source, target in sample.requires]
    return np.isin(pairs.target, [target for _, target in sample.requires]), np.isin(
        pairs.target * pairs.size + pairs.source, codes
    )
