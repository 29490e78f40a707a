"""Fit each part of the default ordering."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsqr

from ...arrays import Groups, numbered, ranges, rank_within, sigmoid
from ...network import Network, fit_network
from ...sequencing.default.pairs import Pairs
from ...sequencing.default.positions import OUTPUTS, Springs, page_inputs
from ...sequencing.default.prior import word_features
from .samples import SMALLEST_BOOK, Sample

CORPORA_A_STEP, PAIRS_A_STEP = 4, 256
POSITION_UNITS, PROBABILITY_UNITS = 64, 32  # in the hidden layer
POSITION_DECAY, POSITION_RATE = 1.0, 0.005
USUAL_PAGES = 100  # a larger corpus is drawn less often
REQUIRED_WEIGHT = 0.5
OPENING_WEIGHT, PART_OPENING_WEIGHT, OPENING_PAGES = 0.125, 0.04, 1.5  # A late introduction is a gross error.
PRIOR_DAMPING, PRIOR_STEPS = 1.5, 15
PRIOR_SCALE = 10  # which gives the prior about the spread of the other traits
FAMILY_DAMPING = 0.6  # a family's pairs together weigh as their number to the power of one less this


class Ordering(NamedTuple):
    """A corpus, and its pairs."""

    sample: Sample
    pairs: Pairs


class Labelled(NamedTuple):
    """Pairs of pages from one sample, each with the probability that a network should give it."""

    family: str
    inputs: np.ndarray  # of shape (pairs, features)
    labels: np.ndarray  # of shape (pairs,)
    weight: float = 1.0


def _hidden(start: Network | None, units: int) -> tuple[int]:
    return (len(start.layers[0][1]) if start else units,)


def _chances(orderings: Sequence[Ordering]) -> np.ndarray:
    """Books count alike, those of a large family less, and large corpora less often since they take longer."""
    keys = [(each.sample.cut_from or each.sample.book, each.pairs.size >= SMALLEST_BOOK) for each in orderings]
    alike = Counter(keys)
    books = Counter(
        family for family, _ in {(each.sample.family, key[0]) for each, key in zip(orderings, keys, strict=True)}
    )
    chances = np.array(
        [
            (1 if key[1] else alike[key] ** 0.5 / 2)
            / alike[key]
            * (min(1, USUAL_PAGES / each.pairs.size) / books[each.sample.family]) ** 0.5
            for each, key in zip(orderings, keys, strict=True)
        ]
    )
    return chances / chances.sum()


def _pair_weights(sample: Sample) -> np.ndarray:
    """Of shape (pages, pages). All pairs weigh 1 together. Those of a first page, or of a requirement, weigh more."""
    size = len(sample.position)
    opening = np.exp(-sample.position / OPENING_PAGES) * (OPENING_WEIGHT if sample.whole else PART_OPENING_WEIGHT)
    weights = (1 / size**2 + np.add.outer(opening, opening) / size).astype(np.float32)
    for source, target in sample.requires:
        weights[[source, target], [target, source]] += REQUIRED_WEIGHT / 2 / max(len(sample.requires), size)
    return weights


def fit_prior(samples: Sequence[Sample]) -> np.ndarray:
    """Of shape (word features, PRIORS): ridge regression of a page's place, within its book and within its chapter."""
    books = Counter(sample.family for sample in samples)
    features = sparse.vstack([word_features(sample.contents) for sample in samples], format="csr")
    sizes = np.array([len(sample.position) for sample in samples])
    book, position = np.arange(len(samples)).repeat(sizes), np.concatenate([each.position for each in samples])
    chapter = numbered(book << 32 | np.concatenate([sample.chapter for sample in samples]))[1]
    # A large book, and each book of a large family, counts for less than its pages.
    weights = (np.array([books[sample.family] for sample in samples]) * sizes / USUAL_PAGES)[book] ** -0.25
    return np.column_stack([_fit_places(features, Groups(each), position, weights) for each in (book, chapter)])


def _fit_places(features: sparse.csr_array, groups: Groups, position: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each group's mean is taken out, so that a word says where a page stands and not which book it is from."""

    def centred(values: np.ndarray) -> np.ndarray:
        return (values - groups.mean(values)[groups.labels]).astype(np.float32)

    place = rank_within(groups.labels, -position) / groups.sizes[groups.labels]
    operator = LinearOperator(
        features.shape,
        matvec=lambda table: weights * centred(features @ table.astype(np.float32)),
        rmatvec=lambda errors: centred(weights * errors) @ features,
        dtype=np.float32,
    )
    return lsqr(operator, PRIOR_SCALE * weights * centred(place), damp=PRIOR_DAMPING, iter_lim=PRIOR_STEPS)[0]


def fit_positions(orderings: Sequence[Ordering], steps: int, seed: int, start: Network | None) -> Network:
    """End to end, through the springs, on a logistic loss over every pair of a corpus."""
    inputs = np.vstack([rows for each in orderings for rows in (each.pairs.inputs(), page_inputs(each.pairs))])
    sizes = np.array([len(each.pairs.source) + each.pairs.size for each in orderings])
    starts, chances = np.cumsum(sizes) - sizes, _chances(orderings)
    weights = [_pair_weights(each.sample) for each in orderings]
    drawn = np.zeros(CORPORA_A_STEP, np.intp)

    def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            drawn[:] = random.choice(len(orderings), CORPORA_A_STEP, p=chances)
            yield ranges(starts[drawn], sizes[drawn])

    def gradient(rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        gradients = []
        for index, output in zip(drawn.tolist(), np.split(outputs, np.cumsum(sizes[drawn])[:-1]), strict=True):
            sample, pairs = orderings[index]
            springs = Springs(pairs, *np.split(output, [len(pairs.source)]))
            gaps = np.subtract.outer(springs.positions, springs.positions)
            errors = sigmoid(gaps) - (np.sign(np.subtract.outer(sample.position, sample.position)) + 1) / 2
            gradients.append(springs.gradient((errors * weights[index]).sum(axis=1)))
        return np.vstack(gradients)

    return fit_network(
        inputs,
        OUTPUTS,
        gradient,
        batches,
        hidden=_hidden(start, POSITION_UNITS),
        steps=steps,
        decay=POSITION_DECAY,
        rate=POSITION_RATE,
        seed=seed,
        start=start,
    )


def fit_probability(
    examples: Sequence[Labelled], decay: float, steps: int, seed: int, start: Network | None
) -> Network:
    """A family with many examples counts for less than their number."""
    inputs, labels = np.vstack([each.inputs for each in examples]), np.concatenate([each.labels for each in examples])
    totals: Counter[str] = Counter()
    for each in examples:
        totals[each.family] += len(each.labels)
    weights = [each.weight * max(totals[each.family], 1) ** -FAMILY_DAMPING for each in examples]
    bounds = np.repeat(weights, [len(each.labels) for each in examples]).cumsum()

    def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            yield np.searchsorted(bounds, random.random(PAIRS_A_STEP) * bounds[-1])

    def gradient(rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return (sigmoid(outputs) - labels[rows, None]) / len(rows)

    return fit_network(
        inputs,
        1,
        gradient,
        batches,
        hidden=_hidden(start, PROBABILITY_UNITS),
        steps=steps,
        decay=decay,
        seed=seed,
        start=start,
    )
