"""OpenStax books as labelled pages: their glossaries, bold terms, order and cross-references are free labels."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from ..concepts.matcher import TermMatcher
from ..material.splitting import split
from ..readers import cnxml
from ..readers.resource import Resource
from ..readers.xml import Element, local_name, parse_xml
from ..schema import Block, Labels, Source, Style, Term
from ..sequencing.links import linked_id
from ..text.folding import key_of

# What repeats the labels, or is not the lesson. Every section with a class is end matter, such as exercises.
_LEFT_OUT = {"glossary", "abstract", "footnote"}
_LEFT_OUT_NOTES = ("reference", "delete-me", "os-teacher", "objectives", "try", "be-prepared", "interactive", "media")
SHORTEST_PAGE = 200
_SENTENCE_END = re.compile(r"[.?!] (?=[A-Z])")


class Unit(NamedTuple):
    """A page and its labels."""

    source: Source
    labels: Labels


def _is_left_out(element: Element) -> bool:
    name, classes = local_name(element), element.get("class", "")
    if name == "note":
        return any(word in classes for word in _LEFT_OUT_NOTES)
    if name == "section":
        return bool(classes) or any("key-terms" in child.get("class", "") for child in element.iterfind("{*}table"))
    return name in _LEFT_OUT


def _modules(collection: Path) -> Iterator[tuple[str, str]]:
    """Each module of a chapter, and that chapter's title. The preface and the appendices are in none."""
    for module in parse_xml(collection.read_bytes(), collection.name).iter("{*}module"):
        for chapter in module.iterancestors("{*}subcollection"):
            yield module.get("document"), chapter.findtext("{*}title")
            break


def marked_terms(source: Source) -> list[tuple[int, int]]:
    """The offsets of each term that the author marks outside a heading."""
    spans: list[tuple[int, int]] = []
    for start, end, style, _ in source.runs:
        if style & Style.TERM.value and not style & Style.HEADING.value:
            joined = spans and source.text[spans[-1][1] : start] in ("", " ", "-")
            spans.append((spans.pop()[0] if joined else start, end))
    return spans


def with_terms(source: Source, labels: Labels, glossary: tuple[str, ...] = ()) -> Unit:
    """The outcomes are the glossary's terms, and any other that the text marks as one."""
    spans = marked_terms(source)
    known = set(TermMatcher(map(Term, glossary)).concept_of)
    marked = {key_of(name): name for start, end in spans if (name := source.text[start:end].strip(" .,:;"))}
    names = (*glossary, *(name for key, name in marked.items() if key not in known))
    outcomes = tuple(name for name in names if sum(map(str.isalpha, name)) > 1)
    return Unit(source, labels._replace(outcomes=outcomes, defining=tuple(spans)))


def with_references(units: list[Unit]) -> list[Unit]:
    """Each page requires the earlier ones that it links to."""
    position = {source.id: labels.position for source, labels in units}
    linked = []
    for source, labels in units:
        targets = {linked_id(source.id, link.target, position) for link in source.links}
        earlier = sorted(id for id in targets if id and position[id] < labels.position)
        linked.append(Unit(source, labels._replace(requires=tuple(earlier))))
    return linked


def read_book(folder: Path, family: str = "") -> list[Unit]:
    """One unit for each section of the book that is unpacked in `folder`, in its authors' order."""
    units: list[Unit] = []
    for module, chapter in _modules(min(folder.glob("collections/*.collection.xml"))):
        id = f"modules/{module}/index.cnxml"
        data = (folder / id).read_bytes()
        source = cnxml.read(Resource(id, data), skip=_is_left_out)
        entries = parse_xml(data, id).iterfind(".//{*}definition/{*}term")
        glossary = tuple(" ".join("".join(entry.itertext()).split()) for entry in entries)
        if len(source.text) >= SHORTEST_PAGE:
            units.append(with_terms(source, Labels(folder.name, len(units), family=family, topic=chapter), glossary))
    return with_references(units)


def _recut(labels: Labels, into: str, position: int) -> Labels:
    """A copy is a book of its own, in the same family."""
    return Labels(f"{labels.book}@{into}", position, family=labels.family, cut_from=labels.book, cut_into=into)


def by_subsection(units: list[Unit]) -> list[Unit]:
    """The same book as short pages."""
    parts = [(part, labels) for source, labels in units for part in split(source, 2)]
    return [
        with_terms(part, _recut(labels, "subsections", position)._replace(topic=labels.topic))
        for position, (part, labels) in enumerate(parts)
    ]


def by_passage(units: list[Unit]) -> list[Unit]:
    """A sample of the book's paragraphs, and of sentences of them, each as a page with no title."""
    random = Random(0)
    passages: list[Unit] = []
    for source, labels in units:
        paragraphs = [block for block in source.blocks if block.kind == "paragraph" and block.end - block.start > 60]
        terms = marked_terms(source)
        defining = [block for block in paragraphs if any(block.start <= start < block.end for start, _ in terms)]
        # What people try by itself is more often a definition than a paragraph picked at random is.
        for start, end, _, _ in sorted({random.choice(pool) for pool in (paragraphs, defining, defining) if pool}):
            if random.random() < 0.6:
                stops = [start, *(stop.end() for stop in _SENTENCE_END.finditer(source.text, start, end)), end]
                middle = random.choice([offset for offset, _ in terms if start <= offset < end] or stops[:-1])
                start, end = stops[bisect_right(stops, middle) - 1 :][:2]
            passages.append(with_terms(passage_of(source, start, end), _recut(labels, "passages", len(passages))))
    return passages


def passage_of(source: Source, start: int, end: int) -> Source:
    """A stretch of one paragraph, as a page with no title."""
    inside = (run for run in source.runs if start <= run.start and run.end <= end)
    runs = [run._replace(start=run.start - start, end=run.end - start) for run in inside]
    return Source(f"{source.id}#{start}", "", source.text[start:end], [Block(0, end - start)], runs)


def by_chapter(units: list[Unit]) -> list[Unit]:
    """The same book as long pages."""
    chapters = []
    for position, (title, members) in enumerate(groupby(units, key=lambda unit: unit.labels.topic)):
        sources, labels = zip(*members, strict=True)
        source = _joined(f"chapter-{position}", title, sources)
        outcomes = tuple(dict.fromkeys(name for each in labels for name in each.outcomes))
        book = _recut(labels[0], "chapters", position)._replace(outcomes=outcomes, defining=tuple(marked_terms(source)))
        chapters.append(Unit(source, book))
    return chapters


def _joined(id: str, title: str, sources: tuple[Source, ...]) -> Source:
    whole = Source(id, title, title, [Block(0, len(title), "heading", 1)])
    for source in sources:
        shift = len(whole.text) + 2
        whole.text += "\n\n" + source.text
        whole.blocks += [each._replace(start=each.start + shift, end=each.end + shift) for each in source.blocks]
        whole.runs += [each._replace(start=each.start + shift, end=each.end + shift) for each in source.runs]
        whole.listings += [each._replace(offset=each.offset + shift) for each in source.listings]
    return whole
