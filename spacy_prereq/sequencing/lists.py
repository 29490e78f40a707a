"""What a user's concept list adds to a course, beyond its matches."""

from collections.abc import Sequence

from ..course import Course
from ..records import Record
from ..schema import Notice, Term
from ..text.folding import key_of

NAMES_SHOWN = 8


def with_corrections(listed: Sequence[Term], corrected: Sequence[Term]) -> tuple[Term, ...]:
    """A correction that names a listed term in another form must not change the list's spelling."""
    spelling = {key_of(name): term.name for term in listed for name in (*term.aliases, term.name)}
    return (*listed, *(Term(spelling.get(key_of(name), name), aliases) for name, aliases in corrected))


def with_aliases(course: Course, terms: Sequence[Term]) -> dict[str, tuple[str, ...]]:
    """The course's aliases, and the list's for the concepts that it shows."""
    shown = {concept.name for document in course.documents for concept in document.concepts} if terms else set()
    listed = {name: (*course.aliases.get(name, ()), *aliases) for name, aliases in terms if aliases and name in shown}
    return course.aliases | {name: tuple(dict.fromkeys(aliases)) for name, aliases in listed.items()}


def unmatched(listed: Sequence[Term], records: Sequence[Record]) -> list[Notice]:
    """A warning, if any of the list's terms is on no page."""
    found = set(map(key_of, {name for record in records for name in record.names or ()}))
    missing = [term.name for term in listed if key_of(term.name) not in found]
    shown = ", ".join(missing[:NAMES_SHOWN]) + ", ..." * (len(missing) > NAMES_SHOWN)
    return [Notice("the concept list", f"{len(missing)} of {len(listed)} occur on no page: {shown}")] if missing else []
