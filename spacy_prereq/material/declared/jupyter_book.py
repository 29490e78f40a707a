"""Jupyter Book 1 and sphinx-external-toc: `_toc.yml`, which stands for Sphinx's toctrees."""

import posixpath
from collections.abc import Iterator
from typing import Any

from .site import Site, is_on, listed, mapping
from .sphinx import SUFFIXES, Project
from .toctrees import Toctree

_LISTS = ("parts", "subtrees", "chapters", "sections", "entries")


def order(site: Site, path: str) -> Iterator[str]:
    folder = posixpath.dirname(path)
    project, contents = Project(site, folder), site.settings(path)

    def branches(entry: dict[str, Any]) -> list[list[str]]:
        """The pages of an entry, with one list for each that a reversal would move as a whole."""
        if pattern := entry.get("glob"):
            return [[page] for page in project.pages(Toctree([pattern], glob=True), "", folder)]
        inner: dict[str, list[str]] = {}
        for key in _LISTS:
            for child in listed(entry.get(key)):
                for branch in filter(None, branches(mapping(child))):
                    inner.setdefault(branch[0], branch)
        options = mapping(mapping(contents).get("defaults")) | mapping(entry.get("options")) | entry
        is_reversed = is_on(options, "reversed") and not {"parts", "subtrees"} & set(entry)
        own = site.page(folder, entry.get("root") or entry.get("file") or "", SUFFIXES)
        ordered = reversed(inner.values()) if is_reversed else inner.values()
        return [own + [page for branch in ordered for page in branch]]

    # Before version 0.11, the file was a plain list.
    return (page for entry in listed(contents) for branch in branches(mapping(entry)) for page in branch)
