"""The corrections file: one `[PAGE] VERB: NAME, NAME` a line."""

import csv
import re
from typing import NamedTuple

from ...schema import InputError, Role
from ..names import hint

VERSION = 1
ROLES: dict[str, Role] = {"teaches": "outcome", "assumes": "prerequisite", "mentions": "mention"}
COURSE_VERBS = ("drop", "add", "merge", "version")
PAGE_VERBS = (*ROLES, "before", "after")
_STATEMENT = re.compile(rf"(.*?)(?<!\S)({'|'.join(COURSE_VERBS + PAGE_VERBS)}) ?:(.*)", re.IGNORECASE)
_COMMENT = re.compile(r'^#.*|(?<= )#(?: [^"]*)?$')  # Not the # of C#, #include or book.pdf#3.
_PLAIN_QUOTES = str.maketrans("“”", '""')


class Statement(NamedTuple):
    line: int
    verb: str
    page: str  # empty where the verb is about the whole course
    names: tuple[str, ...]


def parse(text: str, file: str) -> list[Statement]:
    """The statements of a corrections file. `file` is its name, for messages."""
    statements = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", " ".join(raw.translate(_PLAIN_QUOTES).split())).strip()
        if not line:
            continue
        try:
            statement = _statement(line, number)
        except (ValueError, csv.Error) as error:
            raise InputError(f"{file}:{number}: {error}") from error
        if statement.verb != "version":
            statements.append(statement)
    return statements


def _statement(line: str, number: int) -> Statement:
    match = _STATEMENT.fullmatch(line)
    if not match:
        raise ValueError(_unreadable(line))
    page, verb, listed = match[1].strip().strip('"'), match[2].lower(), match[3].strip()
    if listed.count('"') % 2:
        raise ValueError("a quotation mark is never closed")
    cells = next(csv.reader([listed], skipinitialspace=True), [])
    names = tuple(dict.fromkeys(name for cell in cells if (name := cell.strip())))
    if page and verb in COURSE_VERBS:
        raise ValueError(f"'{verb}:' is about the whole course, so nothing may stand before it")
    if not page and verb in PAGE_VERBS:
        raise ValueError(f"'{verb}:' needs a page before it, as in 'intro.md {verb}: ...'")
    if not names:
        raise ValueError(f"nothing follows '{verb}:'")
    if verb == "merge" and len(names) < 2:
        raise ValueError("'merge:' needs the name to keep and then its aliases, with commas between them")
    if verb == "version" and names != (str(VERSION),):
        raise ValueError(f"this spacy-prereq reads version {VERSION} of the format, not {listed}; upgrade it")
    return Statement(number, verb, page, names)


def _unreadable(line: str) -> str:
    head, colon, _ = line.partition(":")
    guess = hint(head.split()[-1], COURSE_VERBS + PAGE_VERBS) if colon and head.strip() else ""
    forms = "'drop:', 'add:', 'merge:', or a page and 'teaches:', 'assumes:', 'mentions:', 'before:' or 'after:'"
    return f"cannot read {line[:60]!r}{guess or f'; a line starts with {forms}'}"
