"""A pretrained encoder that is tuned through low-rank adapters, with the layers that a subclass puts on top."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors import SafetensorError
from transformers import AutoModel, AutoTokenizer, BatchEncoding
from transformers.utils.logging import disable_progress_bar

from spacy_prereq import InputError

FILES = "config.json model.safetensors tokenizer.json tokenizer_config.json"
RANK = 16
LONGEST_TEXT = 192  # word pieces
WARM_UP = 0.05  # of the steps
HALF_PRECISION = torch.cpu._is_avx512_bf16_supported()  # several times as fast, on processors that have it
Batch = TypeVar("Batch")


@contextmanager
def one_thread() -> Iterator[None]:
    """A process that has started OpenMP's threads hangs when it is forked, and their number changes the rounding."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class AdaptedEncoder(torch.nn.Module):
    @one_thread()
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
        self.encoder, self.width = inject_adapter_in_model(adapters, encoder), encoder.config.hidden_size
        for weights in self._tuned().values():
            weights.data = weights.data.float()

    def read(self, texts: list[str], spans: np.ndarray, titles: list[str] | None = None) -> torch.Tensor:
        """Of shape (n_spans, 2 * width): the states of the first and last pieces of each span.

        `spans` has rows of (text, start, end), in characters. A span past the cut is read at the last piece.
        A text's title is read after it.
        """
        batch: BatchEncoding = self.tokenizer(
            texts,
            titles,
            padding=True,
            pad_to_multiple_of=4,  # Each new shape costs a new kernel.
            truncation=True,
            max_length=LONGEST_TEXT,
            return_offsets_mapping=True,
            return_tensors="np",
        )
        starts, ends = np.moveaxis(batch.pop("offset_mapping"), -1, 0)
        in_text = np.array([batch.sequence_ids(number) for number in range(len(texts))]) == 0
        row, start, end = spans.astype(np.int64).T
        last = (in_text[row] & (starts[row] < end[:, None])).sum(1)
        first = np.minimum((in_text[row] & (ends[row] <= start[:, None])).sum(1) + 1, last)
        with torch.autocast("cpu", torch.bfloat16, enabled=HALF_PRECISION):
            states = self.encoder(**{name: self.tensor(values) for name, values in batch.items()}).last_hidden_state
        return states[self.tensor(row[:, None]), self.tensor(np.column_stack([first, last]))].flatten(1).float()

    def tensor(self, values: np.ndarray) -> torch.Tensor:
        """On the encoder's device."""
        return torch.as_tensor(values, device=self.encoder.device)

    def tune(self, batches: Sequence[Batch], loss: Callable[[Batch], torch.Tensor], rate: float) -> None:
        """One step for each batch. The weights are then rounded as they will be saved."""
        optimizer = torch.optim.AdamW(self._tuned().values(), rate)
        for step, batch in enumerate(batches):
            share = min(1, (step + 1) / (WARM_UP * len(batches))) * (1 - step / len(batches))
            optimizer.param_groups[0]["lr"] = rate * share
            optimizer.zero_grad()
            loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(self._tuned().values(), 1.0)
            optimizer.step()
        self.from_arrays(self.to_arrays())

    def _tuned(self) -> dict[str, torch.nn.Parameter]:
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: weights.detach().half().cpu().numpy() for name, weights in self._tuned().items()}

    @one_thread()
    def from_arrays(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, weights in self._tuned().items():
            weights.data = self.tensor(arrays[name]).float()
