"""Reading a saved course, and checking that it is whole."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..schema import Comment, Heading, InputError, Notice, Topic
from . import SCHEMA, Course, is_address
from .garbage import collection_paused
from .roots import followed


def load_course(path: str | os.PathLike[str]) -> Course:
    """Read a saved course. One that is damaged, or from a newer version, raises InputError with the cause."""
    path = os.fspath(path).removeprefix("file://")
    try:
        with collection_paused():
            course = _from_dict(_parse(_read(path)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the course file is damaged, or is not JSON: {error}") from error
    if course.root is not None and not is_address(course.root):
        course.root = followed(course.root, Path(path).resolve().parent)
    return course


def _read(path: str) -> bytes:
    if not is_address(path):
        return Path(path).read_bytes()
    from ..material.storage import file_system

    if path.lower().startswith("http"):
        raise InputError("a course on the web must be downloaded first")
    try:
        files, name = file_system(path)
        return files.cat_file(name)
    except FileNotFoundError as error:
        raise InputError("no such file") from error
    except Exception as error:
        raise InputError(f"it could not be read ({' '.join(str(error).removeprefix(path + ': ').split())})") from error


def _parse(raw: bytes) -> Any:
    import msgspec

    try:
        return msgspec.json.decode(raw)
    except msgspec.DecodeError:
        # At half the speed, json takes a byte order mark or an undecodable file name, and gives a fault's line.
        return json.loads(raw, parse_constant=_refuse_constant)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _from_dict(data: Any) -> Course:
    import msgspec

    version = data.get("schema") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InputError('this is not a course file: it has no "schema" number')
    if version > SCHEMA:
        raise InputError(f"the course has schema {version}, and this version reads {SCHEMA}; upgrade spacy-prereq")
    with suppress(AttributeError, KeyError, TypeError):  # The conversion names whatever is out of shape.
        _objects_to_tuples(data)
    try:
        course = msgspec.convert(data | {"texts": None}, Course)
    except msgspec.ValidationError as error:
        raise InputError(f"the course file is damaged: {error}") from error
    if fault := next(_contradictions(course), None):
        raise InputError(f"the course file is damaged: {fault}")
    return course


def _objects_to_tuples(data: Any) -> None:
    """The file spells out the fields of a named tuple, which msgspec expects as an array."""

    def convert(owner: Any, name: str, keys: tuple[str, ...]) -> None:
        with suppress(AttributeError, KeyError, TypeError):
            owner[name] = [tuple(map(item.get, keys)) for item in owner[name]]

    for name, kind in (("skipped", Notice), ("warnings", Notice), ("topics", Topic)):
        convert(data, name, kind._fields)
    for document in data["documents"]:
        convert(document, "comments", Comment._fields)
        convert(document, "headings", Heading._fields)
        _quotations_to_tuples(document["concepts"])
    _quotations_to_tuples(edge for edge in data.get("concept_edges", ()) if "evidence" in edge)


def _quotations_to_tuples(owners: Iterable[Any]) -> None:
    for owner in owners:
        owner["evidence"] = owner["evidence"].get("text"), owner["evidence"].get("line")


def _contradictions(course: Course) -> Iterator[str]:
    ids = dict.fromkeys(document.id for document in course.documents)
    listings = {"documents": [document.id for document in course.documents], "order": course.order}
    if course.topics:
        listings["topics"] = [id for topic in course.topics for id in topic.documents]
    for name, listed in listings.items():
        counts = Counter(listed)
        yield from (f'"{name}" names {id!r}, which is not a document' for id in counts if id not in ids)
        yield from (f'"{name}" holds {id!r} {count} times' for id, count in counts.items() if count > 1)
        yield from (f'"{name}" lacks {id!r}' for id in ids if id not in counts)
    for edge in course.edges:
        yield from (
            f"an edge names {id!r}, which is not a document" for id in (edge.source, edge.target) if id not in ids
        )
    for document in course.documents:
        strangers = (id for id in document.alternatives if id not in ids or id == document.id)
        yield from (f"{document.id!r} has the alternative {id!r}, which is not another document" for id in strangers)
    for need in course.concept_edges:
        if need.page and need.page not in ids:
            yield f"a concept edge names {need.page!r}, which is not a document"
