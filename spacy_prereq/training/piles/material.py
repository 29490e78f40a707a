"""The labelled courses and piles as records, each by a teaching model that has not seen it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ...components.concepts import finder_of
from ...components.examples import LabelledPage
from ...components.roles import RoleClassifier
from ...components.scoring import records_of
from ...pipeline import component, load
from ...records import Record
from ...schema import Labels, Source, Term
from ...sequencing.sequencer import Sequencer
from ...sequencing.weights import TEACHING, Weights
from ...text.tokens import Tokens
from ..assets import read_listing
from ..teaching.labels import LabelledCourse, read_courses, read_sources, tokens_of


class Pile(NamedTuple):
    """Sources on one subject, or one source alone. An id starts with its source's name, and a slash."""

    name: str
    family: str
    sources: list[list[Record]]  # each in its authors' order
    same: set[frozenset[str]]  # the pairs of ids that teach the same


class Material:
    """`teaching` is a folder with FAMILY.npz for each family of courses. Without one, the shipped model stands in."""

    def __init__(self, assets: Path, teaching: Path | None = None) -> None:
        self.assets, self.teaching, self.nlp = assets, teaching, load()
        self.classifier = component(self.nlp, RoleClassifier).classifier
        self.courses = list(read_courses(assets, self.nlp))
        self.sequencer = cache(self._sequencer)
        self._discovered = {course.name: self._annotated(course) for course in self.courses}

    def records(self, course: LabelledCourse, terms: Sequence[Term] = ()) -> list[Record]:
        """With `terms`, as under that concept list."""
        return self._annotated(course, terms) if terms else self._discovered[course.name]

    def piles(self) -> Iterator[Pile]:
        """Those that the courses' labels make up, those of piles.tsv, and every course alone."""
        for name in sorted({course.pile for course in self.courses} - {""}):
            yield self._pile(name, [course for course in self.courses if course.pile == name])
        for name, group in groupby(read_listing(self.assets / "labels" / "piles.tsv"), itemgetter("pile")):
            rows, sources = list(group), []
            for (source, folder), pages in groupby(rows, itemgetter("name", "source")):
                files = [page["file"] for page in pages]
                read = dict(read_sources(self.assets / folder, set(files)))
                pairs = ((read[file], tokens_of(self.nlp, read[file])) for file in files)
                sources.append(_below(source, self._records(rows[0]["family"], pairs)))
            same = {frozenset((f"{row['name']}/{row['file']}", id)) for row in rows for id in row["same_as"].split()}
            yield Pile(name, rows[0]["family"], sources, same)
        yield from (self._pile(course.name, [course])._replace(same=set()) for course in self.courses)

    def _annotated(self, course: LabelledCourse, terms: Sequence[Term] = ()) -> list[Record]:
        return self._records(course.family, (lesson[:2] for lesson in course.lessons), terms)

    def _pile(self, name: str, courses: list[LabelledCourse]) -> Pile:
        labels = [(course.name, lesson.labels) for course in courses for lesson in course.lessons]
        same = {frozenset((f"{own}/{page.file}", "/".join(other))) for own, page in labels for other in page.same_as}
        return Pile(name, courses[0].family, [_below(each.name, self.records(each)) for each in courses], same)

    def _records(self, family: str, pages: Iterable[tuple[Source, Tokens]], terms: Sequence[Term] = ()) -> list[Record]:
        finder = finder_of(self.nlp).for_list(terms) if terms else finder_of(self.nlp)
        book = [LabelledPage(source, tokens, Labels()) for source, tokens in pages]
        return records_of(book, finder, self.classifier, self.sequencer(family))

    def _sequencer(self, family: str) -> Sequencer:
        own = {TEACHING: (self.teaching / f"{family}.npz").read_bytes()} if self.teaching else {}
        return Sequencer(weights=Weights(own))


def _below(folder: str, records: list[Record]) -> list[Record]:
    return [record.changed(id=f"{folder}/{record.id}") for record in records]
