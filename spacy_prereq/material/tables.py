"""A concept list in a spreadsheet: finds the header, the columns of names and the columns of aliases."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import dropwhile, islice, pairwise

from ..readers import limits
from ..schema import InputError, Term
from .cells import (
    GROUP,
    LIST_HEADING,
    NO_NAME,
    NOTES_HEADING,
    TICK,
    TOTAL,
    check_alias,
    is_alias_heading,
    is_name_heading,
    looks_like_name,
    plain_heading,
)

Row = list[str]
HEADER_ROWS = 20  # how far down a header is looked for
MOST_COLUMNS = 100
TITLE_ROWS = 3  # that may stand above the heading of a single column
LABEL_SHARE = 2 / 3  # of a column of labels, at most, that are distinct
SAMPLE_CHARACTERS = 20_000  # from which the delimiter is chosen


def delimited_rows(text: str) -> list[Row]:
    """Splits at the delimiter that most rows agree on. Python's own sniffer is misled by a title row."""
    if stated := re.match(r'"?sep=(.)"?.*\n', text):
        return _rows(text[stated.end() :], stated[1])

    def agreement(delimiter: str) -> int:
        rows = [row for row in _rows(text[:SAMPLE_CHARACTERS], delimiter) if row]
        split = [row for row in rows if len(row) > 1]
        headed = any(is_name_heading(cell) for row in split[:HEADER_ROWS] for cell in row)
        return len(split) + headed * len(rows) if headed or 2 * len(split) > len(rows) else 0

    delimiter = max("\t;,|", key=agreement)
    return _rows(text, delimiter if agreement(delimiter) or "\t" in text else ",")


def _rows(text: str, delimiter: str) -> list[Row]:
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))


def visible_sheets(data: bytes) -> dict[str, list[Row]]:
    """The rows of each sheet of an XLSX workbook, by its title."""
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as package:
        unpacked = sum(part.file_size for part in package.infolist() if "/media/" not in part.filename)
    limits.check_size("unpacked", unpacked, limits.FILE_BYTES)
    sheets = {}
    with warnings.catch_warnings(action="ignore"):  # of features that would be lost if we saved the workbook
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some writers state them wrongly
                found = islice(sheet.iter_rows(values_only=True), limits.LIST_TERMS + HEADER_ROWS)
                sheets[sheet.title] = [
                    ["" if cell is None else str(cell) for cell in row[:MOST_COLUMNS]] for row in found
                ]
    return sheets


def sheet_terms(data: bytes) -> Iterator[Term]:
    """From the sheets named like `Week 1`, or the first visible one with a header, or the first that is not empty."""
    sheets = visible_sheets(data)
    best = max(sheets, key=lambda title: (_header(sheets[title]) is not None, any(map(any, sheets[title]))))
    weeks = [title for title in sheets if GROUP.fullmatch(title)]
    is_by_week = len(weeks) > 1 and (best in weeks or not _header(sheets[best]))
    for title in weeks if is_by_week else [best]:
        yield from table_terms(sheets[title])


def table_terms(rows: list[Row]) -> Iterator[Term]:
    rows = [[cell.strip() for cell in row] for row in rows]
    rows = [row for row in rows if not (row and row[0].startswith("# "))]
    if groups := _groups(rows):
        index, starts = groups
        header = ["term" if place in starts else cell for place, cell in enumerate(rows[index])]
        rows = [header, *rows[index + 1 :]]
    if found := _header(rows):
        index, column = found
        header, body = rows[index], rows[index + 1 :]
        others = [place for place, cell in enumerate(header) if is_alias_heading(cell)]
        body = [row for row in body if row != header]
        twins = [place for place, cell in enumerate(header) if plain_heading(cell) == plain_heading(header[column])]
        if len(twins) > 1:  # lists side by side, each with its own columns of aliases
            for start, end in pairwise([*twins, MOST_COLUMNS]):
                yield from table_terms([row[start:end] for row in (header, *body)])
            return
        if not is_name_heading(header[column]) and column not in _worded(body):
            raise InputError("no column holds the concepts; head one with `term`")
        if others and others[-1] == len(header) - 1:  # aliases typed with unquoted commas run on past the header
            others += range(len(header), max(map(len, body), default=0))
    else:
        body = _below_title(rows)
        names = list(_name_columns(body))
        if _is_by_rows(body):
            yield from (Term(row[place]) for row in body for place in names if place < len(row))
            return
        column, others = _columns(body, names)
    for number, row in enumerate(body):
        if column < len(row) and not NO_NAME.fullmatch(row[column]) and not _is_total(body, number, column):
            if "\n" in row[column] and row[column].count("\n") > 2:
                raise InputError(f"a quotation mark before {row[column].split()[0]!r} is never closed")
            cells = (row[place] for place in others if place < len(row))
            aliases = (alias.strip() for cell in cells for alias in re.split(r"[;|\n]|(?<!\d),|,(?!\d)", cell))
            yield Term(row[column], tuple(alias for alias in aliases if alias not in ("-", "–", "n/a", "N/A")))


