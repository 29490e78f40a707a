"""An encoder that is tuned to read an excerpt of a page, and to say where the teaching model is wrong about it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import GELU, Dropout, Linear, Sequential
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from .adapters import AdaptedEncoder, one_thread

OUTPUTS = 6  # the teaching model's: five classes, and "defined"
HIDDEN, DROPOUT = 256, 0.2
PAGES_A_STEP, EPOCHS, RATE = 4, 2, 1e-3
LOGIT_SCALE = 3  # brings the teaching model's logits near the size of the encoder's states


class Excerpt(NamedTuple):
    """The passages of a page that bear on its likeliest concepts, and what the teaching model made of them."""

    title: str
    passages: list[str]
    spans: np.ndarray  # one row of (passage, start, end, concept) for each mention
    evidence: np.ndarray  # (n_mentions,): the log odds that it stands in its concept's definition
    logits: np.ndarray  # (n_concepts, OUTPUTS)
    listed: bool


class Targets(NamedTuple):
    classes: np.ndarray  # (n_concepts,)
    defined: np.ndarray  # (n_concepts,)
    defining: np.ndarray  # (n_mentions,)


class PageReader(AdaptedEncoder):
    @one_thread()
    def __init__(self, base: str) -> None:
        super().__init__(base)
        self.mention = Sequential(Dropout(DROPOUT), Linear(2 * self.width + 1, HIDDEN), GELU())
        self.defines = Linear(HIDDEN, 1)
        self.opinion = Sequential(Linear(OUTPUTS + 1, HIDDEN), GELU())
        self.concept = Sequential(Dropout(DROPOUT), Linear(3 * HIDDEN, HIDDEN), GELU(), Linear(HIDDEN, OUTPUTS))
        self.eval()

    def forward(self, excerpts: Sequence[Excerpt]) -> tuple[torch.Tensor, torch.Tensor]:
        """What to add to the excerpts' `logits`, and to their `evidence`."""
        offsets = np.cumsum([(0, 0, 0, 0), *((len(each.passages), 0, 0, len(each.logits)) for each in excerpts)], 0)
        spans = np.vstack([each.spans + offset for each, offset in zip(excerpts, offsets, strict=False)])
        passages = [passage for each in excerpts for passage in each.passages]
        states = self.read(passages, spans[:, :3], [each.title for each in excerpts for _ in each.passages])
        evidence = self._joined([each.evidence for each in excerpts]) / LOGIT_SCALE
        mentions = self.mention(torch.column_stack([states, evidence]))
        opinions = self.opinion(
            self._joined([np.insert(each.logits / LOGIT_SCALE, 0, each.listed, 1) for each in excerpts])
        )
        owner = self.tensor(spans[:, 3:]).expand_as(mentions)
        pooled = [
            torch.zeros_like(opinions).scatter_reduce(0, owner, mentions, how, include_self=False)
            for how in ("mean", "amax")
        ]
        return self.concept(torch.column_stack([*pooled, opinions])), self.defines(mentions)[:, 0]

    @one_thread()
    def changes(self, excerpt: Excerpt) -> tuple[np.ndarray, np.ndarray]:
        """`forward`, for one page."""
        with torch.inference_mode():
            logits, evidence = self([excerpt])
        return logits.cpu().numpy(), evidence.cpu().numpy()

    def fit(self, pages: Sequence[tuple[Excerpt, Targets]], epochs: int = EPOCHS, rate: float = RATE) -> None:
        """The excerpts must come from teaching models that have not seen them, as a user's pages will."""
        random = np.random.default_rng(0)
        drawn = [pages[number] for _ in range(epochs) for number in random.permutation(len(pages))]
        self.train()
        self.tune([drawn[at : at + PAGES_A_STEP] for at in range(0, len(drawn), PAGES_A_STEP)], self._loss, rate)
        self.eval()

    def _loss(self, pages: Sequence[tuple[Excerpt, Targets]]) -> torch.Tensor:
        excerpts, targets = zip(*pages, strict=True)
        classes, defined, defining = map(self._joined, zip(*targets, strict=True))
        logits, evidence = self(excerpts)
        logits = logits + self._joined([each.logits for each in excerpts])
        evidence = evidence + self._joined([each.evidence for each in excerpts])
        return (
            cross_entropy(logits[:, :-1], classes.long())
            + binary_cross_entropy_with_logits(logits[:, -1], defined)
            + binary_cross_entropy_with_logits(evidence, defining)
        )

    def _joined(self, parts: Sequence[np.ndarray]) -> torch.Tensor:
        return self.tensor(np.concatenate(parts)).float()
