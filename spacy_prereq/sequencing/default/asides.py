"""The pages that are no part of the course, such as "Contact us"."""

from collections.abc import Sequence

import numpy as np

from ...records import Record
from ...schema import Document
from .contents import Contents

SURELY_OTHER = 0.7  # the chance of that kind
FEW_TERMS = 1.5  # shared with other pages. A page that has more may be a lesson after all.


def asides(documents: Sequence[Document], records: Sequence[Record], contents: Contents) -> np.ndarray:
    """A flag for each page. There are none where that would leave no page."""

    def is_aside(document: Document, record: Record, terms: float) -> bool:
        if document.kind != record.kind:  # A correction has set it.
            return document.kind == "other"
        return record.kind == "other" and (record.kinds.max() >= SURELY_OTHER or terms < FEW_TERMS)

    flags = np.array(list(map(is_aside, documents, records, contents.shared_terms().tolist())))
    return flags & ~flags.all()
