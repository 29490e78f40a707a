"""Puts a page's lines in reading order, without its running headers and footers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from ..appearance import Span
from .lines import Line

COLUMN_LINE = 20  # characters; a line of a column has more, and most cells of a table have fewer
_LARGEST_RUNNING = 1.15  # times the body's size; a larger line at the top is seldom anything but a title
_SLOT_HEIGHT = 4  # points; running lines within one stand at the same height
_MARGIN_GAP, _WIDEST_SPACE, _TOUCHING = 1.6, 8, 0.3  # in font sizes
_CLEAR_SHARE = 0.8  # of the lines to the left of a gutter, that must stop short of it
_BESIDE_SHARE = 0.3  # the fewest such lines, for each to its right
_FEW_PAGES = 3  # too few for a running line to show itself by repeating
_NUMBER = re.compile(r"\d+|^[ivxlc]+\b|\b[ivxlc]+$")
_PAGE_NUMBER = re.compile(r"\W*((page|p\.|slide) ?)?#( ?(of|/) ?#)?\W*")


def without_margins(pages: list[list[Line]], body_size: float) -> list[list[Line]]:
    """A running line stands apart at the top or bottom, at a height where most pages repeat themselves or count."""
    heads = _large_heads(pages, body_size)
    slots: dict[int, list[list[Line]]] = defaultdict(list)
    for lines in pages:
        for row in _margin_rows(lines):
            if all(line.size <= _LARGEST_RUNNING * body_size or _likeness(line) in heads for line in row):
                slots[round(row[0].y / _SLOT_HEIGHT)].append(row)
    running: set[int] = set()
    for rows in slots.values():
        texts = [" ".join(line.text for line in row).lower() for row in rows]
        shapes = [_NUMBER.sub("#", text) for text in texts]
        offsets = [
            {int(n) - row[0].page for n in re.findall(r"^\d{1,5}\b|\b\d{1,5}$", text)}
            for row, text in zip(rows, texts, strict=True)
        ]
        same_shape, same_offset = Counter(shapes), Counter(offset for found in offsets for offset in found)
        repeats = [
            bool(_PAGE_NUMBER.fullmatch(shape)) or same_shape[shape] > 1 or any(same_offset[n] > 2 for n in found)
            for shape, found in zip(shapes, offsets, strict=True)
        ]
        whole_slot = 2 * sum(repeats) > len(rows) >= min(len(pages) / 3, 20)
        for row, shape in zip(rows, shapes, strict=True):
            is_numbered = len(row) > 1 and str(row[0].page) in (row[0].text, row[-1].text) and row[0].page > 1
            if (
                whole_slot
                or (is_numbered and len(pages) <= _FEW_PAGES)
                or _PAGE_NUMBER.fullmatch(shape)
                or same_shape[shape] >= max(3, len(pages) / 10)
            ):
                running.update(map(id, row))
    # On a full page the text may come close to a running line, which is then known by its likeness to the others.
    known = {_likeness(line) for lines in pages for line in lines if id(line) in running}
    slots_used = {height for height, _ in known}
    return [
        [line for line in lines if round(line.y) not in slots_used or _likeness(line) not in known] for lines in pages
    ]


def _large_heads(pages: list[list[Line]], body_size: float) -> set[tuple[int, str]]:
    """The large lines that stand word for word on every page, where the first page has a title besides."""
    large = [[line for line in lines if line.size > _LARGEST_RUNNING * body_size] for lines in pages if lines]
    if len(large) < 2:
        return set()
    everywhere = set.intersection(*({(round(line.y), line.text) for line in lines} for lines in large))
    heads = [line for line in large[0] if (round(line.y), line.text) in everywhere]
    return set(map(_likeness, heads)) if len(heads) < len(large[0]) else set()


def _likeness(line: Line) -> tuple[int, str]:
    return round(line.y), _NUMBER.sub("#", line.text.lower())


def _margin_rows(lines: list[Line]) -> list[list[Line]]:
    """Up to two rows at each end of the page, if a gap parts them from the rest."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.y):
        if rows and rows[-1][0].y - line.y < 0.5 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    apart: dict[int, list[Line]] = {}
    for side in (rows[:3], rows[:-4:-1]):
        gaps = [abs(outer[0].y - inner[0].y) > _MARGIN_GAP * outer[0].size for outer, inner in pairwise(side)]
        count = 2 if gaps[1:] == [True] and len(rows) > 4 else 1 if gaps[:1] == [True] else 0
        apart |= {id(row): sorted(row, key=lambda line: line.left) for row in side[:count]}
    return list(apart.values())


def in_reading_order(lines: list[Line]) -> list[Line]:
    """The order drawn is the order to read in, but for columns, which may be drawn row by row."""
    ordered: list[Line] = []
    edges = Counter(round(line.left) for line in lines)
    for line in _by_column(lines):
        last = ordered[-1] if ordered else None
        if last and abs(last.y - line.y) < 0.5 * max(line.size, last.size) and _continues(last, line, edges):
            gap = "" if line.text[:1] in ".,;:)" and line.left - last.right < _TOUCHING * line.size else " "
            last.spans += [Span(gap, 0, last.size), *line.spans]
            last.size = last.size if len(last.text) > len(line.text) else line.size
            last.text, last.right = last.text + gap + line.text, line.right
        else:
            ordered.append(line)
    return ordered


def _continues(last: Line, line: Line, edges: Counter[int]) -> bool:
    """A bullet, a section's number or a stretched space does not end a line; the gap between two cells does."""
    gap = line.left - last.right
    is_stretched = gap < 2 * line.size or (gap < _WIDEST_SPACE * line.size and edges[round(line.left)] == 1)
    return gap > -line.size and (is_stretched or not any(map(str.isalpha, last.text[1:])))


def _by_column(lines: list[Line]) -> list[Line]:
    gutter = _gutter(lines)
    if gutter is None:
        return lines
    # A line across the gutter, such as a title, ends the columns above it.
    bands: list[tuple[list[Line], list[Line], list[Line]]] = [([], [], [])]
    for line in sorted(lines, key=lambda line: -line.y):
        side = 1 if line.left >= gutter else 0 if line.right <= gutter else 2
        if side != 2 and bands[-1][2]:
            bands.append(([], [], []))
        bands[-1][side].append(line)
    drawn = {id(line): index for index, line in enumerate(lines)}
    ordered = []
    for band in bands:
        left, right, across = (sorted(side, key=lambda line: drawn[id(line)]) for side in band)
        ordered += left + _by_column(right) + across
    return ordered


def _gutter(lines: list[Line]) -> float | None:
    """Just left of the first edge at which long lines start that have other long lines beside them."""
    long = [line for line in lines if len(line.text) >= COLUMN_LINE]
    edges = Counter(round(line.left) for line in long)
    for edge in sorted(edge for edge, count in edges.most_common(6) if count >= 3):
        gutter = edge - 2.0
        heights = [line.y for line in long if line.left >= gutter]
        beside = [line for line in long if min(heights) - 1 <= line.y <= max(heights) + 1 and line.left < gutter]
        clear = sum(line.right <= gutter for line in beside)
        if clear >= max(3, _CLEAR_SHARE * len(beside), _BESIDE_SHARE * len(heights)):
            return gutter
    return None
