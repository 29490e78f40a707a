"""Finds a course's files again, and the parts that a book was split into."""

from collections.abc import Iterator
from dataclasses import replace

from ...course import Course, file_of
from ...course.naming import material_paths
from ...course.phrases import listed
from ...material import Entry, find, read_entry
from ...material.splitting import split, split_book
from ...material.storage import extension
from ...registry import readers
from ...schema import Document, InputError, Source

_REMEDY = "put them back, or analyse them again where they are now"


def find_sources(course: Course) -> dict[str, Entry]:
    """Each file of the course, by id."""
    if course.root is None:
        raise InputError("this course was not read from files")
    if any(".." in folder.split("/") for folder in course.folders):
        raise InputError(f"this course names a folder outside {course.root}")
    wanted = dict.fromkeys(map(file_of, course.order))
    try:
        entries = {entry.id: entry for entry in find(material_paths(course), unpublished=True).entries}
        for id in wanted.keys() - entries.keys():  # A file that is passed over in a folder is read when it is named.
            entries |= _named(id, next(iter(entries.values())))
    except InputError as error:
        raise InputError(f"they are no longer in {course.root}; {_REMEDY}") from error
    if missing := [id for id in wanted if id not in entries]:
        raise InputError(f"some are no longer in {course.root} ({listed(missing, 3)}); {_REMEDY}")
    return {id: entries[id] for id in wanted}


def _named(id: str, sibling: Entry) -> dict[str, Entry]:
    try:
        data = sibling.store.read(id) if extension(id) in readers else None
    except PermissionError:
        return {}
    return {} if data is None else {id: replace(sibling, id=id, path=id, size=len(data))}


def read_parts(entry: Entry, wanted: list[Document]) -> list[Source]:
    """The text of each document. A course does not record how a book was split, so take the split that it fits."""
    for parts in _splits(entry):
        by_id = {part.id: part for part in parts}
        if all(page.id in by_id and (page.id == entry.id or by_id[page.id].title == page.title) for page in wanted):
            return [by_id[page.id] for page in wanted]
    raise InputError(f"{entry.id} has changed since it was analysed; analyse it again")


def _splits(entry: Entry) -> Iterator[list[Source]]:
    for whole in read_entry(replace(entry, split=0)):
        yield [whole]
        yield split_book(whole, is_book=True)
        yield from (split(whole, level) for level in range(1, 7))
