"""A course, turned round so that it can be asked about a concept."""

import math
from collections import defaultdict
from functools import cached_property

from ..lang import get_language
from ..schema import Concept, Document
from . import Course
from .names import Concepts, Pages

# What is added to the chance that a page is there to teach a concept, to rank its teachers.
MAIN, DEFINED, IN_TITLE, LESSON, PER_LOG_USE = 0.3, 0.1, 0.2, 0.3, 0.1
# And what is taken off where an earlier lesson of the same source has at least the chance INTRODUCES.
TAKEN_FURTHER, INTRODUCES = 0.4, 0.5
USUAL_RELIANCE = 0.7


class Index:
    """It only reads the roles: a page teaches a concept exactly when that is one of its outcomes."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.rank = {page: place for place, page in enumerate(course.order)}
        self.documents = {document.id: document for document in course.in_order()}
        # By page, then by name, the most important first.
        self.outcomes = {
            page: {each.name: each for each in document.concepts if each.role == "outcome"}
            for page, document in self.documents.items()
        }

    @cached_property
    def teachers(self) -> dict[str, list[str]]:
        """By concept, the best first: where it is introduced, before where it is taken further or glossed."""
        taught = defaultdict(list)
        for page, outcomes in self.outcomes.items():
            for name in outcomes:
                taught[name].append(page)
        return {name: self._ranked(name, pages) if pages[1:] else pages for name, pages in taught.items()}

    def _ranked(self, name: str, pages: list[str]) -> list[str]:
        merits, introduced = {}, set()
        for page in pages:
            document, outcome = self.documents[page], self.outcomes[page][name]
            merit = _merit(document, outcome) - TAKEN_FURTHER * (document.source in introduced)
            merits[page] = outcome.corrected, not document.left_out, merit
            if outcome.main and document.kind == "lesson" and outcome.focus >= INTRODUCES:
                introduced.add(document.source)
        return sorted(pages, key=merits.__getitem__, reverse=True)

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
        return {(edge.source, edge.target): edge.forward or edge.weight for edge in self.course.edges}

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
        return name in self.outcomes[page]

    def title(self, page: str) -> str:
        return self.documents[page].title or page

    def subjects(self, page: str) -> list[str]:
        """The outcomes that the page's title names. Whoever knows them all has no need of it on a path."""
        title = self.documents[page].title
        return [name for name in self.outcomes[page] if get_language().title_names(title, name)]


def _merit(document: Document, outcome: Concept) -> float:
    """A page that is there to teach the concept beats a surer definition that is given in passing."""
    return (
        (outcome.focus or outcome.score)
        + MAIN * outcome.main
        + DEFINED * outcome.defined
        + IN_TITLE * get_language().title_names(document.title, outcome.name)
        + LESSON * (document.kind == "lesson")
        + PER_LOG_USE * math.log1p(outcome.count)
    )
