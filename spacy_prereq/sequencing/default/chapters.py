"""The chapters of a declared order, as its pages' numbers, file names and folders show them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from ...course import file_of
from ...features.outline import file_name, words_of
from ...lang import get_language
from ...schema import Chain, Document

FEWEST_PAGES, MOST_PAGES = 2, 40  # A longer run is a part or a whole site, which content divides better.
LEAST_COVER = 0.5  # of an order's pages, that must be in chapters for the numbering to be about chapters
_TITLE_NUMBER = re.compile(r"(?:[^\W\d]+ )?(\d+)((?:\.\d+)*)[.:]?\s+(?=\S)")  # "4.2 Slices", "Chapter 4. Ownership"
_FILE_NUMBER = re.compile(r"(\D*\d+)[-._](\d+)")  # ch04-02-slices


class Chapter(NamedTuple):
    ids: tuple[str, ...]
    title: str  # empty where the authors give it none


def declared_chapters(chains: Sequence[Chain], pages: Mapping[str, Document]) -> Iterator[Chapter]:
    """For each order, by the kind of sign that puts most of its pages in chapters."""
    for chain in chains:
        members = [pages[id] for id in chain.ids]
        signs = (_by_title, _by_file_name, partial(_by_folder, sizes=Counter(map(posixpath.dirname, chain.ids))))
        best = max((_chapters(members, sign) for sign in signs), key=_size)
        if _size(best) >= LEAST_COVER * len(members):
            yield from best


def unnumbered(title: str) -> str:
    match = _TITLE_NUMBER.match(title)
    return title[match.end() :] if match and (title[0].isdigit() or match[0].rstrip()[-1] in ".:") else title


def _size(chapters: list[Chapter]) -> int:
    return sum(len(chapter.ids) for chapter in chapters)


# A sign gives the key of a page's chapter, or none; and the title that the chapter has if this page opens it.
Sign = Callable[[Document], tuple[str, str]]


def _chapters(pages: list[Document], sign: Sign) -> list[Chapter]:
    runs = [list(run) for key, run in groupby(pages, key=lambda page: sign(page)[0]) if key]
    return [
        Chapter(tuple(page.id for page in run), title if is_telling(title := sign(run[0])[1]) else "")
        for run in runs
        if FEWEST_PAGES <= len(run) <= MOST_PAGES and len(run) < len(pages)
    ]


def _by_title(page: Document) -> tuple[str, str]:
    match = _TITLE_NUMBER.match(page.title)
    return (match[1], "" if match[2].strip(".0") else unnumbered(page.title)) if match else ("", "")


def _by_file_name(page: Document) -> tuple[str, str]:
    if file_of(page.id) != page.id:
        return file_of(page.id), unnumbered(page.title)
    match = _FILE_NUMBER.match(posixpath.basename(page.id))
    return (match[1], "" if int(match[2]) else unnumbered(page.title)) if match else ("", "")


def _by_folder(page: Document, sizes: Counter[str]) -> tuple[str, str]:
    """`basics.md` and `basics/index.md` both open the folder `basics`."""
    if (stem := posixpath.splitext(page.id)[0]) in sizes:
        return stem, unnumbered(page.title)
    folder = posixpath.dirname(page.id)
    is_index = file_name(page.id) == posixpath.basename(folder)
    if is_index and sizes[folder] == 1:  # Each page has a folder to itself.
        folder, is_index = posixpath.dirname(folder), False
    words = words_of(posixpath.basename(folder))
    named = " ".join(words).capitalize() if all(map(get_language().is_word, words)) else ""
    return folder, unnumbered(page.title) if is_index and is_telling(page.title) else named


def is_telling(title: str) -> bool:
    """Whether it says more than "Introduction" or "Unit 3" does."""
    language = get_language()
    empty = {*language.course_parts, *language.function_words, *language.container_names}
    return any(len(word) > 1 and {word, language.lemma(word)}.isdisjoint(empty) for word in words_of(title))
