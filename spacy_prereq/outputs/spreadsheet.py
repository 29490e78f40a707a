"""CSV: a row for each concept of each page, in reading order."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..course import Course
from ..course.naming import printable, sections
from ..schema import Concept

COLUMNS = (
    *("position", "page", "title", "topic", "concept", "role", "score", "count", "line", "evidence"),
    *("main", "defined", "kind", "source", "alternatives"),
)
LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units.
# Where Excel's list separator is a semicolon, a new cell starts after each one, even within quotes.
_FORMULA = re.compile(r'^(?=[=+\-@＝＋－＠])|(?<=;)(?="*[=+\-@＝＋－＠])')


def render(course: Course, target: Path) -> Iterator[str]:
    yield "\ufeff" + csv_rows([COLUMNS])  # Excel takes a file for UTF-8 only if it starts with this mark.
    topic_of = {id: name for name, ids in sections(course) for id in ids}
    for position, page in enumerate(course.in_order(), 1):
        start = [position, *map(_cell, (page.id, page.title, topic_of[page.id]))]
        end = list(map(_cell, (page.kind, page.source, " | ".join(page.alternatives))))
        rows: list[tuple[object, ...]] = [
            (_cell(c.name), c.role, round(c.score, 3), c.count, c.evidence.line, _cell(c.evidence.text), *_flags(c))
            for c in page.concepts
        ]
        blank = ("",) * (len(COLUMNS) - len(start) - len(end))
        yield _written((*start, *row, *end) for row in rows or [blank])


def csv_rows(rows: Iterable[Iterable[object]]) -> str:
    """Lines of CSV in which no text can be taken for a formula."""
    return _written([_cell(each) if isinstance(each, str) else each for each in row] for row in rows)


def _written(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _flags(concept: Concept) -> tuple[str, str]:
    return "yes" * concept.main, "yes" * concept.defined


def _cell(text: str) -> str:
    text = printable(text.strip())
    if ";" in text or not text[:1].isalnum():
        text = _FORMULA.sub("'", text)
    return text[:LONGEST_CELL]
