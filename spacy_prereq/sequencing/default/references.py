"""The authors' links between pages, and what the text around each says of it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...lang import get_language
from ...records import Record
from ..links import linked_id

# `page` links to `linked`. The rest are the columns that the network `needs` sees, each from 0 to 1.
SIGNS = ("link", "link as prerequisite", "link in opening", "link put off")
REFERENCE = np.dtype([("page", "i4"), ("linked", "i4"), ("signs", "f4", len(SIGNS))])
MOST_REFERENCES = 16  # from one page, so that an index does not make the pairs quadratic
CUE_REACH, OPENING_REACH = 400, 800  # characters, over which a sign fades to a third


def references_of(records: Sequence[Record]) -> np.ndarray:
    """An array of REFERENCE, with one row for all of a page's links to another."""
    number = {record.id: page for page, record in enumerate(records)}
    cue = re.compile(get_language().sections["prerequisites"], re.MULTILINE)
    rows = [(page, *row) for page, record in enumerate(records) for row in _of_page(record, number, cue)]
    return np.array(rows, REFERENCE)


def _of_page(record: Record, number: dict[str, int], cue: re.Pattern[str]) -> Iterator[tuple[int, np.ndarray]]:
    links = [(start, number[id]) for start, _, target in record.links if (id := linked_id(record.id, target, number))]
    if not links:
        return
    starts, linked = np.array(links).T
    cues = np.array([-np.inf, *(match.start() for match in cue.finditer(record.text.decode().lower()))])
    after_cue = starts - cues[cues.searchsorted(starts, side="right") - 1]
    sentence = (record.sentences.searchsorted(starts, side="right") - 1).clip(0)
    put_off = record.signposts[sentence] > 0
    signs = np.column_stack([starts >= 0, np.exp(-after_cue / CUE_REACH), np.exp(-starts / OPENING_REACH), put_off])
    for page in list(dict.fromkeys(linked[np.argsort(-signs[:, 1], kind="stable")].tolist()))[:MOST_REFERENCES]:
        yield page, signs[linked == page].max(axis=0)
