"""Finds a page's stylesheets."""

import posixpath
from collections.abc import Callable, Iterator
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from ..resource import Resource
from ..targets import resolve
from .css import Sheet, media_applies, parse_sheet

# From the name of a page or sheet and a target in it, to the name and the bytes of the sheet that is meant.
SheetFinder = Callable[[str, str], tuple[str, bytes | None]]

MOST_SHEETS = 200
_resolve = lru_cache(maxsize=1024)(resolve)  # the pages of a folder name the same sheets


class Stylesheets:
    """The `sheets` of one page, weakest first. `warnings` names those that lie outside the material."""

    def __init__(self, tree: LexborHTMLParser, id: str, find: SheetFinder) -> None:
        self.warnings: list[str] = []
        self._find = find
        self._loaded: set[str] = set()
        sheets: list[Sheet] = []
        for node in tree.css("style, link"):
            attributes = node.attributes
            relations = (attributes.get("rel") or "").lower().split()
            if node.tag == "link" and ("stylesheet" not in relations or "alternate" in relations):
                continue
            if "disabled" in attributes or not media_applies(attributes.get("media") or ""):
                continue
            if node.tag == "link":
                sheets += self._linked(id, attributes.get("href") or "")
            elif node.parent and node.parent.tag != "noscript":
                sheets += self._flatten(id, parse_sheet(node.text()))
        self.sheets = tuple(reversed(dict.fromkeys(reversed(sheets))))  # some sites repeat one before each element

    def _flatten(self, path: str, sheet: Sheet) -> Iterator[Sheet]:
        for target in sheet.imports:
            yield from self._linked(path, target)
        yield sheet

    def _linked(self, base: str, target: str) -> Iterator[Sheet]:
        try:
            name, data = self._find(base, target)
        except PermissionError:
            self.warnings.append(f"the stylesheet {target!r} lies outside the material, and was not read")
            return
        if data and name not in self._loaded and len(self._loaded) < MOST_SHEETS:
            self._loaded.add(name)
            yield from self._flatten(name, parse_sheet(data))


def find_local_sheet(resource: Resource, base: str, target: str) -> tuple[str, bytes | None]:
    path = _resolve(posixpath.join(posixpath.dirname(base), ""), target)
    return path or "", resource.load(path) if path else None
