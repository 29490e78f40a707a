"""The checks that could not be made. Each is a finding, or breaking a page would be a way to pass."""

import re
from collections.abc import Iterator

from ...schema import Notice
from .. import Course
from ..index import Index
from ..phrases import counted, listed
from .findings import Finding
from .ignores import Ignores
from .ordering import UNJUDGED, declares_order, unlisted

MEND_FILE = "Mend the file, or exclude it if it is no lesson."
LIST_PAGES = "Add the pages to the table of contents or the order file, or exclude them."
GIVE_ORDER = "Give yours with --order."
# These have no prose but what was read elsewhere. Markdown with none is a section's title or a page of code, while a
# web page or a PDF with none may hold it in a script or a scan.
_NOTHING_LOST = re.compile(
    r": it is a copy of |: the page only redirects to another|\.(?:md|rst): the page has no text"
)
_PART_LOST = re.compile(r"the file .* that it includes was not read")


def unread_parts(course: Course) -> Iterator[Notice]:
    """Each file whose prose was not all read, with a sentence that says why."""
    for id, reason in course.skipped:
        if not _NOTHING_LOST.search(f"{id}: {reason}"):
            yield Notice(id, f"This file could not be checked: {reason}.")
    for id, reason in course.warnings:
        if _PART_LOST.match(reason):
            yield Notice(id, f"Part of this page could not be checked: {reason}.")


def unchecked(index: Index, ignores: Ignores) -> Iterator[Finding]:
    """The files that were not read, and the pages whose places are not declared."""
    course = index.course
    for id, message in unread_parts(course):
        if not ignores.cover("unchecked-page", id, 1, ""):
            yield Finding("unchecked-page", id, 1, "", message, (), unchecked=(id,), advice=MEND_FILE)

    def reportable(ids: list[str]) -> list[str]:
        return [id for id in sorted(ids, key=index.rank.__getitem__) if not ignores.cover("unchecked-order", id, 1, "")]

    if declares_order(course):
        if pages := reportable([id for id in unlisted(course) if index.documents[id].kind not in UNJUDGED]):
            share = f"{len(pages):,} of {counted(len(course.order), 'page')}"
            message = f"The declared order leaves out {share}, whose places could not be checked: {listed(pages)}."
            yield Finding("unchecked-order", pages[0], 1, "", message, (), unchecked=tuple(pages), advice=LIST_PAGES)
    elif len(pages := reportable(course.order)) > 1:
        message = "The pages declare no order, so only one found from content was checked."
        yield Finding("unchecked-order", pages[0], 1, "", message, (), advice=GIVE_ORDER)
