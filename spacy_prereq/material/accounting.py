"""Why a file is not among the documents, and the line that counts them all."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from ..schema import Notice

_PART = re.compile(r"#\d+$")


class Reason(StrEnum):
    """Each reads well after a number."""

    EXCLUDED = "excluded"
    NOT_INCLUDED = "outside --include"
    IGNORED = "git-ignored"
    DRAFT = "marked as draft"
    PART = "included in another page"
    SETTINGS = "with an order or settings"
    OUTPUT = "written by spacy-prereq"
    PROJECT = "about the project"
    TOOL = "left by tools"
    HIDDEN = "hidden"
    OTHER = "of media, code or data"


UNPUBLISHED = (Reason.IGNORED, Reason.DRAFT)


def files_of(documents: Iterable[str]) -> set[str]:
    """The files that the documents with these ids came from."""
    return {_PART.sub("", id) for id in documents}


def count_files(documents: Iterable[str], skipped: Iterable[Notice], left_out: Iterable[Notice]) -> str:
    """One line. An id that ends in a slash is a folder that was not looked into."""
    read = files_of(documents)
    counts = Counter((reason, id.endswith("/")) for id, reason in left_out)
    parts = [f"{len(read):,} read"]
    if unread := files_of(id for id, _ in skipped) - read:
        parts.append(f"{len(unread):,} skipped")
    for reason in Reason:
        files, folders = counts[reason, False], counts[reason, True]
        amounts = [f"{files:,}"] * bool(files) + [f"{folders:,} folder{'s' * (folders > 1)}"] * bool(folders)
        parts += (f"{amount} {reason}" for amount in amounts)
    hint = " --unpublished reads drafts and git-ignored pages." if any(key[0] in UNPUBLISHED for key in counts) else ""
    return f"Files: {', '.join(parts)}.{hint}"
