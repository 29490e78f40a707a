"""`spacy-prereq coverage`: the material against a syllabus."""

import argparse
import json
import sys
from collections.abc import Iterator
from copy import copy
from dataclasses import fields

from ..course import Course
from ..course.coverage import Coverage, Entry, coverage
from ..course.naming import position
from ..course.phrases import counted, listed, printable
from ..material import read_terms
from ..outputs.spreadsheet import csv_rows
from ..schema import InputError
from .questions import wrapped
from .source import add_source_arguments, course_from, is_saved

MOST_UNLISTED = 200  # in text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json", "csv"), default="text", help="default: text")
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.concepts:
        raise InputError("name the curriculum's list of terms, with --concepts FILE")
    terms, open_ended = read_terms(arguments.concepts), copy(arguments)
    open_ended.concepts, open_ended.argv = None, [word for word in arguments.argv if word != "--concepts"]
    course = course_from(open_ended, (arguments.concepts,))
    # The first analysis finds what the list lacks, and the second finds every use of what it has.
    with_list = None if is_saved(arguments) else course_from(arguments, is_quiet=True)
    found = coverage(course, terms, listed=with_list)
    if arguments.format == "csv":
        names = [each.name for each in fields(Entry)]
        cells = ([getattr(entry, name) for name in names] for entry in (*found.terms, *found.unlisted))
        rows = ([*row[:-1], " | ".join(row[-1])] for row in cells)
        sys.stdout.flush()
        sys.stdout.buffer.write(f"\ufeff{csv_rows([names, *rows])}".encode(errors="backslashreplace"))
    elif arguments.format == "json":
        print(json.dumps(found.to_dict(), indent=1))
    else:
        print("\n".join(map(printable, _lines(found, course))))
    return 0


def _lines(found: Coverage, course: Course) -> Iterator[str]:
    taught, used, absent = found.having("taught"), found.having("used"), found.having("absent")
    units = {page.id: page.line_unit for page in course.documents}
    counts = f"{len(taught):,} taught, {len(used):,} only used, {len(absent):,} absent"
    if unsure := found.having("unsure"):
        counts += f", {len(unsure):,} unsure"
    yield f"Of {counted(len(found.terms), 'term')}: {counts}."
    for heading, entries in (("Taught", taught), ("Only used", used)):
        if entries:
            yield from ["", f"{heading}:"]
        for entry in entries:
            line = f", {position(units[entry.page], entry.line)}" if entry.page and entry.line else ""
            more = f"; and {counted(len(entry.pages) - 1, 'more page')}" if entry.pages[1:] else ""
            yield f"  {entry.term}  ({entry.page}{line}{more})"
            yield from wrapped(f"“{entry.sentence}”") if entry.sentence else ()
    if unsure:
        yield from ["", "Unsure, since these pages may have them, and can no longer be read where they were:"]
        yield from (f"  {entry.term}  ({listed(entry.pages, 1)})" for entry in unsure)
    if absent:
        yield from ["", "Absent:", *(f"  {entry.term}" for entry in absent)]
    if found.unlisted:
        yield from ["", f"Taught, but not on the list ({len(found.unlisted):,}):"]
        yield from (f"  {entry.term}  ({entry.page})" for entry in found.unlisted[:MOST_UNLISTED])
    if found.unlisted[MOST_UNLISTED:]:
        yield f"  and {len(found.unlisted) - MOST_UNLISTED:,} more, which --format csv lists"
