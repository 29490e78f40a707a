"""Fit the default ordering's parts in turn, each on what the ones before it made of books they had not seen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from ...folds import ALL, parts_by_fold
from ...network import Network, averaged
from ...sequencing.default.model import OrderModel, Plan
from .fitting import Labelled, Ordering, fit_positions, fit_prior, fit_probability
from .samples import Sample

Lesson = TypeVar("Lesson")
TOGETHER_DECAY, NEEDS_DECAY = 0.3, 1.0
NEEDS_STEPS = 5  # times those of the positions, which each take far longer
AUTHORS_WEIGHT = 0.5  # of a cross-reference, which is often a mere aside, beside 1 for a page labelled to read first


class StagedFit:
    """`models` has one for each fold, which has not seen that fold's samples, and `plans` one for each sample.

    The plans are those that predict: each takes its fold's parts as they are fitted. With `start`, its prior is kept,
    its networks are adjusted, and one that the samples have no labels for is kept too.
    """

    def __init__(
        self,
        samples: Sequence[Sample],
        folds: Sequence[int],
        steps: int,
        seeds: int = 1,
        start: OrderModel | None = None,
        plan: Callable[..., Plan] = Plan,
    ) -> None:
        self.samples, self.folds, self._seeds, self._start = samples, folds, range(seeds), start
        self.models = dict.fromkeys({ALL, *folds}, start or _unfitted())
        self.plans = [plan(self.models[ALL], sample.contents, sample.places) for sample in samples]
        if not start:
            self._use("prior", self._fitted(fit_prior, self._lessons(_whole_books)))
        self._fit("pages", partial(fit_positions, steps=steps), self._lessons(_orderings))
        self._fit("together", partial(fit_probability, decay=TOGETHER_DECAY, steps=2 * steps), self._lessons(_chapters))
        needs = self._lessons(_references) or (self._lessons(_no_later_needs) if start else {})
        self._fit("needs", partial(fit_probability, decay=NEEDS_DECAY, steps=NEEDS_STEPS * steps), needs)

    def _lessons(self, make: Callable[[Sample, Plan], Lesson | None]) -> dict[int, Lesson]:
        made = enumerate(map(make, self.samples, self.plans))
        return {n: lesson for n, lesson in made if lesson is not None}

    def _fitted(self, fit: Callable[[list[Lesson]], Any], lessons: Mapping[int, Lesson]) -> dict[int, Any]:
        return parts_by_fold(list(lessons.values()), [self.folds[n] for n in lessons], fit, self.models)

    def _fit(self, name: str, fit: Callable[..., Network], lessons: Mapping[int, Lesson]) -> None:
        def fit_all(seen: list[Lesson]) -> Network:
            start = self._start and getattr(self._start, name)
            return averaged([fit(seen, seed=seed, start=start) for seed in self._seeds])

        if lessons or not self._start:
            self._use(name, self._fitted(fit_all, lessons))

    def _use(self, name: str, parts: Mapping[int, Any]) -> None:
        self.models = {fold: replace(model, **{name: parts[fold]}) for fold, model in self.models.items()}
        for plan, fold in zip(self.plans, self.folds, strict=True):
            plan.model = self.models[fold]


def _unfitted() -> OrderModel:
    """Its networks have no layers, so a step that is asked for before its network is fitted fails."""
    empty = Network(np.zeros(0), np.zeros(0), [])
    return OrderModel(empty, empty, empty, sureness=1.0)


def _whole_books(sample: Sample, plan: Plan) -> Sample | None:
    return sample if sample.whole and not sample.places and not sample.cut_from else None


def _orderings(sample: Sample, plan: Plan) -> Ordering | None:
    return None if sample.places else Ordering(sample, plan.pairs)


def _chapters(sample: Sample, plan: Plan) -> Labelled | None:
    if sample.chapter.max() <= 1 or sample.cut_from or sample.kind == "pile":
        return None
    same = sample.chapter[plan.pairs.source] == sample.chapter[plan.pairs.target]
    return Labelled(sample.family, plan.pairs.inputs(context=[plan.topic_context]), same)


def _references(sample: Sample, plan: Plan) -> Labelled | None:
    if not sample.requires:
        return None
    known, required = sample.references(plan.pairs)
    inputs = plan.pairs.inputs(np.flatnonzero(known), plan.need_context(sample.places))
    if sample.origin == "labelled":
        return Labelled(sample.family, inputs, required[known])
    return Labelled(f"{sample.family}'s authors", inputs, required[known], AUTHORS_WEIGHT)


def _no_later_needs(sample: Sample, plan: Plan) -> Labelled | None:
    """With no references to go by, an order still says that no page needs a later one. The rest stays as it was."""
    pairs = plan.pairs
    labels = plan.needs_in(None) * (sample.position[pairs.source] < sample.position[pairs.target])
    return Labelled(sample.family, pairs.inputs(context=plan.need_context(None)), labels) if len(labels) else None
