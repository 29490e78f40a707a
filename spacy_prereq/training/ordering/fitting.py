"""Fit each part of the default ordering."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import ranges, sigmoid
from ...network import Network, fit_network
from ...sequencing.default.pairs import Pairs
from ...sequencing.default.positions import OUTPUTS, Springs, page_inputs
from .samples import SMALLEST_BOOK, Sample

CORPORA_A_STEP, PAIRS_A_STEP = 4, 256
POSITION_UNITS, PROBABILITY_UNITS = 64, 32  # in the hidden layer
POSITION_DECAY, POSITION_RATE = 1.0, 0.005
USUAL_PAGES = 100  # a larger corpus is drawn less often
FAMILY_DAMPING = 0.6  # a family's pairs together weigh as their number to the power of one less this


class Ordering(NamedTuple):
    """A corpus of pages or of topics, and the authors' positions."""

    sample: Sample
    pairs: Pairs
    position: np.ndarray


class Labelled(NamedTuple):
    """Pairs of pages from one sample, each with the probability that a network should give it."""

    family: str
    inputs: np.ndarray  # of shape (pairs, features)
    labels: np.ndarray  # of shape (pairs,)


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


def fit_positions(orderings: Sequence[Ordering], steps: int, seed: int, start: Network | None) -> Network:
    """End to end, through the springs, on a logistic loss over every pair of a corpus."""
    inputs = np.vstack([rows for each in orderings for rows in (each.pairs.inputs(), page_inputs(each.pairs))])
    sizes = np.array([len(each.pairs.source) + each.pairs.size for each in orderings])
    starts, chances = np.cumsum(sizes) - sizes, _chances(orderings)
    drawn = np.zeros(CORPORA_A_STEP, np.intp)

    def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            drawn[:] = random.choice(len(orderings), CORPORA_A_STEP, p=chances)
            yield ranges(starts[drawn], sizes[drawn])

    def gradient(rows: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        gradients = []
        for index, output in zip(drawn.tolist(), np.split(outputs, np.cumsum(sizes[drawn])[:-1]), strict=True):
            _, pairs, position = orderings[index]
            springs = Springs(pairs, *np.split(output, [len(pairs.source)]))
            gaps = np.subtract.outer(springs.positions, springs.positions)
            errors = sigmoid(gaps) - (np.sign(np.subtract.outer(position, position)) + 1) / 2
            gradients.append(springs.gradient(errors.sum(axis=1) / pairs.size**2))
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
    bounds = np.cumsum(
        np.concatenate([np.full(len(each.labels), max(totals[each.family], 1) ** -FAMILY_DAMPING) for each in examples])
    )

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
