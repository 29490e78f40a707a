"""Fit the default ordering's networks in turn, each on what the ones before it made of books they had not seen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from ...network import Network, averaged
from ...sequencing.default.contents import Contents
from ...sequencing.default.model import OrderModel, Plan, pair_units, topic_means
from ...sequencing.default.pair_features import affinity
from ...sequencing.default.pairs import Pairs
from ...sequencing.default.topics import RESOLUTION, group
from .fitting import Labelled, Ordering, fit_positions, fit_probability
from .samples import Sample

Lesson = TypeVar("Lesson")
ALL = -1  # the fold whose model sees every sample
TOGETHER_DECAY, NEEDS_DECAY = 0.3, 2.0
REGROUPED_PAGES = 20  # past which a sample's topics are also taken as its authors' chapters, and twice as coarse


class StagedFit:
    """`models` has one for each fold, which has not seen that fold's samples, and `plans` one for each sample.

    The plans are those that predict: each takes its fold's networks as they are fitted. With `start`, its networks
    are adjusted, and one that the samples have no labels for is kept. `pair` is for ablations to hide features.
    """

    def __init__(
        self,
        samples: Sequence[Sample],
        folds: Sequence[int],
        steps: int,
        seeds: int = 1,
        start: OrderModel | None = None,
        pair: Callable[[Contents], Pairs] = pair_units,
    ) -> None:
        self.samples, self.folds, self._seeds, self._start = samples, folds, range(seeds), start
        self.models = dict.fromkeys({ALL, *folds}, start or _unfitted())
        self.plans = [Plan(self.models[ALL], sample.contents, pair) for sample in samples]
        positions = partial(fit_positions, steps=steps)
        self._fit("pages", positions, self._lessons(_page_lessons))
        self._fit("together", partial(fit_probability, decay=TOGETHER_DECAY, steps=2 * steps), self._lessons(_chapters))
        needs = self._lessons(_references) or (self._lessons(_no_later_needs) if start else {})
        self._fit("needs", partial(fit_probability, decay=NEEDS_DECAY, steps=2 * steps), needs)
        topics = self._lessons(_topic_lessons)
        if start or len({folds[n] for n in topics}) > 1:
            self._fit("topics", positions, topics)
        else:  # Material with too few topics to learn from has them ordered as pages are.
            self._use("topics", {fold: model.pages for fold, model in self.models.items()})

    def _lessons(self, make: Callable[[Sample, Plan], list[Lesson]]) -> dict[int, list[Lesson]]:
        made = enumerate(map(make, self.samples, self.plans))
        return {n: lessons for n, lessons in made if lessons}

    def _fit(self, name: str, fit: Callable[..., Network], lessons: Mapping[int, list[Lesson]]) -> None:
        if self._start and not lessons:
            return
        start, networks = self._start and getattr(self._start, name), {}
        for fold in self.models:
            numbers = [n for n in lessons if self.folds[n] != fold] or list(lessons)
            seen = [lesson for n in numbers for lesson in lessons[n]]
            networks[fold] = averaged([fit(seen, seed=seed, start=start) for seed in self._seeds])
        self._use(name, networks)

    def _use(self, name: str, networks: Mapping[int, Network]) -> None:
        self.models = {fold: replace(model, **{name: networks[fold]}) for fold, model in self.models.items()}  # type: ignore[arg-type]
        for plan, fold in zip(self.plans, self.folds, strict=True):
            plan.model = self.models[fold]


def _unfitted() -> OrderModel:
    """Its networks have no layers, so a step that is asked for before its network is fitted fails."""
    empty = Network(np.zeros(0), np.zeros(0), [])
    return OrderModel(empty, empty, empty, empty, sureness=1.0)


def _page_lessons(sample: Sample, plan: Plan) -> list[Ordering]:
    return [Ordering(sample, plan.pairs, sample.position)]


def _chapters(sample: Sample, plan: Plan) -> list[Labelled]:
    if sample.chapter.max() <= 1 or sample.cut_from:
        return []
    same = sample.chapter[plan.pairs.source] == sample.chapter[plan.pairs.target]
    return [Labelled(sample.family, plan.pairs.inputs(context=plan.topic_context), same)]


def _references(sample: Sample, plan: Plan) -> list[Labelled]:
    """A page that refers to no other says nothing of what it needs."""
    if not sample.requires:
        return []
    referring, cited = sample.references(plan.pairs)
    return [Labelled(sample.family, plan.pairs.inputs(context=plan.need_context())[referring], cited[referring])]


def _no_later_needs(sample: Sample, plan: Plan) -> list[Labelled]:
    """With no references to go by, an order still says that no page needs a later one. The rest stays as it was."""
    pairs, context = plan.pairs, plan.need_context()
    earlier = sample.position[pairs.source] < sample.position[pairs.target]
    labels = plan.needs_by(plan.model.needs) * earlier
    return [Labelled(sample.family, pairs.inputs(context=context), labels)] if len(labels) else []


def _topic_lessons(sample: Sample, plan: Plan) -> list[Ordering]:
    groupings = [plan.topic]
    if len(sample.position) > REGROUPED_PAGES:
        groupings += [sample.chapter, group(affinity(plan.pairs, plan.together), resolution=RESOLUTION / 2)]
    paired = [(topic, plan.topic_pairs(topic)) for topic in groupings]
    if paired[0][1] is None:
        return []
    return [Ordering(sample, pairs, topic_means(topic, sample.position)) for topic, pairs in paired if pairs]
