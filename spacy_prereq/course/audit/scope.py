"""Which of a baseline's entries one run can speak for. A run over some of the pages must leave the rest alone."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from unicodedata import normalize

from .. import Course, file_of, is_address
from ..index import Index
from .findings import UNMET, Entry
from .unchecked import unread_parts


def judged(course: Course, baseline: Collection[Entry], ignored: Sequence[str], is_filtered: bool) -> list[Entry]:
    """The entries that this run would have found again, if they still held.

    `ignored` are the rules that were turned off for this run alone, and `is_filtered` says the same of any pages.
    """
    index = Index(course)
    read = {normalize("NFC", id): id for id in course.order}
    unread = {normalize("NFC", id) for id, _ in unread_parts(course)}
    met = {file_of(id) for id in (*read, *(id for id, _ in (*course.skipped, *course.left_out)))}
    is_partial = is_filtered or any(
        _exists(course.root, file) for file in {file_of(normalize("NFC", each.page)) for each in baseline} - met - {""}
    )

    def is_judged(entry: Entry) -> bool:
        page = normalize("NFC", entry.page)
        if entry.rule in ignored or (entry.rule in UNMET and not set(UNMET).isdisjoint(ignored)):
            return False
        if file_of(page) in unread and entry.rule != "unchecked-page":
            return False
        if is_partial and (page not in read or entry.rule == "too-many-new-terms"):
            return False
        if unread and entry.concept and not page:  # It may rest on any page.
            return False
        if not (is_partial or unread) or page not in read or not entry.concept:
            return True
        # The page that explains the term may be among those not read, so only a mended use counts.
        users = index.occurrences.get(name := index.concepts.find(entry.concept) or "", {})
        ranks = (index.rank[teacher] for teacher in index.teachers.get(name, ()))
        return read[page] not in users or any(rank <= index.rank[read[page]] for rank in ranks)

    return list(filter(is_judged, baseline))


def _exists(root: str | None, file: str) -> bool:
    """Below the root or, if a subfolder was given this time, below a folder above it."""
    if root is None or is_address(root):
        return False
    return any(os.path.isfile(folder / file) for folder in (Path(root), *Path(root).parents))  # noqa: PTH113
