"""Fit the models that find alternatives, and score them on families of sources that they have not seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import pack, prefixed
from ...features.columns import stack
from ...schema import Chain
from ...sequencing.alternatives import MODELS, are_same, chances
from ...sequencing.alternatives.features import Candidates, candidates_of
from .material import Material, Pile
from .regression import fit_regression

COST = 0.3
CHAPTER_PAGES = 7
ALONE_WEIGHT = 0.3  # of a pair within one course, all of which are taken to differ
USUAL_PAIRS, FEW_PAIRS = 20, 5  # A pile with many labelled pairs weighs less for each, so that none rules.
RULE_THRESHOLDS = np.arange(0.1, 0.8, 0.025)


class Sample(NamedTuple):
    """A pile as a user might bring it."""

    pile: Pile
    view: str
    candidates: Candidates
    labels: np.ndarray  # for each candidate


def fit_alternatives(material: Material) -> tuple[bytes, dict[str, float]]:
    """The weights, and their figures by cross-validation."""
    samples = [sample for pile in material.piles() for sample in _samples(pile, material)]
    return pack(_fit(samples)), cross_validate(samples)


def cross_validate(samples: Sequence[Sample]) -> dict[str, float]:
    counts: Counter[tuple[str, str]] = Counter()
    for family in sorted({sample.pile.family for sample in samples}):
        arrays = _fit([sample for sample in samples if sample.pile.family != family])
        for pile, view, candidates, labels in (sample for sample in samples if sample.pile.family == family):
            said = are_same(candidates, chances(candidates, arrays))
            counts[view, "right"] += int((said & labels).sum())
            counts[view, "said"] += int(said.sum())
            counts[view, "wanted"] += len(pile.same)
            counts[view, "pages"] += sum(map(len, pile.sources))
    figures = {"pairs": counts["sources", "wanted"], "rule_f1": _rule_f1(samples)}
    for view in ("sources", "mixed"):
        figures[f"{view}_f1"] = 2 * counts[view, "right"] / (counts[view, "said"] + counts[view, "wanted"])
    for view in ("chapters", "alone"):
        figures[f"{view}_pairs_a_page"] = counts[view, "said"] / counts[view, "pages"]
    return {name: round(value, 3) for name, value in figures.items()}


def _samples(pile: Pile, material: Material) -> Iterator[Sample]:
    """A pile has a folder and an order for each source, or is mixed in one folder. A course may be in chapters."""
    records = [record for source in pile.sources for record in source]
    ids = [record.id for record in records]
    roles = material.sequencer(pile.family).decide(records, material.classifier)
    if len(pile.sources) > 1:
        chains = [Chain(tuple(record.id for record in source), "the labels") for source in pile.sources]
        views = {"sources": ([id.partition("/")[0] for id in ids], chains), "mixed": ([""] * len(ids), [])}
    else:
        views = {"chapters": ([str(n // CHAPTER_PAGES) for n in range(len(ids))], []), "alone": ([""] * len(ids), [])}
    for view, (sources, chains) in views.items():
        for document, source in zip(roles.documents, sources, strict=True):
            document.source = source
        if candidates := candidates_of(roles.table, roles.documents, chains):
            pairs = zip(candidates.first, candidates.second, strict=True)
            labels = np.array([frozenset((ids[first], ids[second])) in pile.same for first, second in pairs])
            yield Sample(pile, view, candidates, labels)


def _fit(samples: Sequence[Sample]) -> dict[str, np.ndarray]:
    inputs = np.vstack([stack(each.candidates.columns, len(each.labels)) for each in samples])
    labels = np.concatenate([each.labels for each in samples])
    rivals = np.concatenate([each.candidates.rivals for each in samples])
    weights = np.repeat([_weight(each.pile) for each in samples], [len(each.labels) for each in samples])
    arrays: dict[str, np.ndarray] = {}
    for wanted, name in MODELS.items():
        rows = rivals == wanted
        network = fit_regression(inputs[rows], labels[rows], weights[rows], COST)
        arrays |= prefixed(name, network.to_arrays(samples[0].candidates.columns))
    return arrays


def _weight(pile: Pile) -> float:
    return (USUAL_PAIRS / (len(pile.same) + FEW_PAIRS)) ** 0.5 if pile.same else ALONE_WEIGHT


def _rule_f1(samples: Sequence[Sample]) -> float:
    """Of the rival: pages that are each other's likest in their sources, at the threshold that is best on these."""
    piles = [sample for sample in samples if sample.view == "sources"]
    labels, wanted = np.concatenate([each.labels for each in piles]), sum(len(each.pile.same) for each in piles)
    columns = [each.candidates.columns for each in piles]
    likeness = np.concatenate([each["likeness"] * (each["least lead"] > 0) for each in columns])
    return float(max(2 * labels[likeness > t].sum() / ((likeness > t).sum() + wanted) for t in RULE_THRESHOLDS))
