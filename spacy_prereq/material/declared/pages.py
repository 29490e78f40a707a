"""The files that the pages came from, and which of them a link leads to."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Protocol
from unicodedata import normalize
from urllib.parse import unquote, urljoin, urlsplit

from ...registry import readers
from ...schema import Navigation
from ..contents import Listing
from ..storage import extension

MOST_COPIES = 2  # of one page, saved under different names
LONGEST_TAIL = 10  # folders of an address that are matched with those on disk
_PART = re.compile(r"(.+)#(\d+)")
_EXTENSION = re.compile(r"\.(x?html?|php|aspx?|mht(ml)?|mdx?|markdown|[qr]md|rst|txt|ipynb|cnxml)$", re.IGNORECASE)
_INDEX = re.compile(r"(^|/)(_?index|readme)$", re.IGNORECASE)


class Navigable(Protocol):
    """A source or a record."""

    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def navigation(self) -> Navigation: ...


def is_file_name(id: str) -> bool:
    """The ids that a program gives its Docs, such as `row-7`, only count them, so their numbers declare nothing."""
    return extension(id) in readers


def is_index(path: str) -> bool:
    return path.rpartition("/")[2].partition(".")[0].lower() in ("index", "_index", "readme")


def home(path: str) -> str:
    """The folder in which a page has its siblings: `loops/index.html` is one of the pages beside `loops`."""
    folder = path.rpartition("/")[0]
    return folder.rpartition("/")[0] if is_index(path) else folder


def _key(path: str) -> str:
    """What `a/b.md`, `a/b.html`, `a/b/` and `a/b/index.html` have in common."""
    return normalize("NFC", _INDEX.sub("", _EXTENSION.sub("", path))).rstrip("/")


def _address_key(address: str) -> str:
    parts = urlsplit(address)
    return f"//{parts.netloc.lower().removeprefix('www.')}{_key(unquote(parts.path))}?{parts.query}"


class Files:
    """Files are numbered in the order of their pages. The parts of a split file count as one file."""

    def __init__(self, pages: Sequence[Navigable]) -> None:
        self.ids: list[str] = []
        self.titles: list[str] = []
        self.navigation: list[Navigation] = []
        self.parts: list[list[str]] = []
        self.listings: dict[str, Listing] = {}
        self._by_id: dict[str, int] = {}
        for page in pages:
            part = _PART.fullmatch(page.id)
            part = part if part and is_file_name(part[1]) else None
            id = part[1] if part else page.id
            if self._by_id.setdefault(id, len(self.ids)) == len(self.ids):
                self.ids.append(id)
                untitled = part or (page.title == id and not is_file_name(id))
                self.titles.append("" if untitled else page.title)
                self.navigation.append(Navigation() if part else page.navigation)
                self.parts.append([])
            self.parts[self._by_id[id]].append(page.id)
            if page.navigation.listing:
                self.listings[id] = page.navigation.listing
        for parts in self.parts:
            parts.sort(key=lambda id: (len(id), id))
        self._by_key: dict[str, int] = {}
        self._addresses: dict[str, str] = {}
        for id, file in sorted(self._by_id.items()):
            self._by_key.setdefault(_key(id), file)
            if address := self.navigation[file].address:
                self._addresses[id] = address
        self._by_address = self._unique_addresses()
        self._resolved: dict[tuple[str, str, str], int | str] = {}
        self._menus: dict[tuple[str, str, tuple[str, ...]], tuple[int, ...]] = {}

    def _unique_addresses(self) -> dict[str, int]:
        """Some sites give every page their home page's address, which then says nothing."""
        claimed: dict[str, list[str]] = {}
        for id, address in list(self._addresses.items()):
            try:
                claimed.setdefault(_address_key(address), []).append(id)
            except ValueError:
                del self._addresses[id]
        return {key: self._by_id[ids[0]] for key, ids in claimed.items() if len(ids) <= MOST_COPIES}

    def numbers(self, ids: Iterable[str]) -> tuple[int, ...]:
        """Those of the files that are present."""
        return tuple(self._by_id[id] for id in ids if id in self._by_id)

    def resolve(self, origin: str, target: str) -> int | str:
        """The file that a link leads to, or else a name for the missing page, the same from wherever it is linked."""
        target = target.partition("#")[0].strip()
        if target in ("", "self"):  # a toctree's word for its own page
            return self._by_id.get(origin, origin)
        address = self._addresses.get(origin, "")
        place = (origin.rpartition("/")[0], address if target[0] == "?" else address[: address.rfind("/") + 1], target)
        if place not in self._resolved:
            try:
                self._resolved[place] = self._resolve(*place)
            except ValueError:
                self._resolved[place] = target
        return self._resolved[place]

    def resolve_all(self, origin: str, targets: tuple[str, ...]) -> tuple[int, ...]:
        """A sidebar is the same on each page of a folder, unless it has a link that is relative to the page itself."""
        place = (origin.rpartition("/")[0], self._addresses.get(origin, "").rpartition("/")[0], targets)
        if (menu := self._menus.get(place)) is None:
            found = (self.resolve(origin, target) for target in targets)
            menu = tuple(dict.fromkeys(file for file in found if isinstance(file, int)))
            if not any(target[:1] in "#?" or target == "self" for target in targets):
                self._menus[place] = menu
        return menu

    def _resolve(self, folder: str, address: str, target: str) -> int | str:
        link = urlsplit(target)
        path = unquote(link.path).replace("\\", "/")
        is_relative = not (link.scheme or link.netloc or path.startswith("/"))
        local = posixpath.normpath(posixpath.join(folder, path)) if is_relative else ""
        if local in self._by_id and not link.query:
            return self._by_id[local]
        published = _address_key(urljoin(address, target)) if address or not is_relative else ""
        if published in self._by_address:
            return self._by_address[published]
        if is_relative:
            key = _key(local).removesuffix(".")
            return self._by_key.get(key, published or f"{key}?{link.query}") if path else published or target
        file = self._by_tail(folder, _key(path))
        return published if file is None or self.ids[file] in self._addresses else file

    def _by_tail(self, folder: str, path: str) -> int | None:
        """A site is saved from some point down, so the longest tail of the path is tried in each folder above."""
        steps, above = path.strip("/").split("/")[-LONGEST_TAIL:], folder.split("/") if folder else []
        for start in range(len(steps) if path else 0):
            for depth in range(len(above), -1, -1):
                if (file := self._by_key.get("/".join(above[:depth] + steps[start:]))) is not None:
                    return file
        return None
