"""What a course's order and edges lose in a corpus so large that its pages' neighbours are pruned.

usage: python benchmarks/pruning.py [COURSE ...] [--assets ASSETS] [--pages N] [--write ROOT]

A COURSE is as for accuracy.py. The courses are mixed with the training books and tutorials in ASSETS, as `spacy project
run fetch` leaves them. With no COURSE those are scored themselves, which is how a setting is to be chosen.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import combinations
from pathlib import Path
from posixpath import basename
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

from tables import markdown_table, publish, table_parser

import spacy_prereq
from spacy_prereq.material import find, read_entry
from spacy_prereq.records import Record
from spacy_prereq.running.annotating import SourceAnnotator
from spacy_prereq.running.tuning import tuned
from spacy_prereq.schema import Labels, Navigation, Source
from spacy_prereq.sequencing.default import flows
from spacy_prereq.training.assets import read_listing
from spacy_prereq.training.books import Unit, read_book
from spacy_prereq.training.tutorials import read_tutorial

FEWEST_PAGES, FEWEST_LINKS = 4, 10  # of a chapter whose order is scored, and of a course whose links are
COLUMNS = ("Chapter distance", "Book distance", "Links broken", "Links found", "First found")
ALL_MEASURES = ("topics", "book", "links")
Link = tuple[str, str]  # a page, and one that comes after it or requires it


class Labelled(NamedTuple):
    """A course whose pages have names that say nothing of its order. What is not labelled is empty."""

    name: str
    records: list[Record]
    in_chapters: list[list[Link]]
    in_book: list[Link]
    links: list[Link]


def labelled(name: str, units: Sequence[Unit], measures: Sequence[str], nlp) -> Labelled:
    ids = {source.id: sha256(f"{name}/{source.id}".encode()).hexdigest()[:12] for source, _ in units}
    sources = [replace(source, id=ids[source.id], links=[], navigation=Navigation()) for source, _ in units]
    chapters = defaultdict(list)
    for source, labels in units if "topics" in measures else ():
        chapters[labels.topic].append(ids[source.id])
    links = [(ids[id], ids[source.id]) for source, labels in units for id in labels.requires if id in ids]
    return Labelled(
        name,
        SourceAnnotator(nlp)(sources),
        [list(combinations(pages, 2)) for pages in chapters.values() if FEWEST_PAGES <= len(pages) < len(units)],
        list(combinations(ids.values(), 2)) if "book" in measures else [],
        links if "links" in measures and len(links) >= FEWEST_LINKS else [],
    )


def test_course(folder: Path, nlp) -> Labelled:
    gold = json.loads((folder / "gold.json").read_bytes())
    pages: dict[str, Source] = {entry.id: read_entry(entry)[0] for entry in find(folder / "pages", split=0).entries}
    units = [
        Unit(pages[unit["file"]], Labels(topic=unit["topic"], requires=tuple(unit["requires"] or ())))
        for unit in gold["units"]
        if unit["file"] in pages
    ]
    return labelled(folder.name, units, gold["measures"], nlp)


def training_courses(assets: Path, nlp) -> Iterator[Labelled]:
    """Two tutorials, and then a book, in turn."""
    books = (row["name"] for row in read_listing(assets / "books.tsv") if row["use"] == "train")
    for number, tutorial in enumerate(read_listing(assets / "tutorials.tsv"), 1):
        for part, units in enumerate(filter(None, read_tutorial(tutorial, assets / "tutorials"))):
            yield labelled(f"{tutorial['name']}-{part}", units, ALL_MEASURES, nlp)
        if number % 2 == 0 and (book := next(books, None)):
            yield labelled(book, read_book(assets / "books" / book), ALL_MEASURES, nlp)


def figures(gold: Labelled, course: spacy_prereq.Course) -> dict[str, float]:
    """As in accuracy.py, but that a chapter is ordered with the rest of its book."""
    place = {basename(id): number for number, id in enumerate(course.order)}

    def broken(links: list[Link]) -> float:
        return fmean(place[first] > place[second] for first, second in links if first in place and second in place)

    found = {"Book distance": broken(gold.in_book)} if gold.in_book else {}
    if gold.in_chapters:
        found["Chapter distance"] = fmean(map(broken, gold.in_chapters))
    if gold.links:
        links, linked = set(gold.links), {id for link in gold.links for id in link}
        edges = [
            (basename(each.source), basename(each.target)) for each in sorted(course.edges, key=lambda e: -e.weight)
        ]
        strongest = [edge for edge in edges if linked.issuperset(edge)][: len(links)]
        first = {target: source for source, target in reversed(edges)}
        found["Links broken"] = broken(gold.links)
        found["Links found"] = len(links.intersection(strongest)) / len(links)
        found["First found"] = fmean((first.get(page), page) in links for page in {page for _, page in links})
    return found


def row(name: str, scores: list[dict[str, float]]) -> list[str]:
    """Means over the courses that have the labels."""
    values = ([each[column] for each in scores if column in each] for column in COLUMNS)
    return [name, *(f"{fmean(each):.3f}" if each else "" for each in values)]


@tuned()
def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("courses", nargs="*", type=Path, metavar="COURSE")
    parser.add_argument("--assets", type=Path, default=Path("assets"))
    parser.add_argument("--pages", type=int, default=2500, help="the least size of the mixture")
    arguments = parser.parse_args()
    nlp = spacy_prereq.load()
    roles, others = nlp.get_pipe("prereq_roles"), training_courses(arguments.assets, nlp)

    def course_of(records: list[Record]) -> spacy_prereq.Course:
        return roles.sequencer(records, roles.classifier, content_only=True)

    scored = [test_course(folder, nlp) for folder in arguments.courses]
    mixed = list(scored)
    while sum(len(each.records) for each in mixed) < arguments.pages and (other := next(others, None)):
        mixed.append(other)
    scored, records = scored or mixed, [record for each in mixed for record in each.records]
    if len(records) <= flows.MANY_PAGES:
        parser.error(f"{len(records):,} pages are too few to be pruned")

    def mixture(name: str, records: list[Record]) -> list[str]:
        course = course_of(records)
        return row(name, [figures(each, course) for each in scored])

    in_folders = [record.changed(id=f"{each.name}/{record.id}") for each in mixed for record in each.records]
    rows = [
        row("Each course alone", [figures(each, course_of(each.records)) for each in scored]),
        mixture(f"Among {len(records):,} pages, each course in its own folder", in_folders),
        mixture("All in one folder", records),
    ]
    with patch.object(flows, "MANY_PAGES", math.inf):
        rows.append(mixture("All in one folder, not pruned", records))
    publish(markdown_table(["", *COLUMNS], rows), arguments.write, "docs/scale.md", "pruning")


if __name__ == "__main__":
    main()
