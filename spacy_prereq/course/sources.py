"""Finds a course's files again, and the parts that a book was split into."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ..material import Entry, find, read_entry
from ..material.splitting import split, split_book
from ..material.storage import extension
from ..readers.resource import Resource
from ..registry import readers
from ..schema import Document, InputError, Source
from . import Course, file_of, path_digest
from .naming import material_paths
from .phrases import listed

_REMEDY = "put them back, or analyse them again where they are now"


@dataclass(frozen=True)
class _Withheld:
    """The files that a page must not include: those that the rules of the material, or the user, left out."""

    unpublished: Container[str]
    excluded: Container[str]  # as `Course.excluded` has them

    def __contains__(self, path: object) -> bool:
        steps = str(path).split("/")
        above = ("/".join(steps[:count]) for count in range(1, len(steps) + 1))
        return path in self.unpublished or any(path_digest(each) in self.excluded for each in above)


def find_sources(course: Course) -> dict[str, Entry]:
    """The file or text that each document came from, by the document's id."""
    if course.texts:
        texts = {entry.id: entry for entry in course.texts}
        return {id: texts.get(id) or texts[file_of(id)] for id in course.order}
    if not course.root:
        raise InputError("this course was not read from files; write the cartridge in the run that analyses its texts")
    if any(".." in folder.split("/") for folder in course.folders):
        raise InputError(f"this course names a folder outside {course.root}")
    wanted = dict.fromkeys(map(file_of, course.order))
    try:
        entries = _entries(course, wanted)
        for id in wanted.keys() - entries.keys():  # A file that is passed over in a folder is read when it is named.
            entries |= _named(id, next(iter(entries.values())))
    except InputError as error:
        raise InputError(f"they are no longer in {course.root}; {_REMEDY}") from error
    if missing := [id for id in wanted if id not in entries]:
        raise InputError(f"some are no longer in {course.root} ({listed(missing, 3)}); {_REMEDY}")
    excluded = frozenset(course.excluded)
    for id in wanted:
        rules = entries[id].includes
        entries[id] = replace(entries[id], includes=replace(rules, excluded=_Withheld(rules.excluded, excluded)))
    return {id: entries[file_of(id)] for id in course.order}


def _entries(course: Course, wanted: Iterable[str]) -> dict[str, Entry]:
    """A published page keeps the rules of what is published, even where the course also holds drafts."""
    entries: dict[str, Entry] = {}
    with suppress(InputError):
        entries = {entry.id: entry for entry in find(material_paths(course)).entries}
    if entries and all(id in entries for id in wanted):
        return entries
    return {entry.id: entry for entry in find(material_paths(course), unpublished=True).entries} | entries


def _named(id: str, sibling: Entry) -> dict[str, Entry]:
    try:
        data = sibling.store.read(id) if extension(id) in readers else None
    except PermissionError:
        return {}
    return {} if data is None else {id: replace(sibling, id=id, path=id, size=len(data))}


def read_parts(entry: Entry, wanted: list[Document], resource: Resource) -> list[Source]:
    """The text of each document. A course does not record how a book was split, so take the split that it fits."""
    for parts in _splits(entry, resource):
        by_id = {part.id: part for part in parts}
        if all(page.id in by_id and (page.id == entry.id or by_id[page.id].title == page.title) for page in wanted):
            return [by_id[page.id] for page in wanted]
    raise InputError(f"{entry.id} has changed since it was analysed; analyse it again")


def _splits(entry: Entry, resource: Resource) -> Iterator[list[Source]]:
    for whole in read_entry(replace(entry, split=0), resource):
        yield [whole]
        yield split_book(whole, is_book=True)
        yield from (split(whole, level) for level in range(1, 7))
