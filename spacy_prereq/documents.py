"""From files and markup to Docs that are ready for the pipeline, and from a course back onto them."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice, starmap
from os import PathLike
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from . import annotations
from .components.conversion import matching_of, put_document, to_doc
from .course import Course
from .material import Material, find, read_entry
from .material.contents import placed, places_in
from .material.texts import from_rows, rows_of
from .readers.html import read_markup
from .schema import InputError
from .text.folding import key_of

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
Given = Paths | Mapping[Any, Any] | Iterable[Mapping[str, Any]] | Iterable[Doc]  # a DataFrame passes too


def gather(
    given: Given,
    *,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    split: int | None = None,
    ignore: Iterable[str | PathLike[str]] = (),
    unpublished: bool = False,
    notes: bool = False,
) -> Material:
    """The material, whether it is given as paths or as texts. A stream is gone through once."""
    items = iter([given]) if isinstance(given, str | PathLike | Doc) else rows_of(given)
    first = list(islice(items, 1))
    if first and not isinstance(first[0], str | PathLike):
        material = from_rows(starmap(_row, enumerate(chain(first, items), 1)), include, exclude, split)
    else:
        paths = [*first, *items]
        if not all(isinstance(path, str | PathLike) for path in paths):
            raise InputError("give either paths or texts, and not both")
        material = find(paths, include=include, exclude=exclude, split=split, ignore=ignore, unpublished=unpublished)
    if notes:
        material.entries = [replace(entry, notes=True) for entry in material.entries]
    return material


def _row(number: int, item: Any) -> Any:
    """A Doc keeps the formatting that it was read with."""
    if isinstance(item, Doc):
        item = {"id": item._.prereq_id or f"document-{number}", "text": item}
    if isinstance(item, Mapping) and isinstance(doc := item.get("text"), Doc):
        source = annotations.get_source(doc)
        return {**item, "text": source or doc.text}
    return item


def read(
    nlp: Language,
    paths: Given,
    *,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    split: int | None = None,
    unpublished: bool = False,
    notes: bool = False,
) -> Iterator[Doc]:
    """One Doc for each document at `paths`, tokenised and with its formatting, ready for `nlp.pipe`.

    The keywords are as for `analyze`. Read all paths in one call, so that the ids are distinct.
    A bad file among good ones gives a warning; with no good one, InputError.
    """
    material = gather(paths, include=include, exclude=exclude, split=split, unpublished=unpublished, notes=notes)
    faults = [f"{id}: {reason}" for id, reason in material.skipped]
    found, places = False, places_in(material.contents)
    for entry in material.entries:
        try:
            sources = read_entry(entry)
        except InputError as error:
            faults.append(str(error))
            continue
        found = found or bool(sources)
        yield from (to_doc(nlp, placed(source, places.get(entry.id))) for source in sources)
    if faults and not found:
        raise InputError(faults[-1])
    for fault in faults:
        warnings.warn(f"skipped {fault}", stacklevel=2)
    for pattern, reason in material.warnings:
        warnings.warn(f"{pattern}: {reason}", stacklevel=2)


def from_html(nlp: Language, markup: "str | bytes | BeautifulSoup", id: str = "") -> Doc:
    """A Doc of markup that you hold, ready for the pipeline. `id` is its id in a course. No stylesheet is fetched."""
    if not isinstance(markup, str | bytes) and not hasattr(markup, "decode_contents"):
        raise InputError(f"from_html takes markup, not {type(markup).__name__}; for a file, use read()")
    source = read_markup(markup if isinstance(markup, bytes) else str(markup), id or "the markup")
    return to_doc(nlp, replace(source, id=id, title=source.title if id or source.title != "the markup" else ""))


def identified(docs: Iterable[Doc]) -> Iterator[tuple[str, Doc]]:
    """Each Doc with its id in a course."""
    for number, doc in enumerate(docs, 1):
        if not isinstance(doc, Doc):
            raise InputError(f"this takes annotated Docs, as nlp.pipe gives them, and was given a {type(doc).__name__}")
        yield doc._.prereq_id or f"document-{number}", doc


def set_roles(docs: Iterable[Doc], course: Course, *, spans_key: str = "concepts") -> list[Doc]:
    """Write the course's roles, which draw on all its pages, onto the annotated Docs that it was made of.

    It sets `doc._.outcomes`, `doc._.prerequisites` and `doc.spans[spans_key]`, and so each span's `_.prereq_role` and
    `_.prereq_score`. Docs that have no id must come in the order that `sequence` had them in. One that the course
    skipped as a copy is left as it is. Returns the Docs, which are changed in place.
    """
    pages, skipped, given = {page.id: page for page in course.documents}, dict(course.skipped), list(identified(docs))
    if strangers := [id for id, _ in given if id not in pages and id not in skipped]:
        raise InputError(f"{strangers[0]}: the course has no such page")
    for id, doc in given:
        if page := pages.get(id):
            names, matching = [concept.name for concept in page.concepts], matching_of(doc)
            keys = {key_of(each, matching): name for name in names for each in (*course.aliases.get(name, ()), name)}
            keys |= {int(course.concept_ids[name], 16): name for name in names if name in course.concept_ids}
            put_document(doc, page, keys, spans_key)
    return [doc for _, doc in given]
