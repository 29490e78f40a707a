"""The pages that are no part of the course, such as "Contact us"."""

import re
from collections.abc import Sequence

import numpy as np

from ...lang import get_language
from ...records import Record
from ...schema import Document
from .contents import Contents

SURELY_OTHER = 0.7  # the chance of that kind
FEW_TERMS = 1.5  # shared with other pages. "Contact forces" has more.


def asides(documents: Sequence[Document], records: Sequence[Record], contents: Contents) -> np.ndarray:
    """A flag for each page. There are none where that would leave no page."""
    cue = re.compile(get_language().page_kinds["other"])

    def is_aside(document: Document, record: Record, terms: float) -> bool:
        if document.kind != record.kind:  # A correction has set it.
            return document.kind == "other"
        is_sure = record.kind == "other" and record.kinds.max() >= SURELY_OTHER
        return is_sure or (terms < FEW_TERMS and bool(cue.search(document.title.lower())))

    flags = np.array(list(map(is_aside, documents, records, contents.shared_terms().tolist())))
    return flags & ~flags.all()
