"""A course, turned round so that it can be asked about a concept."""

from collections import defaultdict
from functools import cached_property

from ..lang import get_language
from ..schema import Concept, Document
from . import Course
from .names import Concepts, Pages

SUBJECT_SCORE, TITLE_BONUS, COUNT_POWER = 0.6, 1.2, 0.2
USUAL_RELIANCE = 0.7


class Index:
    """It only reads the roles: a page teaches a concept exactly when that is one of its outcomes."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.rank = {page: place for place, page in enumerate(course.order)}
        self.documents = {document.id: document for document in course.in_order()}
        taught = defaultdict(list)
        for page, document in self.documents.items():
            for concept in document.concepts:
                if concept.role == "outcome":
                    taught[concept.name].append((_merit(document, concept), page))
        self.teachers = {
            name: [page for _, page in sorted(found, key=lambda each: each[0], reverse=True)]
            for name, found in taught.items()
        }

    @cached_property
    def occurrences(self) -> dict[str, dict[str, Concept]]:
        """By concept, then by page in reading order."""
        found: dict[str, dict[str, Concept]] = {}
        for page, document in self.documents.items():
            for concept in document.concepts:
                found.setdefault(concept.name, {})[page] = concept
        return found

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self.course.documents, self.course.aliases)

    @cached_property
    def pages(self) -> Pages:
        return Pages(self.course.documents)

    @cached_property
    def weights(self) -> dict[tuple[str, str], float]:
        return {(edge.source, edge.target): edge.weight for edge in self.course.edges}

    @cached_property
    def ties(self) -> dict[str, list[tuple[str, float]]]:
        """Each page's edges, whichever way they point."""
        found: dict[str, list[tuple[str, float]]] = {}
        for (source, target), weight in self.weights.items():
            found.setdefault(source, []).append((target, weight))
            found.setdefault(target, []).append((source, weight))
        return found

    @cached_property
    def corrected(self) -> set[str]:
        """The concepts whose role on some page was set by a correction."""
        return {concept.name for each in self.course.documents for concept in each.concepts if concept.corrected}

    @cached_property
    def _has_reliance(self) -> bool:
        return any(concept.reliance for document in self.course.documents for concept in document.concepts)

    def reliance(self, use: Concept) -> float:
        """A course that another program wrote may give roles alone."""
        return use.reliance if self._has_reliance else USUAL_RELIANCE

    def earlier_teacher(self, page: str, name: str) -> str | None:
        return next((each for each in self.teachers.get(name, ()) if self.rank[each] < self.rank[page]), None)

    def teaches(self, page: str, name: str) -> bool:
        return page in self.teachers.get(name, ())


def _merit(document: Document, concept: Concept) -> tuple[bool, float]:
    """A page that is about the concept can beat a surer definition that is given in passing."""
    score = (
        max(concept.score, SUBJECT_SCORE) * TITLE_BONUS
        if get_language().title_names(document.title, concept.name)
        else concept.score
    )
    return concept.corrected, score * max(concept.count, 1) ** COUNT_POWER
