"""MkDocs' awesome-nav: a `.nav.yml` in each folder, with names and patterns."""

import posixpath
from collections.abc import Iterator
from typing import Any

from ..globs import is_glob, matches, natural_key
from .site import MARKDOWN, Site, is_on, join, listed, mapping, relative


def order(site: Site, path: str) -> Iterator[str]:
    """For a folder whose mkdocs.yml is not at hand."""
    return site_order(site, posixpath.dirname(path), [], {})


def site_order(site: Site, docs: str, entries: list[str], options: dict[str, Any]) -> Iterator[str]:
    """The plug-in takes no notice of the `entries` in mkdocs.yml."""
    nav = _Nav(site, options.get("filename") or ".nav.yml")
    pages = list(nav.folder(docs, {}))
    return iter(pages if nav.is_stated else ())


def _entries(nav: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each name or pattern, with its own way to sort."""
    for entry in listed(nav):
        if isinstance(entry, str):
            yield entry, {}
        elif "glob" in mapping(entry):
            yield entry["glob"], mapping(entry.get("sort"))
        else:
            yield from (inner for value in mapping(entry).values() for inner in _entries(value))


class _Nav:
    def __init__(self, site: Site, name: str) -> None:
        self._site, self._name = site, name
        self._seen: set[str] = set()
        self.is_stated = False

    def _settings(self, folder: str) -> dict[str, Any]:
        path = self._site.first(folder, [self._name])
        return mapping(self._site.settings(path)) if path else {}

    def folder(self, folder: str, inherited: dict[str, Any]) -> Iterator[str]:
        """`inherited` has the `sort` and `append_unmatched` of the folders above."""
        settings = self._settings(folder)
        self.is_stated |= "nav" in settings or "sort" in settings
        options = inherited | settings | {"sort": mapping(inherited.get("sort")) | mapping(settings.get("sort"))}
        entries = list(_entries(settings.get("nav") or ["index.md", "README.md", "*"]))
        entries += [("*", {})] * is_on(options, "append_unmatched")
        named = {path for entry, _ in entries if (path := join(folder, entry)) not in self._seen}
        self._seen |= named
        for entry, sort in entries:
            paths = self._matching(folder, entry, options["sort"] | sort) if is_glob(entry) else [join(folder, entry)]
            for path in paths:
                if not self._site.is_folder(path):
                    yield path
                elif path.startswith(folder) and path != folder and (is_glob(entry) or path in named):
                    named.discard(path)
                    yield from self.folder(path, options)

    def _matching(self, folder: str, pattern: str, sort: dict[str, Any]) -> list[str]:
        is_deep = "/" in pattern.rstrip("/") or "**" in pattern
        pages = [] if pattern.endswith("/") else (self._site.below if is_deep else self._site.files)(folder, MARKDOWN)
        folders = [inner for inner in self._site.folders(folder) if not is_on(self._settings(inner), "hide")]
        paths = [path for path in (*pages, *folders) if matches(pattern.rstrip("/"), relative(path, folder))]
        paths = [path for path in paths if path not in self._seen]
        self._seen.update(paths)
        paths.sort(key=lambda path: self._key(path, sort), reverse=sort.get("direction") == "desc")
        if (sections := sort.get("sections", "last")) != "mixed":
            paths.sort(key=self._site.is_folder, reverse=sections == "first")
        return paths

    def _key(self, path: str, sort: dict[str, Any]) -> list[Any]:
        name = path if sort.get("by", "path") == "path" else posixpath.basename(path)
        if sort.get("by") == "title":
            name = (self._settings(path) if self._site.is_folder(path) else self._site.fields(path)).get("title", name)
        if sort.get("type") == "alphabetical":
            return [name.casefold() if is_on(sort, "ignore_case") else name]
        return [natural_key(step.casefold()) for step in name.removesuffix(".md").split("/")]
