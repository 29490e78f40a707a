"""CSV: a row for each concept of each page, in reading order."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from ..course import Course
from ..course.naming import printable, sections

COLUMNS = ("position", "page", "title", "topic", "concept", "role", "score", "count", "line", "evidence")
LONGEST_CELL = 16_000  # Excel holds 32,767 UTF-16 units.
# Where Excel's list separator is a semicolon, a new cell starts after each one, even within quotes.
_FORMULA = re.compile(r'^(?=[=+\-@＝＋－＠])|(?<=;)(?="*[=+\-@＝＋－＠])')


def render(course: Course, target: Path) -> Iterator[str]:
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"  # Excel takes a file for UTF-8 only if it starts with this mark.
    topic_of = {id: name for name, ids in sections(course) for id in ids}
    for position, page in enumerate(course.in_order(), 1):
        start = (position, _cell(page.id), _cell(page.title), _cell(topic_of[page.id]))
        rows = [
            (*start, _cell(c.name), c.role, round(c.score, 3), c.count, c.evidence.line, _cell(c.evidence.text))
            for c in page.concepts
        ]
        text = io.StringIO()
        csv.writer(text).writerows(rows or [start + ("",) * (len(COLUMNS) - len(start))])
        yield text.getvalue()


def _cell(text: str) -> str:
    text = printable(text.strip())
    if ";" in text or not text[:1].isalnum():
        text = _FORMULA.sub("'", text)
    return text[:LONGEST_CELL]
