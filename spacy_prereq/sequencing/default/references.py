"""The authors' links between pages, and what the text around each says of it."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Groups, numbered, rank_within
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
    pattern = get_language().sections["prerequisites"]
    # A search for a plain word skips ahead, which one for any of several does not.
    cues = [re.compile(each, re.MULTILINE) for each in ([pattern] if "(" in pattern else pattern.split("|"))]
    found = [(page, *links) for page, record in enumerate(records) if (links := _links(record, number, cues))]
    if not found:
        return np.zeros(0, REFERENCE)
    pages, *columns = zip(*found, strict=True)
    page, (linked, starts, after_cue, put_off) = np.repeat(pages, list(map(len, columns[0]))), map(np.hstack, columns)
    signs = np.column_stack([starts >= 0, np.exp(-after_cue / CUE_REACH), np.exp(-starts / OPENING_REACH), put_off])
    pairs = Groups(numbered(page * len(records) + linked)[1])
    best = np.sort(pairs.argmax(signs[:, 1]))
    best = best[rank_within(page[best], signs[best, 1]) < MOST_REFERENCES]
    references = np.empty(len(best), REFERENCE)
    references["page"], references["linked"] = page[best], linked[best]
    references["signs"] = pairs.max(signs)[pairs.labels[best]]
    return references


def _links(record: Record, number: dict[str, int], cues: list[re.Pattern[str]]) -> tuple[np.ndarray, ...]:
    """For each link to a page: that page, its offset, its distance from the last cue, and whether it is put off."""
    links = [(start, number[id]) for start, _, target in record.links if (id := linked_id(record.id, target, number))]
    if not links:
        return ()
    (starts, linked), text = np.array(links).T, record.text.decode().lower()
    at = np.array([-np.inf, *sorted(match.start() for cue in cues for match in cue.finditer(text))])
    sentence = np.maximum(record.sentences.searchsorted(starts, side="right") - 1, 0)
    return linked, starts, starts - at[at.searchsorted(starts, side="right") - 1], record.signposts[sentence] > 0
