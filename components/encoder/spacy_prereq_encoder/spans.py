"""A sentence encoder, tuned through low-rank adapters to say which phrase of a sentence the sentence defines."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors import SafetensorError
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoModel, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from spacy_prereq import InputError

FILES = "config.json model.safetensors tokenizer.json tokenizer_config.json"
RANK, HIDDEN = 16, 256
LONGEST_SENTENCE = 192  # word pieces
BATCH = 32
RATE, ADJUSTING_RATE = 2e-3, 2e-4
PRIOR = -3  # Few phrases are being defined.
HALF_PRECISION = torch.cpu._is_avx512_bf16_supported()  # several times as fast, on processors that have it


class Sentence(NamedTuple):
    text: str
    spans: np.ndarray  # rows of (start, end, output): character offsets, and which of the two outputs judges it
    labels: np.ndarray  # for each span: 1, 0, or NaN where it is not known


@contextmanager
def _one_thread() -> Iterator[None]:
    """A process that has started OpenMP's threads hangs when it is forked, and their number changes the rounding."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class SpanScorer(torch.nn.Module):
    @_one_thread()
    def __init__(self, base: str) -> None:
        super().__init__()
        disable_progress_bar()
        download = f"run `hf download {base} {FILES} --force-download`"
        advice = f"the folder needs {FILES}" if Path(base).is_dir() or Path(base).is_absolute() else download
        fault = InputError(f"{base}: the encoder is missing, incomplete or damaged; {advice}")
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(base, local_files_only=True)
            encoder = AutoModel.from_pretrained(
                base, local_files_only=True, use_safetensors=True, attn_implementation="eager"
            )
        except (OSError, ValueError, SafetensorError) as error:
            raise fault from error
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):  # Without its files, it loads with no words.
            raise fault
        encoder.pooler = None
        encoder.to(torch.bfloat16 if HALF_PRECISION else torch.float32)
        adapters = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=["query", "key", "value", "dense"])
        self.encoder = inject_adapter_in_model(adapters, encoder)
        width = encoder.config.hidden_size
        self.head = torch.nn.Sequential(torch.nn.Linear(2 * width, HIDDEN), torch.nn.GELU(), torch.nn.Linear(HIDDEN, 2))
        for weights in self._tuned().values():
            weights.data = weights.data.float()
        self.eval()

    def forward(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        """A logit for each span of each sentence. A span past the cut is read at the last piece."""
        batch = self.tokenizer(
            [sentence.text for sentence in sentences],
            padding=True,
            pad_to_multiple_of=4,  # Each new shape costs a new kernel.
            truncation=True,
            max_length=LONGEST_SENTENCE,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = batch.pop("offset_mapping").unbind(-1)
        row = torch.from_numpy(np.repeat(np.arange(len(sentences)), [len(each.spans) for each in sentences]))
        start, end, output = torch.from_numpy(np.vstack([each.spans for each in sentences])).long().T
        real = (ends > 0)[row]
        last = (real & (starts[row] < end[:, None])).sum(1)
        first = torch.minimum((real & (ends[row] <= start[:, None])).sum(1) + 1, last)
        with torch.autocast("cpu", torch.bfloat16, enabled=HALF_PRECISION):
            states = self.encoder(**batch).last_hidden_state.float()
        logits = self.head(torch.cat([states[row, first], states[row, last]], 1))
        return logits.gather(1, output[:, None])[:, 0] + PRIOR

    @_one_thread()
    def score(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        scores: dict[int, np.ndarray] = {}
        with torch.inference_mode():
            for batch in _by_length(sentences, np.arange(len(sentences)), BATCH // 2):
                chosen = [sentences[index] for index in batch]
                parts = self(chosen).split([len(sentence.spans) for sentence in chosen])
                scores |= {index: part.numpy() for index, part in zip(batch, parts, strict=True)}
        return [scores[index] for index in range(len(sentences))]

    def fit(self, sentences: Sequence[Sentence], epochs: int, rate: float, random: np.random.Generator) -> None:
        batches = [
            batch for _ in range(epochs) for batch in _shuffled(sentences, random.permutation(len(sentences)), random)
        ]
        if not batches:
            return
        optimizer = torch.optim.AdamW(self._tuned().values(), rate)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(1, (step + 1) / (0.05 * len(batches))) * (1 - step / len(batches))
        )
        for batch in batches:
            chosen = [sentences[index] for index in batch]
            labels = torch.from_numpy(np.concatenate([sentence.labels for sentence in chosen])).float()
            known = ~labels.isnan()
            loss = binary_cross_entropy_with_logits(self(chosen)[known], labels[known], reduction="sum") / BATCH
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._tuned().values(), 1.0)
            optimizer.step()
            schedule.step()

    def _tuned(self) -> dict[str, torch.nn.Parameter]:
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: weights.detach().half().numpy() for name, weights in self._tuned().items()}

    @_one_thread()
    def from_arrays(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, weights in self._tuned().items():
            weights.data = torch.from_numpy(arrays[name]).float()


def tuned_scorer(
    base: str, sentences: Sequence[Sentence], epochs: int, seed: int, start: Mapping[str, np.ndarray] | None
) -> SpanScorer:
    torch.manual_seed(seed)
    scorer = SpanScorer(base)
    if start:
        scorer.from_arrays(start)
    scorer.fit(sentences, epochs, ADJUSTING_RATE if start else RATE, np.random.default_rng(seed))
    scorer.from_arrays(scorer.to_arrays())  # rounded as they will be saved
    return scorer


def _by_length(sentences: Sequence[Sentence], indexes: np.ndarray, size: int) -> Iterator[list[int]]:
    """Sentences of like length need little padding."""
    ranked = sorted(indexes.tolist(), key=lambda index: len(sentences[index].text))
    return (ranked[start : start + size] for start in range(0, len(ranked), size))


def _shuffled(sentences: Sequence[Sentence], order: np.ndarray, random: np.random.Generator) -> list[list[int]]:
    pools = np.array_split(order, len(order) // (50 * BATCH) + 1)
    batches = [batch for pool in pools for batch in _by_length(sentences, pool, BATCH)]
    return [batches[index] for index in random.permutation(len(batches))]
