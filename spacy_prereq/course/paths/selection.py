"""Which pages a course is made of, where several would do."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property

from ...schema import Document
from ..choice import by_preference, stand_ins
from ..index import Index
from ..plan.extras import extras
from ..plan.openings import repeated_openings
from ..plan.overlap import covered


class Standing(IntEnum):
    """From the pages that a path takes most readily to those that it never takes."""

    CHOSEN = 0
    COVERED = 1  # by lessons of other sources
    PASSED_OVER = 2  # for an alternative
    NO_LESSON = 3
    LEFT_OUT = 4  # by a correction


class Selection:
    """`prefer` names sources, the best first."""

    def __init__(self, index: Index, prefer: Sequence[str]) -> None:
        self._index = index
        self.preferred = by_preference(index.course, prefer)
        self.stand_ins = stand_ins(self.preferred)
        self.extras = extras(self.preferred)
        # Material with no lesson at all, such as a reference manual, is planned from what it has.
        kinds = {page.kind for page in self.preferred}
        self._kinds = kinds & {"lesson"} or kinds - {"other"} or kinds

    @cached_property
    def covered(self) -> dict[str, tuple[str, ...]]:
        lessons = (page for page in self._lessons if page.id not in self.openings)
        found = covered(lessons, self._wanted)
        return found | {page: found.get(other, (other,)) for page, (other,) in self.openings.items()}

    @cached_property
    def openings(self) -> dict[str, tuple[str]]:
        """Those of the covered lessons that only open their source, as another does."""
        return repeated_openings(self._index, self._lessons, self._wanted)

    @cached_property
    def _lessons(self) -> list[Document]:
        return [page for page in self.preferred if self._is_lesson(page) and page.id not in self.stand_ins]

    def _is_lesson(self, page: Document) -> bool:
        return page.kind in self._kinds and not self.extras.get(page.id)

    @cached_property
    def _wanted(self) -> set[str]:
        """The pages that a user has asked for."""
        course, kept = self._index.course, (page.id for page in self._lessons if page.kept)
        return {*course.preferred, *kept, *(edge.source for edge in course.edges if edge.weight == 1)}

    def standing(self, page: str) -> Standing:
        document = self._index.documents[page]
        if document.left_out:
            return Standing.LEFT_OUT
        if not self._is_lesson(document):
            return Standing.NO_LESSON
        if page in self.stand_ins:
            return Standing.PASSED_OVER
        return Standing.COVERED if page in self.covered else Standing.CHOSEN

    def teacher(self, name: str) -> str | None:
        """The concept's best teacher, or the chosen page that stands for it if that too is there to teach it."""
        index = self._index
        best = next((page for page in index.teachers.get(name, ()) if not index.documents[page].left_out), None)
        if best is None or index.outcomes[best][name].corrected:
            return best
        others: tuple[str, ...] = (self.stand_ins[best],) if best in self.stand_ins else ()
        others += self.covered.get(others[0] if others else best, ())
        teaching = [page for page in others if index.teaches(page, name) and index.outcomes[page][name].main]
        return teaching[-1] if teaching else best
