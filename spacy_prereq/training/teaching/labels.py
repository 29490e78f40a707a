"""The labelled courses: runs of pages, with what a reader would say of each. See assets/labels/README.md."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random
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
from ..books import passage_of, read_book

OPENING_WORDS = 4  # of a defining sentence, whose checksum stands for it
SHORTEST_PASSAGE = 40  # characters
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
    passages: Sequence[Lesson] = ()  # paragraphs and sentences of them, which people also try by themselves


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
        yield LabelledCourse(course["name"], course["family"], course["pile"], lessons, list(passages_of(nlp, lessons)))


def passages_of(nlp: Language, lessons: Sequence[Lesson]) -> Iterator[Lesson]:
    """A passage is taken to teach the terms that it defines, and to need the others that its page teaches or needs."""
    random = Random(0)
    for source, tokens, labels in lessons:
        paragraphs = [(start, end) for start, end, kind, _ in source.blocks if kind == "paragraph"]
        starts = tokens.start[tokens.sentence_starts[:-1]].tolist()
        stretches = paragraphs if random.random() < 0.5 else list(pairwise(starts))
        stretches = [(start, end) for start, end in stretches if end - start >= SHORTEST_PASSAGE]
        held = {each: set(checksums(source.text[slice(*each)])) for each in stretches}
        defining = [each for each in stretches if not held[each].isdisjoint(labels.defined.values())]
        for stretch in sorted({random.choice(pool) for pool in (stretches, defining) if pool}):
            defined = {term: checksum for term, checksum in labels.defined.items() if checksum in held[stretch]}
            wordings = {wording: term for term in labels.teaches for wording in term}
            own = PageLabels(
                labels.file,
                "lesson",
                teaches=[wordings.get(term, [term]) for term in defined],
                needs=[*labels.needs, *labels.teaches],
                uses=[*labels.uses, *labels.explains],
                defined=defined,
            )
            passage = replace(passage_of(source, *stretch), id="")
            yield Lesson(passage, tokens_of(nlp, passage), own)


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
