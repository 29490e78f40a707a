"""The labelled courses: runs of pages, with what a reader would say of each. See assets/labels/README.md."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from spacy.language import Language

from ...components import conversion
from ...material import find, read_entry
from ...readers.builder import NoText
from ...schema import InputError, PageKind, Source
from ...text.tokens import Tokens
from ..assets import read_listing
from ..books import read_book

OPENING_WORDS = 4  # of a defining sentence, whose checksum stands for it
_WORD = re.compile(r"[^\W_]+")


class PageLabels(msgspec.Struct, omit_defaults=True):
    file: str
    kind: PageKind
    teaches: list[list[str]] = []  # each term as its wordings, the best first
    explains: list[str] = []
    needs: list[list[str]] = []
    uses: list[str] = []
    read_first: list[str] = []
    defined: dict[str, int] = {}  # by term, the first of `checksums` for the sentence that defines it
    builds_on: dict[str, list[str]] = {}
    same_as: list[tuple[str, str]] = []  # a course and a file


class Lesson(NamedTuple):
    source: Source
    tokens: Tokens
    labels: PageLabels


class LabelledCourse(NamedTuple):
    name: str
    family: str  # related courses, which cross-validation keeps together
    pile: str  # courses on one subject, whose pages were compared for `same_as`
    lessons: list[Lesson]  # in their authors' order


def checksums(text: str) -> list[int]:
    """Of each run of OPENING_WORDS words. The labels hold no page text, so they point at a sentence by these."""
    words = _WORD.findall(text.casefold())
    starts = range(max(len(words) - OPENING_WORDS, 0) + 1)
    return [crc32(" ".join(words[start : start + OPENING_WORDS]).encode()) for start in starts]


def read_courses(assets: Path, nlp: Language) -> Iterator[LabelledCourse]:
    """The pages are read from assets/tutorials and assets/books, where `fetch` puts them."""
    for course in read_listing(assets / "labels" / "courses.tsv"):
        lines = (assets / "labels" / f"{course['name']}.jsonl").read_bytes()
        labels = msgspec.json.Decoder(PageLabels).decode_lines(lines)
        sources = dict(read_sources(assets / course["source"], {page.file for page in labels}))
        if missing := [page.file for page in labels if page.file not in sources]:
            raise InputError(f"{assets / course['source']}: the labelled page {missing[0]} was not read")
        lessons = [Lesson(sources[page.file], tokens_of(nlp, sources[page.file]), page) for page in labels]
        yield LabelledCourse(course["name"], course["family"], course["pile"], lessons)


def read_sources(folder: Path, files: set[str]) -> Iterator[tuple[str, Source]]:
    if (folder / "collections").is_dir():
        yield from ((unit.source.id, unit.source) for unit in read_book(folder))
        return
    for entry in find(folder, include=sorted(files), split=0, unpublished=True).entries:
        if entry.id in files:
            with suppress(NoText):
                yield from ((entry.id, source) for source in read_entry(entry))


def tokens_of(nlp: Language, source: Source) -> Tokens:
    return conversion.read_tokens(nlp.get_pipe("prereq_formatting")(conversion.to_doc(nlp, source)), "lemma")
