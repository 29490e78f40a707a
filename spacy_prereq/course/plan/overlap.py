"""Lessons that a pile does not need, since other sources' pages between them teach the same."""

from collections.abc import Container, Iterable

from ...schema import Document

LEAST_COVERED = 0.6  # of a lesson's main outcomes, by their focus, which must include its first
SOURCES_KEPT = 2  # of a concept's teachers; enough that one is from a source other than any given one


def worth(page: Document) -> dict[str, float]:
    """Each main outcome, most important first, with how sure it is. A released course has no focus."""
    return {each.name: 1.0 if each.corrected else each.focus or 1.0 for each in page.concepts if each.main}


def covered(lessons: Iterable[Document], chosen: Container[str] = ()) -> dict[str, tuple[str, ...]]:
    """By each needless lesson, the pages that cover it. `lessons` run from the first choice to the last.

    A page of its own source never covers a lesson: an author who comes back to a subject has more to say.
    Pages with no source may be one author's, and count as one. The `chosen` stay whatever covers them.
    """
    teachers: dict[str, dict[str, str]] = {}  # by concept, then by source
    found = {}
    for page in lessons:
        outcomes, source = worth(page), page.source
        elsewhere = {
            name: other for name in outcomes for each, other in teachers.get(name, {}).items() if each != source
        }
        share = sum(map(outcomes.__getitem__, elsewhere)) / (sum(outcomes.values()) or 1)
        if share >= LEAST_COVERED and next(iter(outcomes)) in elsewhere and page.id not in chosen:
            found[page.id] = tuple(dict.fromkeys(elsewhere.values()))
            continue
        for name in page.named("outcome"):
            if len(sources := teachers.setdefault(name, {})) < SOURCES_KEPT:
                sources.setdefault(source, page.id)
    return found
