"""What is known of a word in general English: its word classes, frequency and Brown cluster."""

from bisect import bisect_left
from functools import cache, lru_cache
from typing import Any

from ...model import FOLDER
from .. import Usage, word_hash

LEXICON_FILE = FOLDER / "lexicon.npz"
DESCRIBED_FILE = FOLDER / "words.npz"
STEPS = 10  # Rarity and the odds of a capital are stored in tenths.
NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8


UNKNOWN = Usage(18.0, 0, 0.0)


def lookup_table(name: str) -> Any:
    """One of spaCy's tables for English."""
    import spacy_lookups_data
    import srsly

    return srsly.read_gzip_json(f"{spacy_lookups_data.en[name]}.gz")


@cache
def _columns() -> tuple[memoryview, ...]:
    """Sorted arrays, which load in a twentieth of the time that dictionaries take to build."""
    import numpy as np  # A command on a saved course may never need it.

    with np.load(LEXICON_FILE) as arrays:
        return tuple(arrays[name].data for name in ("hashes", "rarity", "cluster", "proper", "classes"))


@lru_cache(maxsize=2**15)
def usage(word: str) -> Usage:
    """For a word in lower case. One that the lexicon lacks is UNKNOWN."""
    hashes, rarity, cluster, proper, classes = _columns()
    row = bisect_left(hashes, wanted := word_hash(word), hi=len(hashes) - 1)
    return (
        Usage(rarity[row] / STEPS, cluster[row], proper[row] / STEPS, classes[row])
        if hashes[row] == wanted
        else UNKNOWN
    )
