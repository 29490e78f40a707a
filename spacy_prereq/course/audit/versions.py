"""Two versions of a course, set side by side so that only their authors' edits tell them apart.

An edit anywhere shifts every probability a little, and so can turn a role on a page that nobody has touched. Here a
role stands as it was unless the text that it rests on has changed.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept, Document
from .. import Course
from ..index import Index
from ..names import key
from .definitions import is_coined
from .losses import keeps_words, losses
from .models import odds_of
from .ordering import declares_order
from .reach import sections_of
from .settings import AuditSettings


class Versions(NamedTuple):
    before: Course  # under the ids and spellings of `after`
    after: Course
    edited: set[str]  # the pages of `after` whose text or links are new
    lost: dict[str, str]  # by term, the page that has stopped explaining it


def align(before: Course, after: Course, settings: AuditSettings) -> Versions:
    before = renamed(before, after)
    if not declares_order(after):  # Nobody has moved a page that only its content places.
        rank = {id: place for place, id in enumerate(after.order)}
        before = replace(before, order=sorted(before.order, key=lambda id: rank.get(id, -1)))
    old = {page.id: page for page in before.documents}
    taught = {name for page in before.documents for name in page.named("outcome")}
    edited = {page.id for page in after.documents if page.id not in old or _content(page) != _content(old[page.id])}
    index, new = Index(before), {page.id: page for page in after.documents}
    is_book = not sections_of(after.order, settings.read_as)
    lost = {
        id: {name for name, signs in losses(index, id, new.get(id), is_book) if settings.is_sure(odds_of(signs))}
        for id in before.order
        if id in edited or id not in new
    }
    documents = [_settled(old[id], page, taught, lost.get(id)) if id in old else page for id, page in new.items()]
    losers = {name: id for id, names in reversed(lost.items()) for name in sorted(names)}
    return Versions(before, replace(after, documents=documents), edited, losers)


def _content(page: Document) -> tuple[object, ...]:
    return page.word_index, page.words, page.title, page.headings, page.comments, page.links


def _renames(before: Course, after: Course) -> Iterator[tuple[str, str]]:
    """A page that has gone is one that has come, if they have the same words, or failing that the same title."""
    gone, come = (
        {page.id: page for page in one.documents if page.id not in others}
        for one, others in ((before, set(after.order)), (after, set(before.order)))
    )
    for field in ("word_index", "title"):
        by_value = {getattr(page, field): id for id, page in come.items() if getattr(page, field)}
        for id, page in list(gone.items()):
            if new := by_value.pop(getattr(page, field), None):
                del gone[id], come[new]
                yield id, new


def renamed(course: Course, like: Course) -> Course:
    """With the other's ids for the pages that were renamed, and its spellings."""
    ids = dict(_renames(course, like))
    own, others = ({c.name for page in each.documents for c in page.concepts} for each in (course, like))
    spelt = {key(name): name for name in others - own}
    names = {name: spelt[key(name)] for name in own - others if key(name) in spelt}

    def pages(links: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(ids.get(id, id) for id in links))

    def concept(each: Concept) -> Concept:
        is_same = each.name not in names and not (ids and each.links)
        return each if is_same else replace(each, name=names.get(each.name, each.name), links=pages(each.links))

    documents = [
        replace(page, id=ids.get(page.id, page.id), links=pages(page.links), concepts=list(map(concept, page.concepts)))
        for page in course.documents
    ]
    return replace(course, documents=documents, order=[ids.get(id, id) for id in course.order], edges=[], topics=[])


def _settled(old: Document, new: Document, taught: set[str], lost: set[str] | None) -> Document:
    """`lost` is what the page has stopped explaining, or None if it was not edited."""
    was, now = ({concept.name: concept for concept in page.concepts} for page in (old, new))
    if lost is not None:
        concepts = {name: _settled_role(was.get(name), each, new, name in taught) for name, each in now.items()}
        dropped = (
            each for name, each in was.items() if each.role == "outcome" and name not in now and name not in lost
        )
        concepts |= {each.name: each for each in dropped if keeps_words(old, new, each.name)}
        concepts |= {name: replace(now[name], role="mention") for name in lost if name in now}
    else:
        kept = {name: now.get(name, each) if each.role != "outcome" else each for name, each in was.items()}
        concepts = {name: _with_role(each, was[name]) for name, each in kept.items()}
        concepts |= {name: each for name, each in now.items() if each.corrected}
    return replace(new, kind=old.kind, concepts=list(concepts.values()))


def _settled_role(old: Concept | None, new: Concept, page: Document, is_taught: bool) -> Concept:
    if new.corrected:
        return new
    if old and old.role == "outcome":
        return _with_role(new, old)
    if new.role == "outcome" and (old and new.count <= old.count and new.evidence.text == old.evidence.text):
        return _with_role(new, old)
    # The first page to use a term is apt to be taken for its teacher, which is just the fault that is sought.
    headings = (page.title, *(heading.text for heading in page.headings))
    explains = new.defined or any(get_language().title_names(each, new.name) for each in headings)
    is_use = new.role == "outcome" and not explains and (is_taught or is_coined(new))
    return replace(new, role="prerequisite") if is_use else new


def _with_role(concept: Concept, like: Concept) -> Concept:
    if concept.role == like.role:
        return concept
    return replace(concept, role=like.role, main=like.main, defined=like.defined, focus=like.focus, need=like.need)
