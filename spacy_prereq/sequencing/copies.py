"""Pages that were saved twice."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b
from itertools import pairwise

from ..lang import get_language
from ..records import Record
from ..schema import Notice

LONGEST_STAMP = 100
_STAMP = re.compile(get_language().furniture.stamp, re.IGNORECASE)


def without_copies(records: Iterable[Record]) -> tuple[list[Record], list[Notice]]:
    """Sorted by id. Of a page saved twice, the copy with the shorter name stays."""
    ranked = sorted(records, key=lambda record: (len(record.id), record.id))
    titles = Counter(record.title for record in ranked)
    originals: dict[str, Record] = {}
    kept, copies = [], []
    for record in ranked:
        keys = [record.fingerprint, _unstamped(record)] if titles[record.title] > 1 else [record.fingerprint]
        original = next((originals[key] for key in keys if key in originals), record)
        originals |= dict.fromkeys(keys, original)
        if original is record:
            kept.append(record)
        else:
            copies.append(Notice(record.id, f"it is a copy of {original.id}"))
    return sorted(kept, key=lambda record: record.id), copies


def _unstamped(record: Record) -> str:
    """A fingerprint that leaves out the date or counter that a page may show each time it is saved."""
    text = record.text.decode()
    sentences = (text[start:end].strip() for start, end in pairwise([*record.sentences.tolist(), len(text)]))
    lasting = (each for each in sentences if len(each) > LONGEST_STAMP or not _STAMP.match(each))
    return blake2b("".join(lasting).encode()).hexdigest() + record.fingerprint.partition("-")[2]
