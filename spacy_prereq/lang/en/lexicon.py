"""What is known of a word in general English: its word classes, frequency and Brown cluster."""

import json
from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple

from ...model import FOLDER
from .. import Usage, word_hash

LEXICON_FILE = FOLDER / "lexicon.npy"
DESCRIBED_FILE = FOLDER / "words.npy"
IRREGULAR_FILE = FOLDER / "irregular.json"
STEPS = 10  # Rarity and the odds of a capital are stored in tenths.
NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8


UNKNOWN = Usage(18.0, 0, 0.0)


class Irregular(NamedTuple):
    """The forms that follow no rule."""

    nouns: dict[str, list[str]]  # each plural's singulars
    verbs: frozenset[str]


@cache
def irregular() -> Irregular:
    forms = json.loads(IRREGULAR_FILE.read_bytes())
    return Irregular(forms["nouns"], frozenset(forms["verbs"]))


@cache
def _columns() -> tuple[memoryview, ...]:
    """Sorted arrays, which load in a twentieth of the time that dictionaries take to build."""
    import numpy as np  # A command on a saved course may never need it.

    entries = np.load(LEXICON_FILE, mmap_mode="r")
    return tuple(entries[name].data for name in ("hash", *Usage._fields))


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
