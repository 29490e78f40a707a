"""Pages that were saved twice."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from ..records import Record
from ..schema import Notice

SHARED_TEXT = 0.95  # A page that is saved again may have a new date or counter.


def without_copies(records: Iterable[Record]) -> tuple[list[Record], list[Notice]]:
    """Sorted by id. Of a page saved twice, the copy with the shorter name stays."""
    ranked = sorted(records, key=lambda record: (len(record.id), record.id))
    titles = Counter(record.title for record in ranked)
    originals: dict[str, Record] = {}
    alike: dict[tuple[str, str, int], Record] = {}
    copies = []
    for record in ranked:
        original = originals.get(record.fingerprint)
        if original is None and titles[record.title] > 1:
            sentences, code = _sentences(record), record.fingerprint.partition("-")[2]
            other = alike.setdefault((record.title, code, hash(max(sentences, key=len))), record)
            if other is not record and _shared(set(sentences), set(_sentences(other))) >= SHARED_TEXT:
                original = other
        if original is None:
            originals[record.fingerprint] = record
        else:
            nearly = "nearly " * (original.fingerprint != record.fingerprint)
            copies.append(Notice(record.id, f"it is {nearly}a copy of {original.id}"))
    return sorted(originals.values(), key=lambda record: record.id), copies


def _sentences(record: Record) -> list[str]:
    text = record.text.decode()
    return [text[start:end].strip() for start, end in pairwise([*record.sentences.tolist(), len(text)])]


def _shared(ours: set[str], theirs: set[str]) -> float:
    return sum(map(len, ours & theirs)) / max(sum(map(len, ours)), sum(map(len, theirs)), 1)
