"""A page's words and how often it uses each, in some five characters a word, so that a saved course can be searched."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence

import numpy as np

# An entry is the low 32 bits of a word's `folding.key_of`, with the lowest few replaced by the log of its count.
_ENTRY = np.dtype("<u4")
_COUNT_BITS = 3
_COUNT_MASK = 2**_COUNT_BITS - 1
_KEY_MASK = 2**32 - 1 - _COUNT_MASK


def pack_words(keys: np.ndarray, counts: np.ndarray) -> str:
    """The index of a page. Both arrays have shape (n_words,), and a key may repeat."""
    distinct, labels = np.unique(keys.astype(_ENTRY) & np.uint32(_KEY_MASK), return_inverse=True)
    doublings = np.log2(np.bincount(labels, counts)).clip(0, _COUNT_MASK)
    return b64encode((distinct | doublings.astype(_ENTRY)).astype(_ENTRY).tobytes()).decode()


def count_words(indexes: Iterable[str], keys: Sequence[int]) -> np.ndarray:
    """Of shape (n_indexes, n_keys): how often each page uses each word, rounded down to a power of two."""
    pages = list(map(_entries, indexes))
    entries = np.frombuffer(b"".join(pages), _ENTRY)
    ends = np.cumsum([len(page) // _ENTRY.itemsize for page in pages])
    counts = np.zeros((len(pages), len(keys)), np.int32)
    for column, key in enumerate(keys):
        found = np.flatnonzero(entries >> _COUNT_BITS == (key & _KEY_MASK) >> _COUNT_BITS)
        counts[ends.searchsorted(found, side="right"), column] = 1 << (entries[found] & _COUNT_MASK)
    return counts


def _entries(index: str) -> bytes:
    """An index that was edited by hand holds no words."""
    try:
        data = b64decode(index)
    except ValueError:
        return b""
    return b"" if len(data) % _ENTRY.itemsize else data
