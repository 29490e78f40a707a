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

Row = list[str]
HEADER_ROWS = 20  # how far down a header is looked for
MOST_COLUMNS = 100
TITLE_ROWS = 3  # that may stand above the heading of a single column
LONGEST_NAME = 3  # words; a longer cell is taken for a definition
LABEL_SHARE = 2 / 3  # of a column of labels, at most, that are distinct
SAMPLE_CHARACTERS = 20_000  # from which the delimiter is chosen

_NAME_HEADING = re.compile(
    r"(key ?|glossary |preferred |technical |vocabulary )?(terms?|concepts?)( names?)?"
    r"|key ?words?|vocab(ulary)?( words?)?|glossary|column ?1"
)
_TOTAL = re.compile(r"(grand |sub-?)?totals?( (terms|concepts|words))?:?( \(?\d+( \w+)?\)?)?", re.IGNORECASE)
_COUNT = r"(\d+(\.\d+|[a-z]|\s?[-–&]\s?\d+)?|[ _][ivx]{1,4}|[ _](one|two|three|four|five|six|seven|eight|nine|ten))"
GROUP = re.compile(  # heads some terms
    r"((key )?(terms|concepts|words|vocabulary) (for|of|from|in) )?"
    r"(unit|week|wk|chapter|ch|lesson|module|lecture|session|topic|section|part|day|term|semester|block|year|grade)"
    rf"\.?[ _#]?{_COUNT}(\s*[-–—:.(].*|( key)? (terms|concepts|words|vocab(ulary)?))?",
    re.IGNORECASE,
)
_PERIOD = re.compile(
    r"(mon|tues|wednes|thurs|fri)day|autumn|fall|winter|spring|summer|(unit|week|module|topic|part|list|set) [a-h]"
    r"|january|february|march|april|may|june|july|august|september|october|november|december",
    re.IGNORECASE,
)
_NO_NAME = re.compile(rf"#(N/A|[A-Z/0]+[!?])|{GROUP.pattern}", re.IGNORECASE)  # or a spreadsheet's error value
_WEAK_NAME_HEADING = re.compile(r"names?|words?|phrases?|labels?|entry|topics?|titles?|front")
_ALIAS_HEADING = re.compile(
    r"(alias(es)?|synonyms?|abbreviations?|acronyms?|variants?|aka|also (known as|called)"
    r"|(other|alt|alternat(iv)?e) ?(names?|terms?|labels?|spellings?))( ?\d+)?"
)


def _heading(cell: str) -> str:
    return " ".join(re.sub(r"\(.*\)|[_:*#\ufeff]", " ", cell.lower()).split())


def is_name_heading(cell: str, alone: bool = False) -> bool:
    """`alone` is for a cell with no others beside it, where "name" or "word" could well be a concept."""
    heading = _heading(cell)
    return bool(_NAME_HEADING.fullmatch(heading) or (not alone and _WEAK_NAME_HEADING.fullmatch(heading)))


def is_alias_heading(cell: str) -> bool:
    return bool(_ALIAS_HEADING.fullmatch(_heading(cell)))


def looks_like_name(text: str) -> bool:
    words = text.lower().split()
    return 0 < len(words) <= LONGEST_NAME and any(map(str.isalpha, text)) and words[0] not in ("a", "an", "the")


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
        twins = [place for place, cell in enumerate(header) if _heading(cell) == _heading(header[column])]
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
        if column < len(row) and not _NO_NAME.fullmatch(row[column]) and not _is_total(body, number, column):
            if "\n" in row[column] and row[column].count("\n") > 2:
                raise InputError(f"a quotation mark before {row[column].split()[0]!r} is never closed")
            cells = (row[place] for place in others if place < len(row))
            aliases = (alias.strip() for cell in cells for alias in re.split(r"[;|\n]|(?<!\d),|,(?!\d)", cell))
            yield Term(row[column], tuple(alias for alias in aliases if alias not in ("-", "–", "n/a", "N/A")))


def _is_total(rows: list[Row], number: int, column: int) -> bool:
    """A row that sums up those above it, unlike the concept "total" with its definition."""
    row = rows[number]
    if not number or not _TOTAL.fullmatch(row[column]):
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
    """The row of headings such as `Week 1, Week 2`, and the columns that have one and list concepts."""
    for index, row in enumerate(rows[:HEADER_ROWS]):
        if any(is_name_heading(cell, alone=True) and not GROUP.fullmatch(cell) for cell in row) and _filled(row) > 1:
            return None
        headed = [place for place, cell in enumerate(row) if GROUP.fullmatch(cell) or _PERIOD.fullmatch(cell)]
        if len(headed) > 1:
            worded = _worded(rows[index + 1 :])
            lists = [place for place in headed if place in worded and not _are_labels(worded[place])]
            return (index, lists) if lists else None
    return None


def _are_labels(cells: list[str]) -> bool:
    """Whether they sort the rows into a few kinds, or tick them."""
    return len(set(cells)) <= LABEL_SHARE * len(cells) or all(GROUP.fullmatch(cell) or cell in "xXyY" for cell in cells)


def _name_columns(rows: list[Row]) -> Iterator[int]:
    """The first column of words but for one of weeks, and any later one that is neither labels nor definitions."""
    is_first = True
    for place, cells in _worded(rows).items():
        if not all(map(GROUP.fullmatch, cells)):
            if is_first or (not _are_labels(cells) and 2 * sum(map(looks_like_name, cells)) > len(cells)):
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


def check_alias(name: str, cell: str) -> None:
    """Refuses a cell beside a concept, under no heading, unless one of the two spells the initials of the other."""
    if cell and not any(_abbreviates(*pair) for pair in ((cell, name), (name, cell))):
        raise InputError(
            f"{cell!r} stands beside {name!r}, and may be an alias, another concept or a note; "
            "add a row that heads each column with `term`, `aliases` or `notes`"
        )


def _abbreviates(short: str, long: str) -> bool:
    """Its capitals stand in the long form in order, with the first at its start: DNA for deoxyribonucleic acid."""
    capitals, letters = [sign.lower() for sign in short if sign.isupper()], iter(long.lower())
    is_short = " " not in short and 2 <= len(capitals) <= len(long) / 2
    return is_short and long.lower().startswith(short[0].lower()) and all(sign in letters for sign in capitals)
