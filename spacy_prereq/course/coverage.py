"""The material against a syllabus: which of its terms are taught, only used or absent, and what else is taught."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..lang import get_language
from ..schema import Concept, Document, Term
from ..text.folding import key_of, pieces
from ..text.word_index import count_words
from . import Course
from .index import Index
from .places import Place

Status = Literal["taught", "used", "absent", "unlisted"]
# Given a list, the model takes its terms for the pages' subjects too readily, and a curriculum's need not be any.
SURE_OF_LISTED = 0.5  # the score that such an outcome must have, unless it is defined


@dataclass(frozen=True)
class Entry:
    """One term, and the sentence that best shows its status."""

    term: str  # as the list spells it
    status: Status
    concept: str | None = None  # the course's name for it
    page: str | None = None
    line: int | None = None
    sentence: str | None = None
    pages: tuple[str, ...] = ()  # all that teach it, the best first; that use it; or else that have all its words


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
        without this, any other term is looked up in its titles, headings, quoted sentences and index of words.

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
    return ("taught", "used", "absent").index(entry.status)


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
    """For terms that are no concepts of the course. A phrase counts only where the course quotes it whole."""
    pages = [page for page in index.documents.values() if not page.left_out]
    words = {name: _content_words(name) for term in terms for name in (term.name, *term.aliases)}
    distinct = list({word for each in words.values() for word in each})
    counts = dict(
        zip(distinct, count_words((page.word_index for page in pages), list(map(key_of, distinct))), strict=True)
    )
    for term in terms:
        entries = []
        for name in (name for name in (term.name, *term.aliases) if words[name]):
            rarest = min(map(counts.__getitem__, words[name]), key=len)
            having = [pages[row] for row in rarest if all(row in counts[word] for word in words[name])]
            ids = tuple(page.id for page in having)
            if quoted := next((place for page in having for place in _quoting(page, name)), None):
                entries.append(Entry(term.name, "used", None, *quoted, ids))
            elif ids and len(pieces(name)) == 1:
                entries.append(Entry(term.name, "used", None, ids[0], pages=ids))
            elif ids:
                entries.append(Entry(term.name, "absent", pages=ids))
        yield min(entries, key=_merit, default=Entry(term.name, "absent"))


def _content_words(name: str) -> list[str]:
    words = (word for word in pieces(name) if len(word) > 1 and not word.isdigit())
    return [word for word in words if word.casefold() not in get_language().function_words]


def _quoting(page: Document, name: str) -> Iterator[Place]:
    texts = [(page.title, 1), *page.headings, *(concept.evidence for concept in page.concepts)]
    return (Place(page.id, line, text) for text, line in texts if get_language().title_names(text, name))
