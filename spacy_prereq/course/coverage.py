"""The material against a syllabus: which of its terms are taught, only used or absent, and what else is taught."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..lang import get_language
from ..schema import Concept, Document, Term
from ..text.folding import key_of, pieces
from ..text.word_index import count_words
from . import Course
from .index import Index
from .phrase_search import PhraseSearch
from .places import Place

Status = Literal["taught", "used", "unsure", "absent", "unlisted"]
# Given a list, the model takes its terms for the pages' subjects too readily, and a curriculum's need not be any.
SURE_OF_LISTED = 0.5  # the score that such an outcome must have, unless it is defined
_JOINED = re.compile(r"\b\w++(?:(?:\.|['’](?!s\b))\w++)+")


@dataclass(frozen=True)
class Entry:
    """One term, and the sentence that best shows its status."""

    term: str  # as the list spells it
    status: Status
    concept: str | None = None  # the course's name for it
    page: str | None = None
    line: int | None = None
    sentence: str | None = None
    pages: tuple[str, ...] = ()  # all that teach it, the best first; that use it; or, if unsure, that may have it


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
    listed: the same pages, analysed with that list. Without this, a term that is no concept of the course is looked
        for in the pages that have all its words. If those can no longer be read, its status may be "unsure".

    Pages that a correction leaves out do not count.
    """
    from ..material import read_terms

    index = Index(course)
    indexes = [index, Index(listed)] if listed else [index]
    wanted, terms, named = read_terms(concepts), [], set()
    for term in wanted:
        found = [
            _entry(each, term.name, name, is_listed=each is not index)
            for each in indexes
            for name in dict.fromkeys(map(each.concepts.find, (term.name, *term.aliases)))
            if name
        ]
        named |= {entry.concept for entry in found}
        terms.append(min(found, key=_merit, default=Entry(term.name, "absent")))
    if not listed:
        missing = [number for number, entry in enumerate(terms) if entry.status == "absent"]
        for number, entry in zip(missing, _by_words(index, [wanted[number] for number in missing]), strict=True):
            terms[number] = entry
    main = dict.fromkeys(name for outcomes in index.outcomes.values() for name, each in outcomes.items() if each.main)
    others = (_entry(index, name, name, "unlisted") for name in main if name not in named)
    return Coverage(tuple(terms), tuple(entry for entry in others if entry.status == "unlisted"))


def _merit(entry: Entry) -> int:
    return ("taught", "used", "unsure", "absent").index(entry.status)


def _entry(index: Index, term: str, name: str, if_taught: Status = "taught", is_listed: bool = False) -> Entry:
    uses = {page: use for page, use in index.occurrences[name].items() if not index.documents[page].left_out}
    teachers = tuple(
        page for page in index.teachers.get(name, ()) if page in uses and (not is_listed or _is_sure(uses[page]))
    )
    if not (pages := teachers or tuple(uses)):
        return Entry(term, "absent")
    return Entry(term, if_taught if teachers else "used", name, *Place.of(pages[0], uses[pages[0]]), pages)


def _is_sure(outcome: Concept) -> bool:
    return outcome.corrected or outcome.defined or outcome.score >= SURE_OF_LISTED


def _by_words(index: Index, terms: list[Term]) -> Iterator[Entry]:
    """For terms that are no concepts of the course. Its index of words tells which pages may have them."""
    pages = [page for page in index.documents.values() if not page.left_out]
    words = {name: _content_words(name) for term in terms for name in (term.name, *term.aliases)}
    distinct = list({word for each in words.values() for word in each})
    counts = dict(
        zip(distinct, count_words((page.word_index for page in pages), list(map(key_of, distinct))), strict=True)
    )

    def having(name: str) -> list[Document]:
        rows = [set(counts[word]) for word in words[name]]
        found = set.intersection(*rows) if rows else range(len(pages))
        return [pages[row] for row in sorted(unindexed.union(found))]

    unindexed = {row for row, page in enumerate(pages) if not page.word_index}
    search = PhraseSearch(index.course)
    for term in terms:
        entries = (_phrase(search, term.name, name, having(name)) for name in (term.name, *term.aliases))
        yield min(entries, key=_merit)


def _phrase(search: PhraseSearch, term: str, name: str, pages: list[Document]) -> Entry:
    places = [place for page in pages if (place := search.find(page, name))]
    if places:
        return Entry(term, "used", None, *places[0], tuple(place.page for place in places))
    if not (unread := [page for page in pages if not search.has_text(page)]):
        return Entry(term, "absent")
    is_word = pieces(name) == _content_words(name)[:1]
    if sure := tuple(page.id for page in unread if is_word and page.word_index):
        return Entry(term, "used", None, sure[0], pages=sure)
    return Entry(term, "unsure", pages=tuple(page.id for page in unread))


def _content_words(name: str) -> list[str]:
    """Those that the index holds if a page has the name. It may lack "CC", and the parts of "setup.py"."""
    words = (word for word in pieces(_JOINED.sub(" ", name)) if len(word) > 2 and not word.isdigit())
    return [word for word in words if word.casefold() not in get_language().function_words]
