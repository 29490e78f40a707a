"""MkDocs' awesome-pages: a `.pages` in each folder, where `...` stands for what is not named."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..globs import matches, natural_key
from .site import MARKDOWN, Site, is_on, join, mapping, relative, stem, strings

_REST = re.compile(r"\.\.\.(?:\s*\|\s*flat)?(?:\s*\|\s*(?:(regex|glob)=)?(.*))?")
_SORTING = ("order", "order_by", "sort_type")


def order(site: Site, path: str) -> Iterator[str]:
    """For a folder whose mkdocs.yml is not at hand."""
    return site_order(site, posixpath.dirname(path), [], {})


def site_order(site: Site, docs: str, entries: list[str], options: dict[str, Any]) -> Iterator[str]:
    """`entries` are those of the `nav` in mkdocs.yml, and `options` the plug-in's."""
    nav = _Nav(site, options)
    pages = list(nav.folder(docs))
    return _expanded(docs, entries, pages) if entries else iter(pages if nav.is_stated else ())


def _expanded(folder: str, entries: list[str], candidates: list[str]) -> Iterator[str]:
    """A pattern takes the candidates that no entry names, and a bare `...` those that no pattern takes."""
    named = {join(folder, entry) for entry in entries}
    rests = sorted(filter(None, map(_REST.fullmatch, entries)), key=lambda rest: not rest[2])
    taken: dict[str, list[str]] = {rest[0]: [] for rest in rests}
    for path in candidates:
        takers = (rest[0] for rest in rests if _takes(rest, relative(path, folder)))
        if path not in named and (taker := next(takers, None)):
            taken[taker].append(path)
    for entry in entries:
        yield from taken.get(entry, [join(folder, entry)])


def _takes(rest: re.Match[str], name: str) -> bool:
    return bool(re.search(rest[2], name)) if rest[1] == "regex" else matches(rest[2] or "**", name)


class _Nav:
    def __init__(self, site: Site, options: dict[str, Any]) -> None:
        self._site, self._options = site, options
        self.is_stated = any(map(options.get, _SORTING))

    def _settings(self, folder: str) -> dict[str, Any]:
        path = self._site.first(folder, [self._options.get("filename") or ".pages"])
        return mapping(self._site.settings(path)) if path else {}

    def folder(self, folder: str) -> Iterator[str]:
        settings = self._settings(folder)
        self.is_stated |= any(map(settings.get, ("nav", "arrange", *_SORTING)))
        entries = list(strings(settings.get("nav") or settings.get("arrange")))
        if "nav" not in settings and "..." not in entries:
            entries.append("...")
        children = [*self._site.files(folder, MARKDOWN), *self._site.folders(folder)]
        for path in _expanded(folder, entries, self._sorted(children, self._options | settings)):
            if not self._site.is_folder(path):
                yield path
            elif path in children and not is_on(self._settings(path), "hide"):
                yield from self.folder(path)

    def _sorted(self, paths: list[str], options: dict[str, Any]) -> list[str]:
        def key(path: str) -> list[str | int]:
            name = self._title(path) if options.get("order_by") == "title" else posixpath.basename(path)
            name = name.casefold() if is_on(options, "ignore_case") else name
            return natural_key(name) if options.get("sort_type") == "natural" else [name]

        if any(map(options.get, _SORTING)):
            return sorted(paths, key=key, reverse=options.get("order") == "desc")
        return sorted(paths, key=lambda path: posixpath.basename(path) not in ("index.md", "README.md"))

    def _title(self, path: str) -> str:
        stated = self._settings(path).get("title") if self._site.is_folder(path) else self._site.title(path)
        return stated or re.sub("[-_]", " ", stem(path)).capitalize()
