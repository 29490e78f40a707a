"""Predictions for pages that stand end to end."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import slices
from ..features.page import Page
from .protocol import Prediction


def joined_prediction(parts: Sequence[Prediction]) -> Prediction:
    """That of `features.joining.joined`, from each page's own."""
    filled = [part for part in parts if len(part.scores)] or parts[:1]
    return Prediction._make(None if each[0] is None else np.concatenate(each) for each in zip(*filled, strict=True))


def parted_prediction(whole: Prediction, pages: Sequence[Page]) -> Iterator[Prediction]:
    """Each page's own, from that of them all."""
    by_page = (
        slices(np.cumsum([0, *sizes])) for sizes in (map(len, pages), [len(page.mentions.first) for page in pages])
    )
    for concepts, mentions in zip(*by_page, strict=True):
        rows = concepts, mentions, concepts, concepts
        yield Prediction._make(None if each is None else each[own] for each, own in zip(whole, rows, strict=True))
