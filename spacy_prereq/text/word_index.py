"""A page's words and how often it uses each, in some five characters a word, so that a saved course can be searched."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import look_up, numbered

# An entry is the low 32 bits of a word's `folding.key_of`, with the lowest few replaced by the log of its count.
_ENTRY = np.dtype("<u4")
_COUNT_BITS = 3
_COUNT_MASK = 2**_COUNT_BITS - 1
_KEY_MASK = 2**32 - 1 - _COUNT_MASK


def pack_words(keys: np.ndarray, counts: np.ndarray) -> str:
    """The index of a page. Both arrays have shape (n_words,), and a key may repeat."""
    distinct, labels = numbered(keys.astype(np.uint32) & np.uint32(_KEY_MASK))
    doublings = np.minimum(np.log2(np.bincount(labels, counts)), _COUNT_MASK)
    return b64encode((distinct | doublings.astype(_ENTRY)).astype(_ENTRY).tobytes()).decode()


def unpack_words(indexes: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each word of each page: its key, and the log of its count to base two, rounded down."""
    entries = np.frombuffer(b"".join(map(_entries, indexes)), _ENTRY)
    return entries & np.uint32(_KEY_MASK), entries & np.uint32(_COUNT_MASK)


def count_words(indexes: Iterable[str], keys: Sequence[int]) -> list[dict[int, int]]:
    """For each key, by the number of each page that has the word: its uses, rounded down to a power of two."""
    pages = list(map(_entries, indexes))
    entries = np.frombuffer(b"".join(pages), _ENTRY)
    ends = np.cumsum([len(page) // _ENTRY.itemsize for page in pages])
    counts: dict[int, dict[int, int]] = {key & _KEY_MASK: {} for key in keys}
    found = np.flatnonzero(look_up(np.array(sorted(counts), _ENTRY), entries & np.uint32(_KEY_MASK)) >= 0)
    for page, entry in zip(ends.searchsorted(found, side="right").tolist(), entries[found].tolist(), strict=True):
        counts[entry & _KEY_MASK][page] = 1 << (entry & _COUNT_MASK)
    return [counts[key & _KEY_MASK] for key in keys]


def _entries(index: str) -> bytes:
    """An index that was edited by hand holds no words."""
    try:
        data = b64decode(index)
    except ValueError:
        return b""
    return b"" if len(data) % _ENTRY.itemsize else data
