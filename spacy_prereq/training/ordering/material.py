"""All that the shipped ordering learns from, as records: textbooks, manuals, tutorials and the labelled courses."""

import logging
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from spacy.language import Language

from ...components.concepts import finder_of
from ...components.examples import LabelledPages
from ...components.roles import RoleClassifier
from ...components.scoring import records_of
from ...pipeline import component
from ...schema import Labels
from ...sequencing.sequencer import Sequencer
from ...sequencing.weights import TEACHING, Weights
from ..assets import read_listing
from ..books import Unit, by_chapter, by_subsection, read_book
from ..corpus import labelled_docs
from ..manuals import read_manual
from ..teaching.labels import LabelledCourse, read_courses
from ..tutorials import chapters_of, read_tutorial
from .samples import Book, Origin

MOST_PAGES, MOST_TEXTBOOK_PAGES = 160, 90  # the first so many are read, since more books teach more than longer ones
SUBSECTIONS_FROM = 25  # sections
logger = logging.getLogger(__name__)


def read_books(assets: Path, nlp: Language, teaching: Path | None = None) -> Iterator[Book]:
    """`teaching` is a folder with FAMILY.npz for each family of labelled courses: a model that has not seen it."""
    finder, classifier = finder_of(nlp), component(nlp, RoleClassifier).classifier
    labelled = {row["source"]: row["family"] for row in read_listing(assets / "labels" / "courses.tsv")}

    @cache
    def unseen_by(family: str | None) -> Sequencer:
        own = {TEACHING: (teaching / f"{family}.npz").read_bytes()} if teaching and family else {}
        return Sequencer(weights=Weights(own))

    for origin, folder, units, course in _all_units(assets, nlp):
        if units:
            logger.info("annotating %s: %d pages", units[0].labels.book, len(units))
            sequencer = unseen_by(labelled.get(folder))
            pages = LabelledPages.from_docs(labelled_docs(nlp, units), nlp).pages
            records = records_of(pages, finder, classifier, sequencer)
            book = Book(origin, [(record, unit.labels) for record, unit in zip(records, units, strict=True)], sequencer)
            if course:
                same = {lesson.source.id: lesson.labels.same_as for lesson in course.lessons}
                book = book._replace(pile=course.pile, same_as=same)
            yield book


def _all_units(assets: Path, nlp: Language) -> Iterator[tuple[Origin, str, list[Unit], LabelledCourse | None]]:
    """Each with its folder below `assets`."""
    families = {}
    for book in (book for book in read_listing(assets / "books.tsv") if book["use"] == "train"):
        folder = f"books/{book['name']}"
        families[folder] = book["family"]
        units = read_book(assets / folder, book["family"])[:MOST_TEXTBOOK_PAGES]
        recut = {"chapters": by_chapter(units), "subsections": by_subsection(units[:SUBSECTIONS_FROM]), "": []}
        yield from (("textbook", folder, each, None) for each in (units, recut[book["also_cut_into"]]))
    for manual in read_listing(assets / "manuals.tsv"):
        yield "manual", "", read_manual(manual, assets / "manuals")[:MOST_PAGES], None
    for tutorial in read_listing(assets / "tutorials.tsv"):
        folder = f"tutorials/{tutorial['name']}"
        families[folder] = tutorial["family"]
        courses = read_tutorial(tutorial, assets / "tutorials")
        yield from (("tutorial", folder, units[:MOST_PAGES], None) for units in courses)
    folders = {row["name"]: row["source"] for row in read_listing(assets / "labels" / "courses.tsv")}
    for course in read_courses(assets, nlp):
        folder = folders[course.name]
        yield "labelled", folder, _labelled_units(course, families[folder]), course


def _labelled_units(course: LabelledCourse, family: str) -> list[Unit]:
    ids = [lesson.source.id for lesson in course.lessons]
    chapters = [""] * len(ids) if ids[0].endswith(".cnxml") else chapters_of(ids)
    return [
        Unit(source, Labels(course.name, place, family=family, topic=chapter, requires=tuple(labels.read_first)))
        for place, ((source, _, labels), chapter) in enumerate(zip(course.lessons, chapters, strict=True))
    ]
