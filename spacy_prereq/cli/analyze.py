"""`spacy-prereq analyze`."""

import shutil
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from ..schema import Document, InputError
from . import ERROR, add_force_argument
from .source import add_source_arguments, course_from, files_line, is_saved

if TYPE_CHECKING:
    from ..course import Course

FEWEST_COLUMNS, USUAL_COLUMNS, MOST_COLUMNS = 60, 120, 160
GAPS = 6  # two spaces before each of the three cells
CONCEPTS_SHOWN = 5
PAGES_SHOWN = 1000  # when the whole course goes to a file


def add_arguments(parser: ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help="save, in the format of the extension"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="do not print the table")
    add_force_argument(parser)


def run(arguments: Namespace) -> int:
    from .writing import Outputs

    settings = [path for path in (arguments.concepts, arguments.order, arguments.corrections) if path]
    if arguments.quiet and not arguments.output and not arguments.records:
        raise InputError("--quiet with no -o would show and save nothing")
    outputs = Outputs(arguments.output, [*arguments.sources, *settings], arguments.force, bool(arguments.records))
    course = course_from(arguments, tuple(arguments.output), not arguments.quiet, outputs.expect)
    is_whole = outputs.save(course)
    if not arguments.quiet:
        for line in table(course, PAGES_SHOWN if arguments.output else len(course.order)):
            print(line.rstrip())
        if not is_saved(arguments):
            print(files_line(course))
    return 0 if is_whole else ERROR


def table(course: "Course", most: int) -> Iterator[str]:
    from ..course.choice import offers
    from ..course.naming import sections, titled

    offered = offers(course)
    digits = len(str(len(offered)))
    columns = min(max(shutil.get_terminal_size((USUAL_COLUMNS, 0)).columns, FEWEST_COLUMNS), MOST_COLUMNS)
    width = (columns - digits - GAPS) // 3
    topics = sections(course) if len(course.topics) > 1 else []
    openers = {next((id for id in ids if id in offered), None): name for name, ids in topics}
    taught = {name for page in course.documents for name in page.named("outcome")}

    def row(number: str, *cells: list[str]) -> Iterator[str]:
        for index, *texts in zip_longest([number], *cells, fillvalue=""):
            yield "  ".join([index.rjust(digits), *(text.ljust(width) for text in texts)])

    def wrapped(text: str) -> list[str]:
        return textwrap.wrap(_printable(text), width)

    yield from row("#", ["Page"], ["Teaches"], ["Assumes"])
    for number, page in enumerate([page for page in course.in_order() if page.id in offered][:most], 1):
        if page.id in openers:
            yield ""
            yield f"== {openers[page.id]} ".ljust(3 * width + digits + GAPS, "=")
        assumed = page.named("prerequisite")
        label, id = wrapped(titled(page) + " *" * page.anywhere), _printable(page.id)
        if len(id) <= width and page.id != page.title:
            label.append(id)
        yield from row(str(number), label, wrapped(_listed(page.named("outcome"))), wrapped(_listed(assumed)))
        if len(id) > width:  # Broken over lines, it could not be copied or searched for.
            yield from row("", [id])
        for other in offered[page.id]:
            yield from row("", [f"or instead: {_printable(other)}"])
    if len(offered) > most:
        yield f"... and {len(offered) - most:,} more pages"
    yield ""
    yield from _summary(course.documents, len(taught))


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _listed(names: list[str]) -> str:
    more = f" (+{len(names) - CONCEPTS_SHOWN})" if len(names) > CONCEPTS_SHOWN else ""
    return ", ".join(names[:CONCEPTS_SHOWN]) + more or "-"


def _summary(pages: list[Document], concepts: int) -> Iterator[str]:
    evidence = sorted({page.placed_by for page in pages})
    yield f"Pages: {len(pages):,}. Concepts taught: {concepts:,}. Order from: {', '.join(evidence)}."
    if left_out := [_printable(page.id) for page in pages if page.left_out]:
        yield f"Left out by a correction: {_listed(left_out)}."
    if sure := [page.confidence for page in pages if page.confidence is not None and not page.anywhere]:
        share = sum(sure) / len(sure)
        yield f"Content placed {len(sure):,}; expect {share:.0%} of their related pairs to be in an author's order."
    if any(page.anywhere for page in pages):
        yield "* Nothing ties this page to the others: it could go anywhere."
