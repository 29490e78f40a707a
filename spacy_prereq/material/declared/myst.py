"""MyST and Jupyter Book 2: `project.toc` in `myst.yml`, or in a file that it extends."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..globs import matches, natural_key
from .site import Site, join, listed, mapping, relative, stem

SUFFIXES = (".md", ".ipynb", ".tex")
_PUNCTUATION = re.compile(r"(?<!\d)[-_ ]|[-_ ](?!\d)")


def order(site: Site, path: str) -> Iterator[str]:
    folder = posixpath.dirname(path)
    entries = list(_flattened(_toc(site, path, {path})))
    named = {page for entry in entries for page in site.page(folder, entry.get("file", ""), SUFFIXES)}
    for entry in entries:
        yield from site.page(folder, entry.get("file", ""), SUFFIXES)
        if pattern := join("", entry.get("pattern", "")):
            found = [page for page in site.below(folder, SUFFIXES) if matches(pattern, relative(page, folder))]
            found.sort(key=_place, reverse=entry.get("sort") == "descending")
            yield from (page for page in found if page not in named)


def _toc(site: Site, path: str, seen: set[str]) -> list[Any]:
    settings, toc = mapping(site.settings(path)), []
    for name in listed(settings.get("extends") or settings.get("extend")):
        if site.is_file(base := join(posixpath.dirname(path), name)) and base not in seen:  # never a web address
            seen.add(base)
            toc += _toc(site, base, seen)
    return toc + listed(mapping(settings.get("project")).get("toc"))


def _flattened(entries: Any) -> Iterator[dict[str, Any]]:
    for entry in map(mapping, listed(entries)):
        yield entry
        yield from _flattened(entry.get("children"))


def _place(path: str) -> list[list[str | int]]:
    """Numbers count as numbers, punctuation not at all, and an index opens its folder."""
    *folders, name = _PUNCTUATION.sub("", path.lower()).split("/")
    return [*map(natural_key, folders), [] if stem(name) in ("index", "readme") else natural_key(name)]
