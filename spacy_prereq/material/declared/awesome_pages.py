"""MkDocs' awesome-pages, with a `.pages` in each folder, and its successor awesome-nav, with a `.nav.yml`."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..globs import is_glob, matches, natural_key
from .site import MARKDOWN, Site, is_on, join, listed, mapping, relative, stem

_REST = re.compile(r"\.\.\.(?:\s*\|\s*flat)?(?:\s*\|\s*(?:(regex|glob)=)?(.*))?")
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)


def order(site: Site, path: str) -> Iterator[str]:
    """For a folder whose mkdocs.yml is not at hand."""
    folder, name = posixpath.split(path)
    return site_order(site, folder, [], {"filename": name})


def site_order(site: Site, docs: str, entries: list[str], options: dict[str, Any]) -> Iterator[str]:
    """`entries` are those of the `nav` in mkdocs.yml, where `...` stands for the pages that it does not name."""
    nav = _Nav(site, options)
    pages = list(nav.folder(docs, options))
    if entries and not nav.is_successor:
        return _expanded(docs, entries, pages)
    return iter(pages if nav.is_stated else ())


def _expanded(folder: str, entries: list[str], candidates: list[str]) -> Iterator[str]:
    """A pattern takes the candidates that no entry names, and a bare `...` those that no pattern takes."""
    named = {join(folder, entry) for entry in entries}
    patterns = sorted(filter(_is_pattern, entries), key=lambda entry: not (_REST.fullmatch(entry) or [1] * 3)[2])
    taken: dict[str, list[str]] = {entry: [] for entry in patterns}
    for path in candidates:
        name = relative(path, folder)
        if path not in named and (entry := next((entry for entry in patterns if _takes(entry, name)), None)):
            taken[entry].append(path)
    for entry in entries:
        yield from taken.get(entry, [join(folder, entry)])


def _is_pattern(entry: str) -> bool:
    return bool(_REST.fullmatch(entry)) or is_glob(entry)


def _takes(entry: str, name: str) -> bool:
    if not (rest := _REST.fullmatch(entry)):
        return matches(entry.rstrip("/"), name) and not (entry.endswith("/") and name.endswith(MARKDOWN))
    return bool(re.search(rest[2], name)) if rest[1] == "regex" else matches(rest[2] or "**", name)


def _entries(nav: Any) -> Iterator[str]:
    if isinstance(nav, str):
        yield nav
    elif "glob" in mapping(nav):
        yield nav["glob"]
    else:
        for inner in nav.values() if isinstance(nav, dict) else listed(nav):
            yield from _entries(inner)


class _Nav:
    def __init__(self, site: Site, options: dict[str, Any]) -> None:
        self._site, self._name = site, options["filename"]
        self.is_successor = self._name.endswith((".nav.yml", ".nav.yaml"))
        self.is_stated = bool({"order", "order_by", "sort_type"} & set(options))
        self._entered: set[str] = set()

    def folder(self, folder: str, inherited: dict[str, Any]) -> Iterator[str]:
        own = join(folder, self._name)
        settings = mapping(self._site.settings(own)) if self._site.is_file(own) else {}
        if folder in self._entered or is_on(settings, "hide"):
            return
        self._entered.add(folder)
        self.is_stated |= bool({"nav", "arrange", "order", "order_by", "sort_type", "sort"} & set(settings))
        if self.is_successor:
            inherited = inherited | mapping(settings.get("sort"))
        entries = list(_entries(settings.get("nav") or settings.get("arrange")))
        if not entries or ("nav" not in settings and "..." not in entries) or is_on(settings, "append_unmatched"):
            entries.append("...")
        children = [*self._site.files(folder, MARKDOWN), *self._site.folders(folder)]
        if self.is_successor and any("/" in entry.rstrip("/") and is_glob(entry) for entry in entries):
            children += (page for inner in self._site.folders(folder) for page in self._site.below(inner, MARKDOWN))
        children = (
            self._by_sort(children, inherited) if self.is_successor else self._by_order(children, inherited | settings)
        )
        for path in _expanded(folder, entries, children):
            yield from self.folder(path, inherited) if self._site.is_folder(path) else [path]

    def _by_order(self, paths: list[str], options: dict[str, Any]) -> list[str]:
        """As awesome-pages sorts."""
        if not {"order", "order_by", "sort_type"} & set(options):
            return sorted(paths, key=lambda path: not self._is_index(path))
        by, is_natural = options.get("order_by"), options.get("sort_type") == "natural"
        return self._sorted(paths, by, is_natural, is_on(options, "ignore_case"), options.get("order"))

    def _by_sort(self, paths: list[str], sort: dict[str, Any]) -> list[str]:
        """As awesome-nav sorts."""
        by, is_natural = sort.get("by", "path"), sort.get("type") != "alphabetical"
        paths = self._sorted(paths, by, is_natural, is_on(sort, "ignore_case"), sort.get("direction"))
        if (sections := sort.get("sections", "last")) != "mixed":
            paths.sort(key=self._site.is_folder, reverse=sections == "first")
        return sorted(paths, key=lambda path: not self._is_index(path))

    def _sorted(self, paths: list[str], by: Any, is_natural: bool, ignores_case: bool, direction: Any) -> list[str]:
        def key(path: str) -> list[str | int]:
            name = self._title(path) if by == "title" else path if by == "path" else posixpath.basename(path)
            name = name.casefold() if ignores_case else name
            return natural_key(name) if is_natural else [name]

        return sorted(paths, key=key, reverse=direction == "desc")

    def _is_index(self, path: str) -> bool:
        return stem(path) in ("index", "README") and self._site.is_file(path)

    def _title(self, path: str) -> str:
        if self._site.is_folder(path):
            own = join(path, self._name)
            stated = mapping(self._site.settings(own)).get("title") if self._site.is_file(own) else ""
        else:
            heading = _HEADING.search(self._site.page_text(path))
            stated = self._site.fields(path).get("title") or (heading and heading[1])
        return stated or re.sub("[-_]", " ", stem(path)).capitalize()
