"""Small operations on arrays that several stages share."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from .schema import InputError

MODEL_FORMAT = 2  # From 2 on, weights are saved with the names of their features.
FEW_ROWS = 200  # Below this, NumPy's own sorts are as quick as ours.
GREATEST_LOGIT, LEAST_PROBABILITY = 30, 1e-5  # so that nothing overflows


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """Probabilities, from log odds."""
    return 1 / (1 + np.exp(-np.clip(logits, -GREATEST_LOGIT, GREATEST_LOGIT)))


def logit(probabilities: np.ndarray) -> np.ndarray:
    """Log odds, which are finite even for 0 and 1."""
    clipped = np.clip(probabilities, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return np.log(clipped / (1 - clipped))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Probabilities of shape (n_rows, n_classes), where each row adds up to 1."""
    logits = np.asfortranarray(logits)  # Across a few classes, NumPy reduces whole columns four times as fast.
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.divide(weights, weights.sum(axis=1, keepdims=True), order="C")


def look_up(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The index of each key, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = np.searchsorted(sorted_keys, keys)
    return np.where(sorted_keys.take(places, mode="clip") == keys, places, -1)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Many `range(start, start + size)`, end to end."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())


def slices(starts: np.ndarray) -> list[slice]:
    """From each of `starts` to the next."""
    return list(starmap(slice, pairwise(starts.tolist())))


def stable_order(labels: np.ndarray) -> np.ndarray:
    """A stable argsort of labels from 0 to 2**32. NumPy sorts 16 bits by radix, which is several times as fast."""
    if len(labels) < FEW_ROWS:
        return labels.argsort(kind="stable")
    if labels.max() < 2**16:
        return labels.astype(np.uint16).argsort(kind="stable")
    return _order_of(labels.astype(np.uint64))


def _order_of(keys: np.ndarray) -> np.ndarray:
    """A stable argsort, which uses up the keys. Each must leave room in its 64 bits for its position."""
    bits = len(keys).bit_length()
    keys <<= bits
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()  # with vector instructions, which a stable argsort lacks
    keys &= 2**bits - 1
    return keys.view(np.int64)


def distinct(keys: np.ndarray) -> np.ndarray:
    """Sorted. From NumPy 2.3 on, `np.unique` fills a hash table instead, and takes ten times as long."""
    ranked = np.sort(keys)
    return ranked[opens_run(ranked)]


def opens_run(ranked: np.ndarray) -> np.ndarray:
    """Whether each value is the first, or differs from the one before it."""
    new = np.ones(len(ranked), bool)
    new[1:] = ranked[1:] != ranked[:-1]
    return new


def numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys, sorted, and each key's index among them, in half the memory of `np.unique`."""
    order = stable_order(keys) if keys.dtype == np.uint32 else keys.argsort()
    new = opens_run(ranked := keys[order])
    ranked, numbers = ranked[new], np.empty(len(keys), np.int32)
    numbers[order] = new.cumsum(dtype=np.int32) - 1
    return ranked, numbers


class Groups:
    """Reductions over rows that share a label. Labels run from 0, and each has at least one row.

    `sum`, `mean` and `max` take values of shape (n_rows,) or (n_rows, n_columns), and give one row a label.
    """

    def __init__(self, labels: np.ndarray) -> None:
        self.labels = labels
        self.order = stable_order(labels)
        self.sizes = np.bincount(labels)
        self.starts = self.sizes.cumsum() - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def first(self) -> np.ndarray:
        """The number of each group's first row."""
        return self.order[self.starts]

    @cached_property
    def last(self) -> np.ndarray:
        """The number of each group's last row."""
        return self.order[self.starts + self.sizes - 1]

    def rows(self, label: int) -> np.ndarray:
        """The numbers of the rows that have this label."""
        return self.order[self.starts[label] : self.starts[label] + self.sizes[label]]

    def sum(self, values: np.ndarray) -> np.ndarray:
        if values.ndim == 2 and values.dtype.kind == "f":
            return self._by_column(np.add, values)
        return np.add.reduceat(values.take(self.order, axis=0), self.starts)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return (self.sum(values).T / self.sizes).T

    def max(self, values: np.ndarray) -> np.ndarray:
        if values.ndim == 2 and values.dtype.kind == "f":
            return self._by_column(np.maximum, values)
        return np.maximum.reduceat(values.take(self.order, axis=0), self.starts)

    @cached_property
    def _later(self) -> np.ndarray:
        """The rows that are not their group's first."""
        later = np.ones(len(self.labels), bool)
        later[self.first] = False
        return np.flatnonzero(later)

    def _by_column(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """`reduceat` starts anew for each group and column, which costs much when most groups have one row."""
        result, labels = values.T.take(self.first, axis=1), self.labels[self._later]
        for reduced, later in zip(result, values.T.take(self._later, axis=1), strict=True):
            operation.at(reduced, labels, later)
        return result.T

    def argmax(self, values: np.ndarray) -> np.ndarray:
        """The first row of each group that holds its greatest value."""
        rows = np.where(values == self.max(values)[self.labels], np.arange(len(values)), len(values))
        return np.minimum.reduceat(rows[self.order], self.starts)

    def max_of_others(self, values: np.ndarray, alone: float) -> np.ndarray:
        """For each row, the greatest value among the rest of its group, or `alone` if there is no other."""
        best = self.argmax(values)
        without = values.astype(np.float32)
        without[best] = alone
        others = values[best][self.labels].astype(np.float32)
        others[best] = self.max(without)
        return others


def rank_within(labels: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How many rows with the same label come first, by falling value and then by position."""
    sizes = np.bincount(labels)
    if values.dtype == np.float32 and len(values) >= FEW_ROWS:
        bits = (values + np.float32(0)).view(np.int32)  # As integers, negative floats already fall.
        falling = (bits ^ (~bits >> 31 & 2**31 - 1)).view(np.uint32)
        if len(sizes).bit_length() + len(values).bit_length() <= 32:
            order = _order_of(labels.astype(np.uint64) << 32 | falling)
        else:
            order = stable_order(falling)
            order = order[stable_order(labels[order])]
    else:
        order = np.lexsort((-values, labels))
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return ranks


def pack(arrays: Mapping[str, np.ndarray], compressed: bool = True) -> bytes:
    """Weights as an .npz file, which holds no pickle."""
    buffer = io.BytesIO()
    save = np.savez_compressed if compressed else np.savez
    save(buffer, allow_pickle=False, model_format=np.array(MODEL_FORMAT), **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, np.ndarray]:
    """What `pack` was given. Data that is damaged, or from a newer version, raises InputError."""
    try:
        with np.load(io.BytesIO(data)) as archive:
            arrays = dict(archive)
        version = int(arrays.pop("model_format"))
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError, OSError, zlib.error) as error:
        raise InputError("the model's weights are damaged") from error
    if version > MODEL_FORMAT:
        raise InputError("the model is from a newer version of spacy-prereq; upgrade to read it")
    return arrays


def column_numbers(wanted: Iterable[str], computed: Iterable[str]) -> list[int]:
    """Where each feature that a model was trained on stands among those at hand. A missing one raises InputError."""
    wanted, number = list(wanted), {name: index for index, name in enumerate(computed)}
    if missing := [name for name in wanted if name not in number]:
        raise InputError(
            f"the model needs features that are not computed here ({', '.join(missing)}); "
            "train it again, or use the version of spacy-prereq that trained it"
        )
    return [number[name] for name in wanted]


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The arrays under names such as `prefix.name`, so that several models can be packed together."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """What `prefixed` was given."""
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}
