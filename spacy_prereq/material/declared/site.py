"""A site's files as its generator sees them: by path, whether or not they are among the documents."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

import yaml

from ...readers import limits
from ...readers.decoding import decode
from ...readers.markdown.front_matter import Fields, read_fields, split_front_matter
from ...schema import InputError
from ..storage import Item, Store, extension
from .toctrees import Toctree, find_toctrees

MARKDOWN = (".md", ".markdown", ".mdx")
MOST_VALUES = 2_000_000  # in one file of settings, with aliases and variables spelt out
_HEADING = re.compile(r"^# (.+)", re.MULTILINE)
_INCLUDE = re.compile(r"include(?<!literalinclude)(?: ?::|\})")
_MOST_KEPT = 10_000_000  # characters of pages; past that, a page is read again when it is asked for
_NOTEBOOK_HEAD = 4_000  # characters, within which a first cell's front matter opens


class _Loader(yaml.BaseLoader):
    """Runs nothing, and leaves every value as text. MkDocs' `!ENV [NAME, default]` is its default."""

    def construct_default(self, node: yaml.Node) -> Any:
        has_default = isinstance(node, yaml.SequenceNode) and len(node.value) > 1
        return self.construct_object(node.value[-1], deep=True) if has_default else ""


_Loader.add_constructor("!ENV", _Loader.construct_default)


class BadSettings(Exception):
    """Its arguments are the file's path and the error, since one file of settings often leads to others."""


