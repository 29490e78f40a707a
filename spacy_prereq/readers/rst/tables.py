"""Cuts a grid table or a simple table into its cells, in reading order."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from unicodedata import combining, east_asian_width

from .document import Nested
from .indentation import blank_after, dedented

GRID_TOP = r"\+-[-+]+-\+$"
SIMPLE_TOP = r"=++(?: ++=++)++$"

_MOST_COLUMNS = 200  # of a simple table, each of which is cut from every line
_RULE = re.compile(r"[-=]+")
_BAR = re.compile(r"(?<= )\||\|(?= )")
_GAP = re.compile("  +")

Row = Sequence[str]  # what stands in each column of a line, as a terminal shows it


class MalformedTable(Exception):
    pass


def grid_end(lines: list[str], at: int) -> int:
    return next((end for end in range(at, len(lines)) if not lines[end].startswith(("+", "|"))), len(lines))


def grid_cells(lines: list[str], line: int) -> list[Nested]:
    """Goes down the table with the open cells. Where some end, the next line shows how their width is shared."""
    rows = [_columns(text) for text in lines]
    width = len(rows[0])
    if any(len(row) != width for row in rows):
        raise MalformedTable
    closed: list[tuple[int, int, int, int]] = []  # top, left, bottom and right
    opened = [(0, left, right) for left, right in _shares(rows, 0, 0, width - 1)]
    for at, row in enumerate(rows[1:], 1):
        staying = []
        free: list[tuple[int, int]] = []  # the stretches of this line where cells end
        for top, left, right in opened:
            if row[left] == "+" == row[right] and not "".join(row[left:right]).strip("+-="):
                closed.append((top, left, at, right))
                free.append((free.pop()[0] if free and free[-1][1] == left else left, right))
            elif row[left] in ("+", "|") and row[right] in ("+", "|"):
                staying.append((top, left, right))
            else:
                raise MalformedTable
        below = [(at, *share) for left, right in free for share in _shares(rows, at, left, right)]
        opened = sorted(staying + below, key=lambda cell: cell[1])
    if opened or not closed:
        raise MalformedTable
    cells = sorted(closed)
    return [_cell(rows[top + 1 : bottom], left + 1, right, line + top + 1) for top, left, bottom, right in cells]


def _shares(rows: list[Row], at: int, left: int, right: int) -> list[tuple[int, int]]:
    """The left and right borders of the cells that start below a stretch of a border."""
    if at + 1 == len(rows):
        return []
    border, below = rows[at], rows[at + 1]
    inner = [column for column in range(left + 1, right) if border[column] == "+" and below[column] in ("+", "|")]
    return list(pairwise([left, *inner, right]))


def simple_end(lines: list[str], at: int) -> int:
    """It ends with its third border, or with one that a blank line follows."""
    borders = 1
    for end in range(at + 1, len(lines)):
        if _is_border(lines[end]):
            borders += 1
            if len(lines[end]) != len(lines[at]) or borders == 3 or not any(lines[end + 1 : end + 2]):
                return end + 1
    return blank_after(lines, at)


def simple_cells(lines: list[str], line: int) -> list[Nested]:
    """A row starts where the first column has text. A rule below a row says which columns it joins."""
    columns = [match.span() for match in _RULE.finditer(lines[0])]
    if len(lines) < 2 or not _is_border(lines[-1]) or len(lines[-1]) != len(lines[0]):
        raise MalformedTable
    rows = [_columns(text) for text in lines]
    cells: list[Nested] = []
    top = 1
    for at, text in enumerate(lines[1:], 1):
        if _is_border(text) or (text.startswith("-") and not text.strip("- ")):
            cells += _simple_row(rows[top:at], [match.span() for match in _RULE.finditer(text)], line + top)
            top = at + 1
        elif text[: columns[0][1]].strip():
            cells += _simple_row(rows[top:at], columns, line + top)
            top = at
    return cells


def _simple_row(rows: list[Row], columns: list[tuple[int, int]], line: int) -> list[Nested]:
    """The last column is as wide as its text."""
    if len(columns) > _MOST_COLUMNS:
        raise MalformedTable
    if any("".join(row[end:start]).strip() for (_, end), (start, _) in pairwise(columns) for row in rows):
        raise MalformedTable
    return [_cell(rows, left, right, line) for left, right in [*columns[:-1], (columns[-1][0], None)]] if rows else []


def ragged_cells(lines: list[str], line: int) -> list[Nested]:
    """Of a table whose columns do not line up: bars part its cells, or else gaps do, with a row to each line."""
    cells: list[Nested] = []
    for is_border, numbered in groupby(enumerate(lines, line), lambda each: not each[1].strip("+-= ")):
        numbers, texts = zip(*numbered, strict=True)
        if is_border:
            continue
        if lines[0].startswith("+"):
            rows = [_BAR.split(text.strip("|")) for text in texts]
            for column in range(max(map(len, rows))):
                rows = [row for row in rows if column < len(row)]
                cells.append(Nested(dedented([row[column].rstrip() for row in rows]), numbers[0]))
        else:
            cells += (Nested([cell], at) for at, text in zip(numbers, texts, strict=True) for cell in _GAP.split(text))
    return cells


def _is_border(text: str) -> bool:
    return text.startswith("=") and not text.strip("= ")


def _cell(rows: list[Row], left: int, right: int | None, line: int) -> Nested:
    return Nested(dedented(["".join(row[left:right]).rstrip() for row in rows]), line)


def _columns(text: str) -> Row:
    """A wide character takes two, and an accent none."""
    if text.isascii():
        return text
    columns: list[str] = []
    for character in text:
        if columns and combining(character):
            columns[-1] += character
        else:
            columns += [character, ""] if east_asian_width(character) in "WF" else [character]
    return columns