def _is_total(rows: list[Row], number: int, column: int) -> bool:
    """A row that sums up those above it, unlike the concept "total" with its definition."""
    row = rows[number]
    if not number or not TOTAL.fullmatch(row[column]):
        return False
    if any(any(map(str.isalpha, cell)) and not cell[0].isdigit() for cell in row[column + 1 :]):
        return False
    stands_apart = not any(rows[number - 1]) or not any(map(any, rows[number + 1 : number + 2]))
    return row[column].lower() != "total" or (stands_apart and row[column] != "total")


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _header(rows: list[Row]) -> tuple[int, int] | None:
    """The row and column of the heading over the names. Only titles stand above it, and they may look like one."""
    top = [(index, row) for index, row in enumerate(rows[:HEADER_ROWS]) if any(row)]
    widest = max((_filled(row) for _, row in top), default=0)
    found = None
    for count, (index, row) in enumerate(top):
        after_gap = count == 0 or not any(rows[index - 1])
        columns = [place for place, cell in enumerate(row) if is_name_heading(cell, alone=True)]
        columns += [place for place, cell in enumerate(row) if is_name_heading(cell)]
        if _filled(row) > 1:
            if any(map(is_alias_heading, row)):
                columns += [place for place, cell in enumerate(row) if cell and not is_alias_heading(cell)]
            if columns and (after_gap or count == 1 or all(_filled(above) < _filled(row) for _, above in top[:count])):
                return index, columns[0]
        elif columns and (
            count == 0 or (count <= TITLE_ROWS and widest == 1 and (after_gap or _stands_out(rows, index)))
        ):
            found = index, columns[0]
    return found


def _stands_out(rows: list[Row], index: int) -> bool:
    """A capital over small letters tells the heading "Term" from the concept "term"."""
    return "".join(rows[index])[0].isupper() and any("".join(row)[:1].islower() for row in rows[index + 1 : index + 4])


def _below_title(rows: list[Row]) -> list[Row]:
    """Leaves out a lone cell that an empty row parts from the table."""
    rows = list(dropwhile(lambda row: not any(row) or row == ["", "0"], rows))  # pandas heads a series so
    titled = len(rows) > 3 and _filled(rows[0]) == 1 and not any(rows[1]) and any(rows[2]) and any(rows[3])
    return rows[2:] if titled else rows


def _worded(rows: list[Row]) -> dict[int, list[str]]:
    """The filled cells of each column that is mostly words, from the left."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for place, cell in enumerate(row):
            if cell:
                columns.setdefault(place, []).append(cell)
    lettered = {place: sum(any(map(str.isalpha, cell)) for cell in cells) for place, cells in columns.items()}
    return {place: columns[place] for place in sorted(columns) if 2 * lettered[place] > len(columns[place])}


def _groups(rows: list[Row]) -> tuple[int, list[int]] | None:
    """The row of headings such as `Week 1, Week 2, Review`, and the columns below it that list concepts."""
    for index, row in enumerate(rows[:HEADER_ROWS]):
        named = [cell for cell in row if is_name_heading(cell, alone=True) and not GROUP.fullmatch(cell)]
        headed = [place for place, cell in enumerate(row) if GROUP.fullmatch(cell) or LIST_HEADING.fullmatch(cell)]
        if named and _filled(row) > 1:
            return None
        if len(headed) > 1:
            worded = _worded(rows[index + 1 :])
            lists = [place for place in headed if place in worded and not all(map(TICK.fullmatch, worded[place]))]
            others = [place for place, cell in enumerate(row) if cell and place not in headed and place in worded]
            others = [place for place in others if not NOTES_HEADING.fullmatch(plain_heading(row[place]))]
            more = [place for place in others if not is_alias_heading(row[place]) and _are_names(worded[place])]
            return (index, lists + [place for place in more if place > lists[0]]) if lists else None
    return None


def _are_names(cells: list[str]) -> bool:
    """As against definitions, or labels that sort the rows into a few kinds."""
    are_labels = len(set(cells)) <= LABEL_SHARE * len(cells)
    return not are_labels and 2 * sum(map(looks_like_name, cells)) > len(cells)


def _name_columns(rows: list[Row]) -> Iterator[int]:
    """The first column of words but for one of weeks, and any later one that is neither labels nor definitions."""
    is_first = True
    for place, cells in _worded(rows).items():
        if not all(map(GROUP.fullmatch, cells)):
            if is_first or _are_names(cells):
                yield place
            is_first = False


def _is_by_rows(rows: list[Row]) -> bool:
    """Whether each row is a week or the like, followed by its concepts."""
    firsts = [next(filter(None, row)) for row in rows if any(row)]
    return len(set(firsts)) == len(firsts) and all(map(GROUP.fullmatch, firsts))


def _columns(rows: list[Row], names: list[int]) -> tuple[int, list[int]]:
    """With no header, the column of the concepts and those of their abbreviations. Nothing else is taken on trust."""
    first, *others = names or [0]
    if sum(map(any, rows)) == 1 and len(others) > 1:
        raise InputError("it has one row; put each concept on a row of its own")
    for row in rows:
        for cell in (row[place] for place in others if place < len(row)):
            check_alias(row[first], cell)
    return first, others
