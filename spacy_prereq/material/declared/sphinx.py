"""Sphinx, with MyST: the toctrees, depth first from the root document."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from ..globs import is_glob, matches
from .site import Site, depth_first, join, listed, relative
from .toctrees import Toctree

SUFFIXES = (".rst", ".md", ".ipynb", ".Rmd", ".txt", ".rest")
_GLOBBED = (".rst", ".md", ".ipynb")
_TITLED = re.compile(r"[^<]++<([^<>]*+)>")


def order(site: Site, path: str) -> Iterator[str]:
    """`path` is a conf.py."""
    folder, settings = posixpath.dirname(path), _settings(site.text(path))
    names = listed(settings.get("root_doc") or settings.get("master_doc")) or ["index", "contents"]
    # The sources may lie apart from the settings, as with `sphinx-build -c . source`.
    sources = [inner for name in ("", "source", "src") if site.is_folder(inner := join(folder, name))]
    excluded = tuple(listed(settings.get("exclude_patterns")))
    for source, name in product(sources, names):
        if root := site.page(source, name, SUFFIXES):
            return depth_first(root, Project(site, source, excluded).children)
    project = Project(site, sources[-1], excluded)  # It is only a part of the project.
    return depth_first(project.roots(site.files(sources[-1], _GLOBBED)), project.children)


def page_order(site: Site, root: str) -> Iterator[str]:
    """From a page that is taken for the root document, since no conf.py leads to it."""
    return depth_first([root], Project(site, posixpath.dirname(root)).children)


class Project:
    """A source folder, and the patterns of its `exclude_patterns`."""

    def __init__(self, site: Site, source: str, excluded: tuple[str, ...] = ()) -> None:
        self._site, self._source, self._excluded = site, source, excluded

    def roots(self, pages: Iterable[str]) -> list[str]:
        """Those of the pages that have a toctree, and are in that of no other."""
        children = {page: list(self.children(page)) for page in pages}
        inner = {child for each in children.values() for child in each}
        return [page for page, each in children.items() if each and page not in inner]

    def children(self, page: str) -> Iterator[str]:
        for toctree in self._toctrees(page, {page}):
            yield from self.pages(toctree, page, posixpath.dirname(page))

    def _toctrees(self, path: str, included: set[str]) -> Iterator[Toctree]:
        for found in self._site.toctrees(path):
            if isinstance(found, Toctree):
                yield found
            elif (inner := join(self._base(found, posixpath.dirname(path)), found)) not in included:
                included.add(inner)
                yield from self._toctrees(inner, included)

    def pages(self, toctree: Toctree, page: str, folder: str) -> list[str]:
        """What a toctree on `page` lists, with entries relative to `folder`. A pattern adds only what is new."""
        found: dict[str, None] = {}
        for entry in toctree.entries:
            if toctree.glob and is_glob(entry) and not _TITLED.fullmatch(entry):
                found |= dict.fromkeys(self._matching(join(self._base(entry, folder), entry)))
            elif entry != "self":
                name = titled[1] if (titled := _TITLED.fullmatch(entry)) else entry
                found |= dict.fromkeys(self._site.page(self._base(name, folder), name, SUFFIXES))
        found.pop(page, None)
        return list(reversed(found) if toctree.reversed else found)

    def _base(self, entry: str, folder: str) -> str:
        return self._source if entry.startswith("/") else folder

    def _matching(self, pattern: str) -> list[str]:
        """Sphinx sorts by the name without its suffix, and its `**` crosses folders even within a name."""
        steps = pattern.split("/")
        fixed = next((count for count, step in enumerate(steps) if is_glob(step)), len(steps) - 1)
        folder, rest = "/".join(steps[:fixed]), "/".join(steps[fixed:])
        paths = (
            self._site.below(folder, _GLOBBED) if "/" in rest or "**" in rest else self._site.files(folder, _GLOBBED)
        )
        names = sorted((relative(posixpath.splitext(path)[0], folder), path) for path in paths)
        return [path for name, path in names if _matches(rest, name) and not self._is_excluded(path)]

    def _is_excluded(self, path: str) -> bool:
        name = relative(path, self._source)
        return any(_matches(pattern, name) or _matches(f"{pattern}/**", name) for pattern in self._excluded)


def _matches(pattern: str, name: str) -> bool:
    before, stars, after = pattern.partition("**")
    return matches(pattern.replace("**", "*"), name) or bool(stars and matches(f"{before}*/**/*{after}", name))


def _settings(source: str) -> dict[str, Any]:
    """The plain values that a conf.py assigns. It is never run."""
    settings: dict[str, Any] = {}
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError):
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.Assign) and isinstance(name := statement.targets[0], ast.Name):
                with suppress(ValueError, TypeError):
                    settings[name.id] = ast.literal_eval(statement.value)
    return settings
