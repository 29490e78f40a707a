"""A lesson as the page shows it: only the text that our readers took from it, so none of its markup can run."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import look_up
from ..course import Course
from ..records import IN_HEADING, Record
from ..schema import Style
from ..sequencing.selection import standing
from ..text.folding import key_of
from .pages import Page

SENTENCES_OFFERED = 8
SENTENCE_CHARACTERS = range(20, 500)  # of one that could serve as a definition
_TAGS = {Style.CODE: "code", Style.FORMULA: "code", Style.TERM: "b", Style.BOLD: "b", Style.ITALIC: "i"}


def lesson(course: Course, page: Page) -> list[dict[str, Any]]:
    """Its blocks and listings in order. A piece of a block is a concept or "", and its (text, tag) runs."""
    source = page.source
    names = [concept.name for document in course.documents if document.id == source.id for concept in document.concepts]
    marks = _mentions(course, page.record, names)
    runs = [
        (run.start, run.end, next((tag for style, tag in _TAGS.items() if run.style & style), ""))
        for run in source.runs
    ]
    placed: list[tuple[int, dict[str, Any]]] = [
        (listing.offset, {"kind": "listing", "text": listing.text}) for listing in source.listings
    ]
    for start, end, kind, level in source.blocks:
        pieces = [
            [name, [[source.text[a:b], tag] for a, b, tag in _cut(first, last, runs)]]
            for first, last, name in _cut(start, end, marks)
        ]
        placed.append((start, {"kind": kind, "level": level, "pieces": pieces}))
    return [block for _, block in sorted(placed, key=lambda each: each[0])]


def sentences(course: Course, pages: Mapping[str, Page], name: str) -> list[dict[str, str]]:
    """The sentences that are likeliest to define a concept, each with its page. Those of its teachers come first."""
    found, keys = [], np.array(list(_keys(course, [name])), np.uint64)
    for document in course.documents:
        if concept := next((each for each in document.concepts if each.name == name), None):
            record, text = pages[document.id].record, pages[document.id].source.text
            mentions = record.mentions[np.isin(record.keys, keys)[record.mentions["concept"]]]
            starts = [*record.sentences.tolist(), len(text)]
            for start, _, _, evidence, _ in mentions[mentions["place"] != IN_HEADING].tolist():
                at = bisect_right(starts, start)
                sentence = text[starts[at - 1] : starts[at]].strip()
                if len(sentence) in SENTENCE_CHARACTERS:
                    found.append((concept.role == "outcome", evidence, sentence, document.id))
    best = {sentence: page for _, _, sentence, page in sorted(found, reverse=True)}
    return [{"text": text, "page": page} for text, page in best.items()][:SENTENCES_OFFERED]


def _keys(course: Course, names: Iterable[str]) -> dict[int, str]:
    """Each name, by the keys that its mentions may have."""
    keys = {key_of(alias): name for name in names for alias in course.aliases.get(name, ())}
    return keys | {int(course.id_of(name), 16): name for name in names}


def _mentions(course: Course, record: Record, names: list[str]) -> list[tuple[int, int, str]]:
    by_key = _keys(course, names)
    keys = sorted(by_key)
    found = look_up(np.array(keys, np.uint64), record.keys)
    shown = standing(record.mentions, found >= 0).tolist()
    return sorted((start, end, by_key[keys[found[concept]]]) for start, end, concept, _, _ in shown)


def _cut(start: int, end: int, spans: list[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    """A stretch in parts, each with the label of the span that covers it, or an empty one. Spans do not overlap."""
    inside = spans[bisect_right(spans, start, key=lambda span: span[1]) : bisect_right(spans, (end,))]
    labels = {max(first, start): label for first, _, label in inside}
    for first, last in pairwise(sorted({start, end, *labels, *(min(span[1], end) for span in inside)})):
        yield first, last, labels.get(first, "")
