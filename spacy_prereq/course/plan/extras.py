"""Pages that lie in a source whose authors declare an order, and that they left out of it."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

from ...schema import PLACED_BY_PREVIOUS, Document

_UNPLACED, _BY_USER = ("content", PLACED_BY_PREVIOUS), "corrections"
FEW_WORDS = 150
_REPOSITORY_FILE = re.compile(r"README|SECURITY|SUPPORT|GOVERNANCE|MAINTAINERS|CITATION|FUNDING")


def extras(pages: Collection[Document]) -> dict[str, str]:
    """By each such lesson, why it is no part of the course, or else an empty string.

    The order must hold most of its source's lessons. A page that a correction keeps or places is never among them.
    """
    lessons = [page for page in pages if page.kind == "lesson"]
    sizes = Counter(page.source for page in lessons)
    placed = [page for page in lessons if page.placed_by not in (*_UNPLACED, _BY_USER)]
    ordered = {source for source, count in Counter(page.source for page in placed).items() if 2 * count > sizes[source]}
    usual = {(page.source, PurePosixPath(page.id).stem) for page in placed}  # Some courses call every lesson README.
    unplaced = (page for page in lessons if page.placed_by in _UNPLACED and page.source in ordered and not page.kept)
    return {page.id: _fault(page, usual) for page in unplaced}


def _fault(page: Document, usual: Collection[tuple[str, str]]) -> str:
    name = PurePosixPath(page.id).stem
    if _REPOSITORY_FILE.fullmatch(name) and (page.source, name) not in usual:
        return "is about the repository"
    if any(each.corrected and each.role == "outcome" for each in page.concepts):
        return ""
    if not page.named("outcome"):
        return "teaches nothing"
    return "is only a few lines long" if page.words < FEW_WORDS and not page.code_lines else ""
