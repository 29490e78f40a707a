"""Splits a book in one file into its chapters or sections."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

from ..lang import get_language
from ..schema import Cut, InputError, Navigation, Source

BOOK_CHARACTERS = 90_000  # about 15,000 words
FEWEST_CHAPTERS = 3
SHORTEST_CHAPTER = 1_500  # characters, on average; the slides of a deck are shorter
_PART = re.compile(rf"({get_language().furniture.part_labels})\s+\w+", re.IGNORECASE)


def check_level(level: int | None) -> None:
    if level is not None and not 0 <= level <= 6:
        raise InputError(f"cannot split at level {level}: give a heading level from 1 to 6, or 0 for no splitting")


def split(source: Source, level: int) -> list[Source]:
    """Cuts at every heading of that level or above, or at as many levels of the file's own outline."""
    return _parts(source, [cut for cut in _cuts(source) if cut.level <= level])


def split_book(source: Source, *, is_book: bool) -> list[Source]:
    """Cuts at the chapters. Unless it is known to be a book, it must have the length and the chapters of one."""
    if not is_book and len(source.text) < BOOK_CHARACTERS:
        return [source]
    cuts = _cuts(source)
    for level in sorted({cut.level for cut in cuts}):
        chosen = [cut for cut in cuts if cut.level <= level]
        lengths = [end - start for start, end in pairwise([*(cut.offset for cut in chosen), len(source.text)])]
        in_parts = sum(length for cut, length in zip(chosen, lengths, strict=True) if _PART.match(cut.title))
        # A cover, a title and an index around one long body are not chapters, and nor are a book's parts.
        lumpy = max(max(lengths), in_parts) > 0.7 * len(source.text) and len(chosen) < len(cuts)
        if len(chosen) >= FEWEST_CHAPTERS and not lumpy:
            long_enough = is_book or len(source.text) >= SHORTEST_CHAPTER * len(chosen)
            return _parts(source, chosen) if long_enough else [source]
    return _parts(source, cuts) if is_book else [source]


def _cuts(source: Source) -> list[Cut]:
    if len(source.outline) > 1:
        return sorted(source.outline, key=itemgetter(0, 1))
    headings = (block for block in source.blocks if block.kind == "heading")
    return [Cut(block.start, block.level, source.text[block.start : block.end]) for block in headings]


def _parts(source: Source, cuts: list[Cut]) -> list[Source]:
    """A stretch with nothing but headings, such as a part's title, opens the next part."""
    starts = {0: source.title} | {cut.offset: cut.title for cut in cuts}
    spans: list[tuple[int, int, str]] = []
    opening = 0
    for start, end in pairwise([*starts, len(source.text)]):
        if any(block.kind != "heading" for block in _within(source.blocks, start, end)):
            spans.append((opening, end, starts[start]))
            opening = end
    if len(spans) < 2:
        return [source]
    spans[-1] = (spans[-1][0], len(source.text), spans[-1][2])
    parts = [_part(source, number, *span) for number, span in enumerate(spans, 1)]
    first_lines = [part.lines[0][1] if part.lines else 0 for part in parts]
    for comment in source.comments:
        parts[max(bisect_right(first_lines, comment.line) - 1, 0)].comments.append(comment)
    parts[0].warnings = source.warnings
    return parts


def _within(records: Sequence[Any], start: int, end: int) -> Sequence[Any]:
    return records[bisect_left(records, start, key=itemgetter(0)) : bisect_left(records, end, key=itemgetter(0))]


def _part(source: Source, number: int, start: int, end: int, title: str) -> Source:
    text = source.text[start:end].rstrip()

    def moved(spans: Sequence[Any]) -> list[Any]:
        inside = _within(spans, start, end)
        return [type(span)(span[0] - start, min(span[1] - start, len(text)), *span[2:]) for span in inside]

    blocks = moved(source.blocks)
    first = max(bisect_right(source.lines, start, key=itemgetter(0)) - 1, 0)
    lines = source.lines[first : bisect_left(source.lines, end, key=itemgetter(0))]
    earlier = lines[0][1] - 1 if lines and source.line_unit == "paragraph" else 0  # nobody counts through a book

    def placed(marks: Sequence[Any]) -> list[Any]:
        inside = _within(marks, start, end + (end == len(source.text)))
        return [mark._replace(offset=min(mark.offset - start, len(text))) for mark in inside]

    return Source(
        f"{source.id}#{number}",
        title or text[: blocks[0].end][:100],
        text,
        blocks=blocks,
        runs=moved(source.runs),
        links=moved(source.links),
        listings=placed(source.listings),
        figures=placed(source.figures),
        lines=[(max(offset - start, 0), line - earlier) for offset, line in lines],
        line_unit=source.line_unit,
        navigation=Navigation(position=number),
    )