class Site:
    """Paths are POSIX, and relative to the store's root. What lies outside the store seems not to exist."""

    def __init__(self, store: Store, list_items: Callable[[str], Iterable[Item]] | None = None) -> None:
        self._store = store
        self._list_items = list_items or store.items
        self._kinds: dict[str, dict[str, str]] = {}
        self._fields: dict[str, Fields] = {}
        self._with_toctree: set[str] = set()
        self._toctrees: dict[str, list[Toctree | str]] = {}
        self._texts: dict[str, str] = {}
        self._kept = 0  # characters

    def _listing(self, folder: str) -> dict[str, str]:
        if folder not in self._kinds:
            self._kinds[folder] = {}
            above, _, name = folder.rpartition("/")
            if not folder or self._listing(above).get(name) == "folder" or extension(name) == "zip":
                with suppress(OSError):
                    self._kinds[folder] = {item.name: item.kind for item in sorted(self._list_items(folder))}
        return self._kinds[folder]

    def _kind(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        return self._listing(folder).get(name) if path.count("/") < limits.FOLDER_DEPTH else None

    def is_file(self, path: str) -> bool:
        return self._kind(path) == "file" and extension(path) != "zip"

    def is_folder(self, path: str) -> bool:
        return not path or self._kind(path) == "folder" or (extension(path) == "zip" and bool(self._listing(path)))

    def files(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        """The folder's own files that end so, sorted, and without hidden ones."""
        return [path for path in self._children(folder, "file") if path.lower().endswith(suffixes)]

    def folders(self, folder: str) -> list[str]:
        return [path for path in self._children(folder, "folder") if posixpath.basename(path) != "node_modules"]

    def _children(self, folder: str, kind: str) -> list[str]:
        names = (name for name, found in self._listing(folder).items() if found == kind and name[0] != ".")
        return [f"{folder}/{name}" if folder else name for name in names]

    def below(self, folder: str, suffixes: tuple[str, ...]) -> Iterator[str]:
        """The folder's own files, and then those of each folder in it."""
        yield from self.files(folder, suffixes)
        for inner in self.folders(folder):
            yield from self.below(inner, suffixes)

    def first(self, folder: str, names: Iterable[str]) -> str | None:
        """The first of these files that exists. macOS may spell an accent in a name otherwise than its user did."""
        paths = (join(folder, name) for name in names)
        spelt = (each for path in paths for each in ([path] if path.isascii() else [path, normalize("NFD", path)]))
        return next(filter(self.is_file, spelt), None)

    def page(self, folder: str, name: str, suffixes: Sequence[str]) -> list[str]:
        """The file that `name` means, with or without its suffix: one, or none."""
        found = self.first(folder, (name + suffix for suffix in ("", *suffixes)))
        return [found] if found else []

    def data(self, path: str) -> bytes:
        try:
            return self._store.read(path) or b""
        except PermissionError:
            return b""

    def text(self, path: str) -> str:
        return decode(self.data(path), path)

    def page_text(self, path: str) -> str:
        """Empty where the page cannot be read, which its reader will report. Several steps ask for each page."""
        if (text := self._texts.get(path)) is None:
            try:
                text = self.text(path)
            except Exception:
                text = ""
            if self._kept < _MOST_KEPT:
                self._texts[path], self._kept = text, self._kept + len(text)
        return text

    def settings(self, path: str) -> Any:
        """What a YAML or JSON file holds."""
        try:
            text = self.text(path)
            return within_bounds(json.loads(text) if path.endswith(".json") else yaml.load(text, _Loader))
        except Exception as error:
            raise BadSettings(path, error) from error

    def fields(self, path: str) -> Fields:
        """A page's front matter."""
        if path not in self._fields:
            text = self.page_text(path)
            if "toctree" in text:
                self._with_toctree.add(path)
            if extension(path) == "ipynb":
                text = next(prose_cells(text), "") if '"---' in text[:_NOTEBOOK_HEAD] else ""
            self._fields[path] = read_fields(text)
        return self._fields[path]

    def title(self, path: str) -> str:
        """A Markdown page's, from its front matter or else its first heading."""
        if title := self.fields(path).get("title"):
            return title
        return heading[1].strip() if (heading := _HEADING.search(split_front_matter(self.page_text(path))[1])) else ""

    def has_toctree(self, path: str) -> bool:
        """Whether a page may have one, as was seen when its front matter was looked for."""
        self.fields(path)
        return path in self._with_toctree

    def toctrees(self, path: str) -> list[Toctree | str]:
        """A page's toctrees, and the paths of the files that it includes."""
        if path not in self._toctrees:
            text = self.page_text(path)
            self._toctrees[path] = []
            if "toctree" in text or _INCLUDE.search(text):
                prose = "\n".join(prose_cells(text)) if path.endswith(".ipynb") else text
                self._toctrees[path] += find_toctrees(prose, path)
        return self._toctrees[path]


def join(folder: str, path: str) -> str:
    """A path from `folder`, even if it starts with a slash. The root is the empty path."""
    joined = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/").lstrip("/")))
    return "" if joined == "." else joined


def relative(path: str, folder: str) -> str:
    return path[len(folder) + 1 :] if folder else path


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    """Most generators take one item in place of a list of one."""
    return value if isinstance(value, list) else [value] if value else []


def strings(value: Any) -> Iterator[str]:
    """Each value in nested lists and mappings, from top to bottom."""
    if isinstance(value, str):
        yield value
    else:
        for inner in value.values() if isinstance(value, dict) else listed(value):
            yield from strings(inner)


def is_on(settings: Mapping[str, Any], name: str) -> bool:
    return str(settings.get(name)).lower() in ("true", "yes", "on")


def depth_first(roots: list[str], children: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """A page that is listed twice stands where it is first met."""
    seen, pending = set(), roots[::-1]
    while pending:
        if (page := pending.pop()) not in seen:
            seen.add(page)
            yield page
            pending += reversed(list(children(page)))


def within_bounds(settings: Any) -> Any:
    """Refuses settings whose aliases, each naming another many times, would take for ever to go through."""
    pending, count = [settings], 1
    while pending:
        value = pending.pop()
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        if (count := count + len(inner)) > MOST_VALUES:
            raise InputError(f"it holds more than {MOST_VALUES:,} values")
        pending += inner
    return settings


def prose_cells(notebook: str) -> Iterator[str]:
    """The Markdown and raw cells of a notebook; none, if it is damaged."""
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        yield from ("".join(cell["source"]) for cell in json.loads(notebook)["cells"] if cell["cell_type"] != "code")


def markdown_tree(text: str) -> Any:
    """Markdown as a tree of HTML nodes."""
    import pyromark
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(pyromark.html(text))


def link_path(link: Any) -> str:
    """The path that an `<a>` leads to."""
    return unquote((link.attributes.get("href") or "").partition("#")[0])
