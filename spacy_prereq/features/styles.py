"""Which of a corpus's styles, such as bold or a CSS class, mark terms.

A style marks terms if the text defines what it marks (agreement), and it marks what the text defines (cover).
"""

from typing import NamedTuple

import numpy as np

from ..arrays import logit, sigmoid
from ..concepts.marks import CODE, EMPHASIS, LEADING
from ..schema import Style
from .columns import stack

MARK_COLUMNS = (
    *("marked", "style_agreement", "style_cover", "style_uses"),
    *("style_agreement_on_page", "style_cover_on_page", "style_uses_on_page"),
    *("behind_best_style", "style_phrase_share", "term_style", "emphasis_style", "code_style", "leading_style"),
)
PAGE_COLUMNS = ("corpus_marks_terms", "page_marks_terms")
# Agreement and cover are smoothed: a style starts with 0.4 agreeing uses in 2, and a text with 0.3 definitions.
PRIOR_AGREEING, PRIOR_USES, PRIOR_DEFINITIONS = 0.4, 2, 0.3
LEAST_RIVAL_USES, WEAKEST_RIVAL = 3, -2  # the second in log odds of agreement
TRUST_SLOPE, TRUST_MIDPOINT = 2, -1  # A style with these log odds of agreement is half trusted.


class Styles(NamedTuple):
    """The style columns of every mark and page."""

    mark: np.ndarray  # (n_rows + 1,): each row's most trusted mark, or -1
    by_mark: np.ndarray  # (n_marks + 1, len(MARK_COLUMNS)), with a last row of zeros
    by_page: np.ndarray  # (n_pages, len(PAGE_COLUMNS))

    def of(self, rows: np.ndarray, pages: np.ndarray) -> np.ndarray:
        """MARK_COLUMNS and then PAGE_COLUMNS, for these rows, which are on these pages."""
        return np.hstack([self.by_mark.take(self.mark[rows], axis=0), self.by_page.take(pages, axis=0)])


def measure_styles(marks: np.ndarray, page_of: np.ndarray, taught: np.ndarray, n_pages: int) -> Styles:
    """`marks` has (page, signature, row or -1) for each emphasised stretch, where a row is a concept of a page.

    `page_of` and `taught`, the probability by the text alone that the page teaches it, have shape (n_rows,).
    """
    mark = np.full(len(page_of) + 1, -1, np.int32)
    by_mark = np.zeros((len(marks) + 1, len(MARK_COLUMNS)), np.float32)
    by_page = np.zeros((n_pages, len(PAGE_COLUMNS)), np.float32)
    if not len(marks):
        return Styles(mark, by_mark, by_page)
    page, signature, row = marks.T
    taught = np.append(taught, [0])
    # A square root, since a defined term that the text model is unsure of still tells a style from mere shouting.
    credit = np.sqrt(taught[row])
    expected = np.bincount(page_of, taught[:-1] ** 2, n_pages)
    # What cannot be a term, such as an italic variable or a whole sentence, is counted apart.
    signatures, style = np.unique(2 * signature + (row < 0), return_inverse=True)
    _, same_signature, signature_uses = np.unique(signature, return_inverse=True, return_counts=True)
    _, style_on_page = np.unique(page * len(signatures) + style, return_inverse=True)
    _, repeats, times = np.unique((row + 1) * len(signatures) + style, return_inverse=True, return_counts=True)
    share = np.where(row < 0, 1, 1 / times[repeats])
    covered = taught[row] ** 2 * share

    def measures(labels: np.ndarray, definitions: np.ndarray | float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        size = np.bincount(labels)[labels]
        agreement = (np.bincount(labels, credit * share)[labels] + PRIOR_AGREEING) / (size + PRIOR_USES)
        return logit(agreement), np.bincount(labels, covered)[labels] / (definitions + PRIOR_DEFINITIONS), np.log(size)

    agreement, cover, uses = measures(style, expected.sum())
    agreement_on_page, cover_on_page, uses_on_page = measures(style_on_page, expected[page])
    columns = {
        "marked": 1,
        "style_agreement": agreement,
        "style_cover": cover,
        "style_uses": uses,
        "style_agreement_on_page": agreement_on_page,
        "style_cover_on_page": cover_on_page,
        "style_uses_on_page": uses_on_page,
        "behind_best_style": agreement - agreement[uses >= np.log(LEAST_RIVAL_USES)].max(initial=WEAKEST_RIVAL),
        "style_phrase_share": uses - np.log(signature_uses[same_signature]),
        "term_style": signature & int(Style.TERM) > 0,
        "emphasis_style": signature & EMPHASIS > 0,
        "code_style": signature & CODE > 0,
        "leading_style": signature & LEADING > 0,
    }
    by_mark[:-1] = stack({name: columns[name] for name in MARK_COLUMNS}, len(marks))
    order = np.argsort(agreement + agreement_on_page, kind="stable")
    mark[row[order]] = order
    trusted = covered * sigmoid(TRUST_SLOPE * (agreement - TRUST_MIDPOINT))
    columns = {
        "corpus_marks_terms": trusted.sum() / (expected.sum() + PRIOR_DEFINITIONS),
        "page_marks_terms": np.bincount(page, trusted, n_pages) / (expected + PRIOR_DEFINITIONS),
    }
    return Styles(mark, by_mark, stack({name: columns[name] for name in PAGE_COLUMNS}, n_pages))
