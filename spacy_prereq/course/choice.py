"""Which page of a group of alternatives is shown and read, while the rest are offered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..schema import Document, Topic
from . import Course


def by_preference(course: Course, prefer: Sequence[str] = ()) -> list[Document]:
    """The pages that no correction leaves out, from the first choice to the last.

    A page that is preferred by name comes first, and then lessons. Of these, a preferred source comes first, and then
    the one with most lessons, so that a course keeps to one voice and one running example where it can.
    """
    pages = [page for page in course.in_order() if not page.left_out]
    sizes = Counter(page.source for page in course.in_order() if page.source and page.kind == "lesson")
    sources = dict.fromkeys([*prefer, *course.preferred, *(source for source, _ in sizes.most_common())])
    place = {source: number for number, source in enumerate(sources)}
    last = len(place)
    return sorted(
        pages, key=lambda page: (place.get(page.id, last), page.kind != "lesson", place.get(page.source, last))
    )


def stand_ins(preferred: Sequence[Document]) -> dict[str, str]:
    """By each page that is passed over, the alternative that is chosen in its place. No two chosen are alternatives."""
    found: dict[str, str] = {}
    available = {page.id for page in preferred}
    for page in preferred:
        if page.id not in found:
            available.discard(page.id)
            found |= {other: page.id for other in page.alternatives if other in available and other not in found}
    return found


def offers(course: Course) -> dict[str, list[str]]:
    """By each page that an output shows, in reading order, the alternatives that it offers beside it."""
    preferred = by_preference(course)
    passed_over = stand_ins(preferred)
    found: dict[str, list[str]] = {
        page.id: [] for page in course.in_order() if not page.left_out and page.id not in passed_over
    }
    for page in preferred:
        if page.id in passed_over:
            found[passed_over[page.id]].append(page.id)
    return found


def excerpt(course: Course, ids: Sequence[str], topics: Sequence[Topic] | None = None) -> Course:
    """A course of these pages alone, which stand in reading order. Nothing in it names any other page."""
    kept, everything = set(ids), set(course.order)

    def within(pages: Sequence[str]) -> tuple[str, ...]:
        return tuple(id for id in pages if id in kept)

    def trimmed(page: Document) -> Document:
        concepts = [replace(each, links=within(each.links)) if each.links else each for each in page.concepts]
        return replace(page, concepts=concepts, alternatives=within(page.alternatives))

    documents = [trimmed(page) for page in course.documents if page.id in kept]
    names = {concept.name for page in documents for concept in page.concepts}
    if topics is None:
        topics = [Topic(name, part) for name, pages in course.topics if (part := within(pages))]
    return replace(
        course,
        documents=documents,
        order=list(ids),
        edges=[edge for edge in course.edges if edge.source in kept and edge.target in kept],
        skipped=[],
        warnings=[notice for notice in course.warnings if notice.id in kept],
        left_out=[],
        topics=list(topics),
        aliases={name: others for name, others in course.aliases.items() if name in names},
        concept_ids={name: id for name, id in course.concept_ids.items() if name in names},
        preferred=tuple(name for name in course.preferred if name in kept or name not in everything),
        goals=(),
        minutes=None,
        definitions={name: text for name, text in course.definitions.items() if name in names},
        denied_needs=[pair for pair in course.denied_needs if names.issuperset(pair)],
        concept_edges=[
            edge
            for edge in course.concept_edges
            if edge.source in names and edge.target in names and (edge.page in kept or not edge.page)
        ],
    )
