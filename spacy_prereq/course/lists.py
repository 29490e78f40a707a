"""The small files that people write by hand."""

import os
from collections.abc import Iterable

LIST_EXTENSIONS = (".txt", ".csv", ".tsv", ".xlsx")


def read_text(path: str | os.PathLike[str]) -> str:
    from ..material.terms import read_file
    from ..readers.decoding import decode

    return decode(read_file(os.fspath(path)), os.fspath(path))


def read_names(path: str | os.PathLike[str]) -> list[str]:
    """Every name and alias in a concept list."""
    from ..material import read_terms

    return [name for term in read_terms(path) for name in (term.name, *term.aliases)]


def known_names(files_or_names: Iterable[str]) -> list[str]:
    """A missing list is an error, and not a concept with an odd name."""
    names = []
    for given in files_or_names:
        is_list = os.path.isfile(given) or given.lower().endswith(LIST_EXTENSIONS)  # noqa: PTH113 - never raises
        names += read_names(given) if is_list else [given]
    return names
