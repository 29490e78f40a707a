"""Titles for the PDFs of one course, which may all open with the course's name."""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from ..records import Record

_FEWEST_ALIKE = 3  # two may both be an "Introduction"
_FRONT_BYTES, _FRONT_BLOCKS = 2000, 5
_TITLE = re.compile(r"(?=.*[^\W\d_]{3})(?!.*\b(?:19|20)\d\d$).{0,100}[^.,;:]")  # no sentence, and no date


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
