"""MkDocs' literate-nav: a list in each folder's `SUMMARY.md`, which may name folders and wildcards."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ..globs import matches
from .site import MARKDOWN, Site, is_on, join, link_path, markdown_tree, stem

_MARKER = "<!--nav-->"
_WILDCARD = re.compile(r"^([ \t]*+(?:[-*+]|\d++\.)[ \t]++)(?!\*\*)([^\s\[*]*+\*\S*+)[ \t]*+$", re.MULTILINE)


def site_order(site: Site, docs: str, entries: list[str], options: dict[str, Any]) -> Iterator[str]:
    """`entries` are those of the `nav` in mkdocs.yml, to which a list at the top of `docs` is preferred."""
    nav = _Nav(site, options.get("nav_file") or "SUMMARY.md", is_on(options, "implicit_index"))
    if entries and not site.is_file(join(docs, nav.name)):
        return nav.pages(docs, entries)
    has_list = any(posixpath.basename(path) == nav.name for path in site.below(docs, MARKDOWN))
    return nav.folder(docs) if has_list else iter(())


def _list_entries(text: str) -> list[str]:
    """The links and wildcards of the list after the marker, or else of the last list."""
    _, marker, rest = text.partition(_MARKER)
    linked = _WILDCARD.sub(r"\1[wildcard](<\2>)", rest or text)  # or Markdown would take the stars for its own
    lists = markdown_tree(linked).css("body > ul, body > ol")
    return [link_path(link) for link in lists[0 if marker else -1].css("a")] if lists else []


class _Nav:
    def __init__(self, site: Site, name: str, implicit_index: bool) -> None:
        self._site, self.name, self._implicit_index = site, name, implicit_index
        self._seen: set[str] = set()
        self._entered: set[str] = set()

    def folder(self, folder: str) -> Iterator[str]:
        if folder in self._entered:
            return
        self._entered.add(folder)
        own = join(folder, self.name)
        entries = _list_entries(self._site.text(own)) if self._site.is_file(own) else []
        if entries and self._implicit_index and (index := self._site.first(folder, ("index.md", "README.md"))):
            entries.insert(0, posixpath.basename(index))
        elif entries:
            self._seen.add(own)
        yield from self.pages(folder, entries or ["*"])

    def pages(self, folder: str, entries: list[str]) -> Iterator[str]:
        """A wildcard passes over what is named anywhere in the list."""
        self._seen.update(join(folder, entry) for entry in entries)
        for entry in entries:
            found = self._matching(folder, entry) if "*" in entry else [join(folder, entry)]
            for path in found:
                self._seen.add(path)
                yield from self.folder(path) if self._site.is_folder(path) else [path]

    def _matching(self, folder: str, wildcard: str) -> Iterator[str]:
        """Pages, with the index first, and then folders."""
        pages, folders = [], [folder]
        for step in wildcard.strip("/").split("/"):
            pages = [page for inner in folders for page in self._site.files(inner, MARKDOWN)]
            pages.sort(key=lambda page: (posixpath.dirname(page), stem(page) not in ("index", "README")))
            folders = [path for inner in folders for path in self._site.folders(inner)]
            pages, folders = ([path for path in paths if matches(f"**/{step}", path)] for paths in (pages, folders))
        return (path for path in (folders if wildcard.endswith("/") else pages + folders) if path not in self._seen)
