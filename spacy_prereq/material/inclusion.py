"""Decides which files are documents, where some include others.

A file that is included is read there, and is no document. But the chapters of a book stay documents, so that their
evidence has their own file and line: the main file gives them their order, and its macros or attributes.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from types import ModuleType

from ..readers.decoding import decode
from ..readers.includes import Inclusion
from ..readers.resource import IncludeRules
from ..schema import InputError
from .contents import Contents
from .entries import Entry, Material
from .selection import is_about_project
from .splitting import FEWEST_CHAPTERS, SHORTEST_CHAPTER
from .storage import RemoteStore, extension

MOSTLY = 0.8  # the share of a file that others must include in parts, for it to be no document
REQUESTS = 16  # at once, to remote storage
# Each module has `SIGNS`, a pattern, and `inclusions(resource)`.
_MARKUPS = {
    **dict.fromkeys(("md", "markdown", "mdx", "qmd", "rmd"), "includes.markdown"),
    **dict.fromkeys(("adoc", "asc", "asciidoc"), "asciidoc"),
    "rst": "includes.rst",
    "tex": "latex",
}
_LATEX_MAIN = re.compile(rb"^[^%\n]*?\\documentclass(?![^%\n]*\{(?:subfiles|standalone)\})", re.MULTILINE)
_LATEX_CHAPTER = re.compile(rb"^[ \t]*+\\chapter\b", re.MULTILINE)


@dataclass
class _Exclusions:
    """Remembers the files that were asked for and are left out, so that an entry can name them."""

    test: Callable[[str], bool]
    met: set[str] = field(default_factory=set)

    def __contains__(self, path: object) -> bool:
        if self.test(str(path)):
            self.met.add(str(path))
        return path in self.met


def resolve_includes(material: Material, is_excluded: Callable[[str], bool], text_of: Callable[[str], str]) -> None:
    """Leaves the entries that are documents, and adds the order of each book's chapters to the contents.

    `text_of` gives the text at a path, or nothing if it cannot be read.
    """
    by_id = {entry.id: entry for entry in material.entries}
    including, exclusions = _including(material.entries, text_of), _Exclusions(is_excluded)
    trees = _trees(including, exclusions)
    chapters = {main: _chapters(tree) if by_id[main].split != 0 else {} for main, tree in trees.items()}
    rules = IncludeRules("", tuple(sorted(set().union(*chapters.values()))), tuple(sorted(exclusions.met)))
    for path in _absorbed(trees).difference(rules.chapters, trees):
        by_id.pop(path, None)
    for entry in including:
        if entry.id in by_id:
            by_id[entry.id] = replace(entry, includes=rules if chapters.get(entry.id) else replace(rules, chapters=()))
    books: dict[str, tuple[str, ...]] = {}
    for main in sorted(chapters, key=len):  # Of two editions, `book.tex` counts before `book-print.tex`.
        for path, size in chapters[main].items():
            entry = by_id.get(path) or replace(by_id[main], id=path, path=path, size=size, includes=IncludeRules())
            if not entry.includes.main:
                by_id[path] = replace(entry, includes=replace(rules, main=main))
                books.setdefault(main, tuple(chapters[main]))
    for id in {each.parent for main in trees for each in trees[main] if each.path in chapters[main]} & by_id.keys():
        by_id[id] = replace(by_id[id], includes=replace(by_id[id].includes, holds_chapters=True))
    latex = [entry for entry in by_id.values() if extension(entry.id) == "tex"]
    by_id |= {entry.id: entry for entry in _latex_chapters(latex, is_excluded)}
    material.entries = [by_id[id] for id in sorted(by_id)]
    material.contents += [Contents(main, (main, *ids), posixpath.basename(main)) for main, ids in books.items()]


def _markup(entry: Entry) -> ModuleType:
    return import_module(f"..readers.{_MARKUPS[extension(entry.id)]}", __package__)


def _including(entries: list[Entry], text_of: Callable[[str], str]) -> list[Entry]:
    """Those that may include another file. This reads every file in a markup that can, so it must be quick."""
    signs: dict[str, re.Pattern[str]] = {}

    def may_include(entry: Entry) -> bool:
        if (kind := extension(entry.id)) not in signs:
            signs[kind] = re.compile(_markup(entry).SIGNS)
        return bool(signs[kind].search(text_of(entry.path)))

    entries = [entry for entry in entries if extension(entry.id) in _MARKUPS]
    if not entries or not isinstance(entries[0].store, RemoteStore):
        return list(filter(may_include, entries))
    with ThreadPoolExecutor(REQUESTS) as pool:
        return [entry for entry, found in zip(entries, pool.map(may_include, entries), strict=True) if found]


def _bytes(entry: Entry) -> bytes:
    """Enough like ASCII to be searched. A fault is left for the reader to report."""
    try:
        data = entry.resource().data
        return decode(data, entry.id).encode(errors="replace") if data[:1] >= b"\xef" else data
    except InputError:
        return b""


def _trees(entries: list[Entry], exclusions: _Exclusions) -> dict[str, list[Inclusion]]:
    """What each file includes, at any depth, that is not itself included. Of a circle, the first file is kept."""
    trees: dict[str, list[Inclusion]] = {}
    included: set[str] = set()
    for entry in sorted(entries, key=lambda entry: (entry.id.count("/"), len(entry.id))):  # main files tend to be first
        if entry.id not in included:
            with suppress(InputError):
                resource = replace(entry.resource(), includes=IncludeRules(excluded=exclusions))
                trees[entry.id] = _markup(entry).inclusions(resource)
                included.update(each.path for each in trees[entry.id] if each.used == each.size)
    return {id: tree for id, tree in trees.items() if id not in included and tree}


def _absorbed(trees: dict[str, list[Inclusion]]) -> set[str]:
    """A page that lends a passage to another is a page still."""
    used: Counter[tuple[str, int]] = Counter()
    for path, size, part in {(each.path, each.size, each.used) for tree in trees.values() for each in tree}:
        used[path, size] += part
    return {path for (path, size), total in used.items() if total >= MOSTLY * size}


def _chapters(tree: list[Inclusion]) -> dict[str, int]:
    """In order and with their sizes, the files that have headings or lead to one that has. None unless it is a book."""
    whole = {each.path: each for each in tree if each.used == each.size}
    whole = {path: each for path, each in whole.items() if not is_about_project(posixpath.basename(path))}
    headed = [each for each in whole.values() if each.headings and extension(each.path) in _MARKUPS]
    if len(headed) < FEWEST_CHAPTERS or sum(each.size for each in headed) < SHORTEST_CHAPTER * len(headed):
        return {}
    chapters: set[str] = set()
    for path in (each.path for each in headed):
        while path in whole and path not in chapters:
            chapters.add(path)
            path = whole[path].parent
    return {path: each.size for path, each in whole.items() if path in chapters and extension(path) in _MARKUPS}


def _latex_chapters(entries: list[Entry], is_excluded: Callable[[str], bool]) -> Iterator[Entry]:
    """A file with no preamble takes that of the nearest main file, and is cut if it holds several chapters."""

    by_folder = defaultdict(set)
    for entry in entries:
        by_folder[posixpath.dirname(entry.id)].add(entry.id)

    @cache
    def is_main(path: str) -> bool:
        return bool(_LATEX_MAIN.search(_bytes(replace(entries[0], id=path, path=path, size=0))))

    @cache
    def main_file(folder: str) -> str:
        names = by_folder[folder]
        with suppress(OSError):  # The main file need not be among those that were asked for.
            names.update(posixpath.join(folder, item.name) for item in entries[0].store.items(folder))
        for path in sorted((name for name in names if extension(name) == "tex"), key=lambda name: (len(name), name)):
            if not is_excluded(path) and is_main(path):
                return path
        return main_file(posixpath.dirname(folder)) if folder else ""

    for entry in entries:
        if not is_main(entry.id):
            data, main = _bytes(entry), entry.includes.main
            main = main if main and is_main(main) else main_file(posixpath.dirname(entry.id)) or main
            split = 1 if entry.split is None and len(_LATEX_CHAPTER.findall(data)) > 1 else entry.split
            yield replace(entry, includes=replace(entry.includes, main=main), split=split)
