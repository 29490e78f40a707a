"""An encoder that is tuned to say which phrase of a sentence the sentence defines."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from .adapters import AdaptedEncoder, one_thread

HIDDEN, BATCH = 256, 32
RATE, ADJUSTING_RATE = 2e-3, 2e-4
PRIOR = -3  # Few phrases are being defined.


class Sentence(NamedTuple):
    text: str
    spans: np.ndarray  # rows of (start, end, output): character offsets, and which of the two outputs judges it
    labels: np.ndarray  # for each span: 1, 0, or NaN where it is not known


class SpanScorer(AdaptedEncoder):
    @one_thread()
    def __init__(self, base: str) -> None:
        super().__init__(base)
        self.head = torch.nn.Sequential(
            torch.nn.Linear(2 * self.width, HIDDEN), torch.nn.GELU(), torch.nn.Linear(HIDDEN, 2)
        )
        self.eval()

    def forward(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        """A logit for each span of each sentence."""
        row: np.ndarray = np.repeat(np.arange(len(sentences)), [len(each.spans) for each in sentences])
        start, end, output = np.vstack([each.spans for each in sentences]).astype(np.int64).T
        logits = self.head(self.read([each.text for each in sentences], np.column_stack([row, start, end])))
        return logits.gather(1, self.tensor(output[:, None]))[:, 0] + PRIOR

    @one_thread()
    def score(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        scores: dict[int, np.ndarray] = {}
        with torch.inference_mode():
            for batch in _by_length(sentences, np.arange(len(sentences)), BATCH // 2):
                chosen = [sentences[index] for index in batch]
                parts = self(chosen).split([len(sentence.spans) for sentence in chosen])
                scores |= {index: part.numpy() for index, part in zip(batch, parts, strict=True)}
        return [scores[index] for index in range(len(sentences))]

    def loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        labels = self.tensor(np.concatenate([sentence.labels for sentence in sentences])).float()
        known = ~labels.isnan()
        return binary_cross_entropy_with_logits(self(sentences)[known], labels[known], reduction="sum") / BATCH


def tuned_scorer(
    base: str, sentences: Sequence[Sentence], epochs: int, seed: int, start: Mapping[str, np.ndarray] | None
) -> SpanScorer:
    torch.manual_seed(seed)
    scorer, random = SpanScorer(base), np.random.default_rng(seed)
    if start:
        scorer.from_arrays(start)
    batches = [
        [sentences[index] for index in batch]
        for _ in range(epochs)
        for batch in _shuffled(sentences, random.permutation(len(sentences)), random)
    ]
    scorer.tune(batches, scorer.loss, ADJUSTING_RATE if start else RATE)
    return scorer


def _by_length(sentences: Sequence[Sentence], indexes: np.ndarray, size: int) -> Iterator[list[int]]:
    """Sentences of like length need little padding."""
    ranked = sorted(indexes.tolist(), key=lambda index: len(sentences[index].text))
    return (ranked[start : start + size] for start in range(0, len(ranked), size))


def _shuffled(sentences: Sequence[Sentence], order: np.ndarray, random: np.random.Generator) -> list[list[int]]:
    pools = np.array_split(order, len(order) // (50 * BATCH) + 1)
    batches = [batch for pool in pools for batch in _by_length(sentences, pool, BATCH)]
    return [batches[index] for index in random.permutation(len(batches))]
