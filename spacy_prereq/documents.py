"""From files and markup to Docs that are ready for the pipeline."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

from .components.conversion import to_doc
from .material import find, read_entry
from .readers.html import read_markup
from .schema import InputError

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


def read(
    nlp: Language, paths: Paths, *, include: Iterable[str] = (), exclude: Iterable[str] = (), split: int | None = None
) -> Iterator[Doc]:
    """One Doc for each document. A bad file among good ones gives a warning; with no good one, InputError."""
    material = find(paths, include=include, exclude=exclude, split=split)
    faults = [f"{id}: {reason}" for id, reason in material.skipped]
    found = False
    for entry in material.entries:
        try:
            sources = read_entry(entry)
        except InputError as error:
            faults.append(str(error))
            continue
        found = found or bool(sources)
        yield from (to_doc(nlp, source) for source in sources)
    if faults and not found:
        raise InputError(faults[-1])
    for fault in faults:
        warnings.warn(f"skipped {fault}", stacklevel=2)


def from_html(nlp: Language, markup: "str | bytes | BeautifulSoup", id: str = "") -> Doc:
    if not isinstance(markup, str | bytes) and not hasattr(markup, "decode_contents"):
        raise InputError(f"from_html takes markup, not {type(markup).__name__}; for a file, use read()")
    source = read_markup(markup if isinstance(markup, bytes) else str(markup), id or "the markup")
    return to_doc(nlp, replace(source, id=id, title=source.title if id or source.title != "the markup" else ""))
