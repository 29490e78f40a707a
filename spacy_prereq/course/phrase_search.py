"""Finds a phrase on a course's pages: in their files, or else in what the course quotes of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from textwrap import shorten
from typing import TYPE_CHECKING

from ..addresses import parse_address
from ..schema import Document, InputError, Source
from ..text.folding import fold, pieces
from . import Course, file_of
from .places import Place

if TYPE_CHECKING:
    from ..material import Entry

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?= [A-Z])|$)", re.MULTILINE)
LONGEST_QUOTE = 320  # characters


class PhraseSearch:
    """A file is read when one of its pages is first asked about. Remote ones are not read."""

    def __init__(self, course: Course) -> None:
        self._course, self._fold = course, cache(fold)
        self._pages = {page.id: page for page in course.documents}
        self._sources, self._sentences = cache(self._read), cache(self._folded_sentences)

    def has_text(self, page: Document) -> bool:
        """Whether all of the page is searched."""
        return page.id in self._sources(file_of(page.id))

    def find(self, page: Document, phrase: str) -> Place | None:
        """The first sentence that has the phrase, in any spelling."""
        wanted = self._folded(phrase)
        return next((place for folded, place in self._sentences(page.id) if wanted in folded), None)

    def _folded(self, text: str) -> str:
        return f" {' '.join(map(self._fold, pieces(text)))} "

    def _folded_sentences(self, id: str) -> list[tuple[str, Place]]:
        page, source = self._pages[id], self._sources(file_of(id)).get(id)
        texts = _sentences_of(source) if source else [*page.headings, *(each.evidence for each in page.concepts)]
        return [
            (self._folded(text), Place(id, line, shorten(text, LONGEST_QUOTE) if text[LONGEST_QUOTE:] else text))
            for text, line in (*texts, (page.title, 1))
        ]

    @cached_property
    def _files(self) -> dict[str, tuple["Entry", list[Document]]]:
        from .sources import find_sources

        with suppress(InputError, OSError):
            if not parse_address(self._course.root or ""):
                entries, pages = find_sources(self._course), defaultdict(list)
                for page in self._course.documents:
                    pages[file_of(page.id)].append(page)
                return {file: (entries[own[0].id], own) for file, own in pages.items()}
        return {}

    def _read(self, file: str) -> dict[str, Source]:
        from .sources import read_parts

        with suppress(InputError):
            if file in self._files:
                entry, pages = self._files[file]
                return {source.id: source for source in read_parts(entry, pages, entry.resource())}
        return {}


def _sentences_of(source: Source) -> Iterator[tuple[str, int]]:
    """Each with its line. The lines of code come last."""
    yield from ((found[0], source.line_at(found.start())) for found in _SENTENCE.finditer(source.text))
    for listing in source.listings:
        yield from ((line.strip(), source.line_at(listing.offset)) for line in listing.text.splitlines())
