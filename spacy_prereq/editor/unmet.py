"""What a move costs: the pages that it puts ahead of something that they need."""

from collections.abc import Iterator
from typing import NamedTuple

from ..course import Course
from ..course.index import Index


class UnmetNeed(NamedTuple):
    page: str
    teacher: str  # which now comes after it
    concept: str  # empty where no concept accounts for the edge
    sentence: str  # in which the page uses the concept


def newly_unmet(before: Course, after: Course) -> list[UnmetNeed]:
    """One for each pair of pages, in reading order."""
    earlier = {(need.page, need.concept or need.teacher) for need in _unmet(Index(before))}
    found: dict[tuple[str, str], UnmetNeed] = {}
    for need in _unmet(Index(after)):
        if (need.page, need.concept or need.teacher) not in earlier:
            found.setdefault((need.page, need.teacher), need)
    return list(found.values())


def _unmet(index: Index) -> Iterator[UnmetNeed]:
    """A prerequisite that only later pages teach, and a later page that the page builds on more than on any other."""
    strongest = {edge.target: edge for edge in sorted(index.course.edges, key=lambda edge: edge.weight)}
    for page, document in index.documents.items():
        for concept in document.concepts:
            name = concept.name
            if concept.role == "prerequisite" and name in index.teachers and not index.earlier_teacher(page, name):
                yield UnmetNeed(page, index.teachers[name][0], name, concept.evidence.text)
        if (edge := strongest.get(page)) and index.rank[edge.source] > index.rank[page]:
            uses = {concept.name: concept.evidence.text for concept in document.concepts}
            name = next((each for each in edge.concepts if each in uses), "")
            if not index.earlier_teacher(page, name):
                yield UnmetNeed(page, edge.source, name, uses.get(name, ""))
