"""Which pages a page's reader has met. A book is read from end to end, and a docs site is not."""

import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ...lang import get_language
from .. import file_of
from ..index import Index

FEWEST_DOCS_PARTS = 2  # names such as "guides" and "reference" in one folder, for it to be the top of a docs site
FEWEST_MANUAL_PAGES = 40
DEEPEST_TOP = 2  # folders down


class Section(NamedTuple):
    name: str  # a folder at the top of the site, or the top itself
    is_start: bool  # the getting-started pages
    is_tutorial: bool


def sections_of(ids: Iterable[str], read_as: str | None) -> dict[str, Section]:
    """By page, or nothing for a book. Only names decide, so that no edit to a page can change the answer."""
    language, paths = get_language(), {id: tuple(file_of(id).split("/")) for id in ids}
    parts: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path in paths.values():
        for depth, name in enumerate(map(_words, path[: DEEPEST_TOP + 1])):
            if re.fullmatch(language.docs_parts, name):
                parts[path[:depth]].add(name)
    # A book of one folder may have a chapter on usage and another on configuration, but it has no sections.
    nested = {path[:depth] for path in paths.values() for depth in range(len(path) - 1)}
    tops = [top for top, names in parts.items() if len(names) >= FEWEST_DOCS_PARTS and top in nested]
    folders = {path[: depth + 1] for path in paths.values() for depth in range(min(len(path) - 1, DEEPEST_TOP + 1))}
    beside = Counter(folder[:-1] for folder in folders)
    tops += [each[:-1] for each in folders if beside[each[:-1]] > 1 and re.fullmatch(language.guides, _words(each[-1]))]
    if not tops and len(paths) >= FEWEST_MANUAL_PAGES:  # A manual may be flat, but no book has release notes.
        [(top, count)] = Counter(path[:-1] for path in paths.values()).most_common(1)
        has_news = any(path[:-1] == top and is_news(path[-1]) for path in paths.values())
        tops = [top] if has_news and top in parts and 2 * count > len(paths) else []
    if read_as == "book" or not (tops or read_as == "docs"):
        return {}
    sections = {}
    for id, path in paths.items():
        depth = min((len(top) for top in tops if path[: len(top)] == top), default=0)
        is_start = bool(re.fullmatch(language.getting_started, _words(path[depth])))
        is_tutorial = is_start or bool(re.fullmatch(language.tutorial, _words(path[depth])))
        is_tutorial &= not any(re.fullmatch(language.installing, _words(name)) for name in path[depth:-1])
        holds_several = bool(re.fullmatch(language.tutorials, _words(path[depth])))
        sections[id] = Section("/".join(path[:-1][: depth + 1 + holds_several]), is_start, is_tutorial)
    return sections


@lru_cache(maxsize=2**18)
def is_news(id: str) -> bool:
    """Release notes and their like are not rewritten, and explain nothing to a learner."""
    return any(re.fullmatch(get_language().news, _words(name)) for name in file_of(id).split("/"))


def is_example(id: str) -> bool:
    """A page of a gallery shows a thing in use, and is no place to learn what it is."""
    return any(re.fullmatch(get_language().examples, _words(name)) for name in file_of(id).split("/")[:-1])


def is_for_contributors(id: str) -> bool:
    return any(re.fullmatch(get_language().contributing, _words(name)) for name in file_of(id).split("/"))


@lru_cache(maxsize=2**12)
def _words(name: str) -> str:
    """Without its number or extension."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\.[a-z]{1,8}$", "", name.lower())))


class Reach:
    """For the course's order, but for the `moved` pages. A rank such as 3.5 puts one of those between two others."""

    def __init__(self, index: Index, sections: Mapping[str, Section], moved: Mapping[str, float] | None = None) -> None:
        self._documents, self._sections, self._order = index.documents, sections, index.course.order
        self.moved = dict(moved or {})
        self.rank: Mapping[str, float] = ChainMap(self.moved, index.rank) if moved else index.rank  # type: ignore[arg-type]
        self.is_docs = bool(sections)

    def neighbours(self, page: str, count: int) -> list[str]:
        """So many pages after it, or for a negative count before it, the nearest first."""
        rank, width = self.rank[page], abs(count) + len(self.moved) + 1
        near = {*self._order[max(int(rank) - width, 0) : int(rank) + width + 1], *self.moved}
        steps = sorted(((self.rank[other] - rank) * count, other) for other in near)
        return [other for step, other in steps if step > 0][: abs(count)]

    def in_sequence(self, page: str, other: str) -> bool:
        """Whether a reader takes these two in their order."""
        if not self.is_docs:
            return True
        own, others = self._sections[page], self._sections[other]
        return own.is_start == others.is_start and (own.is_start or own.name == others.name)

    def is_course(self, page: str) -> bool:
        """Whether its reader comes from the pages before it, and not from a search or a menu."""
        return not self.is_docs or self._sections[page].is_tutorial

    def comes_before(self, other: str, page: str) -> bool:
        return self.rank[other] < self.rank[page] if self.in_sequence(page, other) else self._sections[other].is_start

    def has_met(self, page: str, other: str) -> bool:
        """A book's reader follows no link that does not stand beside the term."""
        return self.comes_before(other, page) or (self.is_docs and other in self._documents[page].links)
