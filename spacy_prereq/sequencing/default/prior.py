"""Where in a course, and in a chapter, authors tend to put a page that has these words."""

import numpy as np
from scipy import sparse

from ...text.templates import buckets
from .contents import IN_TITLE, Contents

PRIORS = ("place in a course", "place in a chapter")
BITS = 15  # The first so many buckets are for the words of the text, and as many again for those of the title.
TITLE_VALUE = 0.5  # the length of a title's vector, beside 1 for the text's


def word_features(contents: Contents) -> sparse.csr_array:
    """Of shape (pages, 2 * 2**BITS). Times the prior's weights, it gives a column for each of PRIORS."""
    return sparse.hstack(_text_and_title(contents), format="csr")


def prior_places(contents: Contents, prior: np.ndarray) -> np.ndarray:
    """`word_features(contents) @ prior`, without a copy of the features."""
    text, title = _text_and_title(contents)
    return text @ prior[: 2**BITS] + title @ prior[2**BITS :]


def _text_and_title(contents: Contents) -> tuple[sparse.csr_array, sparse.csr_array]:
    words, page, pages = contents.words, contents.word_page, len(contents.lengths)
    bucket, titled = buckets(words["key"].copy(), BITS), np.flatnonzero(words["flags"] & IN_TITLE)

    def rows(page: np.ndarray, column: np.ndarray, values: np.ndarray, length: float) -> sparse.csr_array:
        starts = np.searchsorted(page, np.arange(pages + 1, dtype=page.dtype)).astype(np.int32)
        values /= (np.sqrt(np.bincount(page, values**2, pages)) / length).astype(np.float32).repeat(np.diff(starts))
        return sparse.csr_array((values, column, starts), shape=(pages, 2**BITS))

    text = rows(page, bucket, np.log1p(words["count"], dtype=np.float32), 1)
    return text, rows(page[titled], bucket[titled], np.ones(len(titled), np.float32), TITLE_VALUE)
