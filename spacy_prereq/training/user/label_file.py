"""A user's labels: a table of document, concept and role, or a corrections file."""

import csv
import zipfile
from typing import NamedTuple

from ...course.corrections import Corrections, read_corrections
from ...course.corrections.statements import ROLES
from ...material.storage import extension
from ...material.tables import delimited_rows, visible_sheets
from ...material.terms import read_file
from ...readers.decoding import decode
from ...schema import InputError, Role

TABLES = ("csv", "tsv", "xlsx")
HEADINGS = (("document", "page", "id", "file"), ("concept", "term"), ("role", "label"))
HEADER_ROWS = 5  # within which the header stands
_ROLE_OF = ROLES | {role: role for role in ROLES.values()}


class Label(NamedTuple):
    """A concept's role on a page, as a user says."""

    page: str  # as typed
    concept: str
    role: Role
    origin: str  # the file and, for a table, the row


def read_labels(path: str) -> tuple[list[Label], Corrections | None]:
    """The labels and, if the file is one of corrections, all that it says."""
    if extension(path) in TABLES:
        labels, corrections = _table_labels(path), None
    else:
        corrections = read_corrections(path)
        labels = [Label(page, name, role, path) for page, name, role in corrections.labels()]
    if not labels:
        raise InputError(f"{path}: it holds no labels")
    return labels, corrections


def _table_labels(path: str) -> list[Label]:
    data = read_file(path)
    try:
        table = _label_sheet(data) if extension(path) == "xlsx" else delimited_rows(decode(data, path))
    except (csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path}: it is not a readable table ({error})") from error
    rows = [(number, [cell.strip() for cell in row]) for number, row in enumerate(table, 1) if "".join(row).strip()]
    header = next((index for index, (_, row) in enumerate(rows[:HEADER_ROWS]) if _columns(row)), -1)
    columns = _columns(rows[header][1]) if header >= 0 else [0, 1, 2]
    labels = []
    for number, row in rows[header + 1 :]:
        page, concept, role = (row[column] if column < len(row) else "" for column in columns)
        origin = f"{path}: row {number}"
        if not role and header >= 0:  # It has not been labelled yet.
            continue
        if not (page and concept and role):
            raise InputError(f"{origin}: a label needs a document, a concept and a role")
        if role.lower() not in _ROLE_OF:
            raise InputError(f"{origin}: the role is {role!r}; write outcome, prerequisite or mention")
        labels.append(Label(page, concept, _ROLE_OF[role.lower()], origin))
    return labels


def _label_sheet(data: bytes) -> list[list[str]]:
    """The first with a header, or else the first that is not empty."""
    sheets = visible_sheets(data).values()
    return max(sheets, key=lambda rows: (any(map(_columns, rows[:HEADER_ROWS])), any(map(any, rows))))


def _columns(row: list[str]) -> list[int]:
    """Where the document, the concept and the role are, if this row is the header."""
    cells = [cell.lower() for cell in row]
    found = [[cells.index(name) for name in names if name in cells] for names in HEADINGS]
    return [places[0] for places in found] if all(found) else []
