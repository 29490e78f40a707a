"""The material against a syllabus: which of its terms are taught, only used or absent, and what else is taught."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..schema import Term
from . import Course
from .index import Index
from .places import Place

Status = Literal["taught", "used", "absent", "unlisted"]


@dataclass(frozen=True)
class Entry:
    """One term, and the sentence that best shows its status."""

    term: str  # as the list spells it
    status: Status
    concept: str | None = None  # the course's name for it
    page: str | None = None
    line: int | None = None
    sentence: str | None = None
    pages: tuple[str, ...] = ()  # all that teach it, the best first; or all that use it, in reading order


@dataclass(frozen=True)
class Coverage:
    """`terms` has each term of the list, in its order. `unlisted` has the other main outcomes, in reading order."""

    terms: tuple[Entry, ...]
    unlisted: tuple[Entry, ...]

    def having(self, status: Status) -> list[Entry]:
        """The entries that have this status."""
        return [entry for entry in (*self.terms, *self.unlisted) if entry.status == status]

    def to_dict(self) -> dict[str, Any]:
        return {"terms": list(map(asdict, self.terms)), "unlisted": list(map(asdict, self.unlisted))}


def coverage(
    course: Course, concepts: str | os.PathLike[str] | Iterable[str | Term], *, listed: Course | None = None
) -> Coverage:
    """Say of each term of a curriculum whether the course teaches it, only uses it or lacks it.

    concepts: a concept list, or names, as `analyze` takes them.
    listed: the same pages, analysed with that list. A course keeps only the phrases that it took for concepts, so
        without this, a term that it passed over is found only by a heading or, if it is one word, by the full text.

    Pages that a correction leaves out do not count.
    """
    from ..material import read_terms

    index = Index(course)
    indexes = [index, Index(listed)] if listed else [index]
    terms, named = [], set()
    for term in read_terms(concepts):
        found = [
            _entry(each, term.name, name)
            for each in indexes
            for name in dict.fromkeys(map(each.concepts.find, (term.name, *term.aliases)))
            if name
        ]
        named |= {entry.concept for entry in found}
        terms.append(min(found, key=_merit, default=Entry(term.name, "absent")))
    main = dict.fromkeys(name for outcomes in index.outcomes.values() for name, each in outcomes.items() if each.main)
    others = (_entry(index, name, name, "unlisted") for name in main if name not in named)
    return Coverage(tuple(terms), tuple(entry for entry in others if entry.status == "unlisted"))


def _merit(entry: Entry) -> int:
    return ("taught", "used", "absent").index(entry.status)


def _entry(index: Index, term: str, name: str, if_taught: Status = "taught") -> Entry:
    uses = {page: use for page, use in index.occurrences[name].items() if not index.documents[page].left_out}
    teachers = tuple(page for page in index.teachers.get(name, ()) if page in uses)
    if not (pages := teachers or tuple(uses)):
        return Entry(term, "absent")
    return Entry(term, if_taught if teachers else "used", name, *Place.of(pages[0], uses[pages[0]]), pages)
