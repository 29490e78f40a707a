"""From a page's mentions to their scores, and from the page network's outputs to what a record keeps."""

import numpy as np

from ...arrays import sigmoid
from ...features import on_page
from ...features.in_corpus import CARRIED, SIGNAL
from ...features.on_page import HEADS
from ...features.page import Page
from ...text.templates import buckets, summed_weights

BITS = 18
WEIGHT_STEP = 1 / 256
SUREST = 12  # log odds


def taught_alone(signals: np.ndarray) -> np.ndarray:
    """For each concept, the page network's probability that the page teaches it."""
    return sigmoid(signals[:, SIGNAL["taught_odds"]].astype(np.float32))


def mention_logits(page: Page, table: np.ndarray, templates: tuple[str, ...]) -> np.ndarray:
    """Of shape (n_mentions, len(HEADS)): the weights of these templates' hashes, and of the sentence's words."""
    tokens = page.tokens
    words = table.take(buckets(tokens["word"], BITS), axis=0)
    sentences = np.add.reduceat(words, tokens.sentence_starts[:-1], dtype=np.int32)[:, : len(HEADS)]
    steps = sentences[tokens.sentence[page.mentions.first]]
    steps += summed_weights(page.hashes_of(templates), table, BITS)[:, : len(HEADS)]
    return np.multiply(steps, WEIGHT_STEP, dtype=np.float32)


def to_signals(features: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Of shape (n_concepts, len(SIGNALS)), from the page network's inputs and its logits for the four classes."""
    other, taught, earlier, later = outputs.T
    used = np.logaddexp(earlier, later)
    odds = [taught - np.logaddexp(other, used), np.logaddexp(taught, used) - other, later - earlier]
    by_name = dict(zip(on_page.COLUMNS, features.T, strict=True))
    return np.column_stack([*np.clip(odds, -SUREST, SUREST), *(by_name[name] for name in CARRIED)]).astype(np.float16)
