"""The pages' titles: their words, and titles for the PDFs of one course, which may all open with its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

import numpy as np

from ..arrays import distinct, look_up
from ..records import Record
from ..text.folding import key_of, pieces

_FEWEST_ALIKE = 3  # two may both be an "Introduction"
_FRONT_BYTES, _FRONT_BLOCKS = 2000, 5
_TITLE = re.compile(r"(?=.*[^\W\d_]{3})(?!.*\b(?:19|20)\d\d$).{0,100}[^.,;:]")  # no sentence, and no date


def in_titles(records: Sequence[Record], page: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The indices of the words, by their `page` and the low 32 bits of their `keys`, that are in their page's title."""
    key = cache(key_of)
    codes = [at << 32 | key(piece) % 2**32 for at, record in enumerate(records) for piece in pieces(record.title)]
    wanted = distinct(np.array(codes, np.int64))
    sieve = np.zeros(len(records), np.uint32)  # A bit for each of a title's words spares most others the search.
    np.bitwise_or.at(sieve, wanted >> 32, (1 << (wanted & 31)).astype(np.uint32))
    likely = np.flatnonzero(sieve.take(page) >> (keys & 31) & 1)
    return likely[look_up(wanted, page[likely].astype(np.int64) << 32 | keys[likely]) >= 0]


def with_own_titles(records: list[Record]) -> list[Record]:
    """Where PDFs share a title, each takes the first line near its top that the others lack, or its file's name."""
    alike: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        if record.id.lower().endswith(".pdf"):
            alike[record.title].append(record)
    titles = {}
    for group in (group for group in alike.values() if len(group) >= _FEWEST_ALIKE):
        fronts = [record.text[:_FRONT_BYTES].decode(errors="ignore").split("\n\n")[:_FRONT_BLOCKS] for record in group]
        counts = Counter(block for front in fronts for block in set(front))
        for record, front in zip(group, fronts, strict=True):
            own = (block for block in front if counts[block] == 1 and _TITLE.fullmatch(block))
            titles[record.id] = next(own, PurePosixPath(record.id).stem)
    return [record.changed(title=titles[record.id]) if record.id in titles else record for record in records]
