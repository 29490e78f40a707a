"""The terms that a course defines, each with its best definition."""

import re
from collections.abc import Container

from ..lang import get_language
from ..schema import Concept, Document
from . import file_of
from .index import Index
from .places import Place


def glossary(index: Index) -> dict[str, Place]:
    """By term, in alphabetical order. A user's own definition wins, then the authors' glossary, then the best teacher.

    A term that is taught only by example has no entry.
    """
    names = re.compile(get_language().glossary_title, re.IGNORECASE)
    glossaries = {id for id, page in index.documents.items() if _is_glossary(page, names)}
    found = {}
    for name in sorted({*index.teachers, *index.course.definitions}, key=lambda name: (name.casefold(), name)):
        if place := _definition(index, name, glossaries):
            found[name] = place
    return found


def _is_glossary(page: Document, names: re.Pattern[str]) -> bool:
    headings = [heading.text for heading in page.headings] if page.kind == "reference" else []
    return any(map(names.search, [page.title, file_of(page.id).rpartition("/")[2], *headings]))


def _definition(index: Index, name: str, glossaries: Container[str]) -> Place | None:
    outcomes: list[tuple[str, Concept]] = [(page, index.outcomes[page][name]) for page in index.teachers.get(name, ())]
    defining = [(page, each) for page, each in outcomes if each.defined and not index.documents[page].left_out]
    best = min(defining, key=lambda each: each[0] not in glossaries, default=None)
    if written := index.course.definitions.get(name):
        uses = outcomes or list(index.occurrences.get(name, {}).items())
        return Place.of(*uses[0])._replace(sentence=written) if uses else None
    return best and Place.of(*best)
