"""Adjusted weights are tried on held-out pages against those that they started from, and the worse are dropped."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from .. import registry
from ..classifiers.protocol import Classifier
from ..sequencing.sequencer import Sequencer
from ..sequencing.weights import Weights
from .scoring import OrderedBook, score_ordering

FEWEST_ORDERED = 6  # pages, so that each half has an order to learn
LEAST_ORDER_GAIN = 0.05  # Between two orders of a few pages, a smaller difference is luck.


class Trial(NamedTuple):
    """Its text tells a user what was compared, and which weights were kept."""

    measure: str  # what the figures are or, if there are none, why
    before: float | None = None
    after: float | None = None
    adopted: bool = False

    def __str__(self) -> str:
        if self.before is None or self.after is None:
            return f"{self.measure}, so nothing can show a gain. The weights stay as they were."
        verdict = (
            "The adjusted weights are kept."
            if self.adopted
            else "That is no clear gain, so the weights stay as they were."
        )
        return f"{self.measure}: {self.before:.3f} before training, {self.after:.3f} after. {verdict}"


def adjust_ordering(
    books: Sequence[OrderedBook], classifier: Classifier, sequencer: Sequencer
) -> tuple[Weights, Trial | None]:
    """The default ordering is tried on each half of the pages, once fitted on the other. Any other starts afresh."""
    fit = registry.ordering_trainers.get(sequencer.method)

    def fitted(seen: Sequence[OrderedBook]) -> Sequencer:
        return replace(sequencer, weights=sequencer.weights.updated(fit(seen, classifier, sequencer)))

    if sequencer.method != "default":
        return fitted(books).weights, None
    long = [book for book in books if len(book) >= FEWEST_ORDERED]
    if not long:
        return sequencer.weights, Trial(f"No order has {FEWEST_ORDERED} pages")
    # Whole books are the fairer test. A single one gives every other page.
    halves = [long[start::2] if len(long) > 1 else [long[0][start::2]] for start in (0, 1)]
    before = fmean(score_ordering(half, classifier, sequencer) for half in halves)
    after = fmean(score_ordering(unseen, classifier, fitted(seen)) for seen, unseen in (halves, halves[::-1]))
    trial = Trial("Pairs of held-out pages in the wrong order", before, after, after < before - LEAST_ORDER_GAIN)
    return fitted(books).weights if trial.adopted else sequencer.weights, trial
