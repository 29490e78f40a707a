"""Edits to the model-labelled courses, by which the audit is fitted and measured. The labels choose each.

planted   a later page's paragraph, with two or more terms that only later pages teach, is added to an early lesson
deleted   the section that defines a term is cut out; no other page explains the term, and a later one needs it
trimmed   a section is cut out that explains nothing that a later page uses
harmless  a page's last block is replaced by a sentence that has no terms
"""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from labelled import HeldOut

from spacy_prereq.course.names import key
from spacy_prereq.schema import Block, Source
from spacy_prereq.training.teaching.labels import PageLabels, checksums

Edit = tuple[Source, set[int]]  # the page as edited, and the keys of the terms at fault
FEWEST_TERMS, LONGEST_PARAGRAPH = 2, 800
HARMLESS = Source("", "", "If you get stuck, take a break and then read this page once more.")


def _wordings(terms: Iterable[list[str]]) -> set[str]:
    return {wording for term in terms for wording in term}


def _explained(pages: Iterable[PageLabels]) -> set[int]:
    return {key(wording) for page in pages for wording in (*_wordings(page.teaches), *page.explains)}


def _with_paragraph(source: Source, at: int, lender: Source, start: int, end: int) -> Source:
    """After the block that ends `at`, this stretch of the lender, with its emphasis and line breaks but no links."""

    def line_at(page: Source, offset: int) -> int:
        return max((line for place, line in page.lines if place <= offset), default=1)

    def joined(own: list, lent: Iterable = ()) -> list:
        def shifted(spans: Iterable, by: int) -> Iterator:
            return (each._replace(start=each.start + by, end=each.end + by) for each in spans)

        before, after = (each for each in own if each.start < at), (each for each in own if each.start >= at)
        return [*before, *shifted(lent, at + 2 - start), *shifted(after, length)]

    length, top = end - start + 2, line_at(source, at) + 2
    breaks = [start, *(place for place, _ in lender.lines if start < place < end)]
    return replace(
        source,
        text=f"{source.text[:at]}\n\n{lender.text[start:end]}{source.text[at:]}",
        blocks=joined(source.blocks, [Block(start, end)]),
        runs=joined(source.runs, (run for run in lender.runs if start <= run.start < end)),
        links=joined(source.links),
        listings=[each._replace(offset=each.offset + length * (each.offset > at)) for each in source.listings],
        lines=[
            *(each for each in source.lines if each[0] <= at),
            *((at + 2 + place - start, top + number) for number, place in enumerate(breaks)),
            *((place + length, line + len(breaks) + 1) for place, line in source.lines if place > at),
        ],
    )


def _without(source: Source, low: int, high: int) -> Source:
    def kept(spans: list) -> list:
        later = (each._replace(start=each.start - high + low, end=each.end - high + low) for each in spans)
        return [*(each for each in spans if each.end <= low), *(each for each in later if each.start >= low)]

    def offset(at: int) -> int:
        return at if at < low else max(at - high + low, low)

    return replace(
        source,
        text=source.text[:low] + source.text[high:],
        **{name: kept(getattr(source, name)) for name in ("blocks", "runs", "links")},
        listings=[each._replace(offset=offset(each.offset)) for each in source.listings if not low <= each[0] < high],
        lines=[(offset(at), line) for at, line in source.lines if not low <= at < high],
    )


def planted(each: HeldOut, generator: random.Random) -> Iterator[Edit]:
    early = [place for place, page in enumerate(each.labels[: len(each.labels) // 3]) if page.kind == "lesson"]
    for place in generator.sample(early, len(early)):
        met, options = _explained(each.labels[: place + 1]), []
        taught = {key(wording) for page in each.labels[place + 1 :] for wording in _wordings(page.teaches)} - met
        for page, source in zip(each.labels[place + 1 :], each.sources[place + 1 :], strict=True):
            terms = [name for name in (*_wordings(page.needs), *page.uses) if key(name) in taught]
            for start, end, kind, _ in source.blocks if len(terms) >= FEWEST_TERMS else ():
                if kind == "paragraph" and end - start <= LONGEST_PARAGRAPH:
                    text = source.text[start:end]
                    found = {key(name) for name in terms if re.search(rf"(?i)\b{re.escape(name)}s?\b", text)}
                    options += [(source, start, end, found)] * (len(found) >= FEWEST_TERMS)
        if options and (ends := [block.end for block in each.sources[place].blocks if block.kind == "paragraph"]):
            *paragraph, found = generator.choice(options)
            yield _with_paragraph(each.sources[place], generator.choice(ends), *paragraph), found


def _sections(source: Source) -> list[tuple[int, int]]:
    """The offsets of each, below the title."""
    starts = [block.start for number, block in enumerate(source.blocks[1:]) if block.kind == "heading" or not number]
    return list(pairwise([*starts, len(source.text)]))


def _defining_section(page: PageLabels, source: Source, name: str) -> tuple[int, int] | None:
    prose = (block for block in source.blocks if block.kind != "heading")
    at = next((b.start for b in prose if page.defined[name] in checksums(source.text[b.start : b.end])), 0)
    return next(((low, high) for low, high in _sections(source) if low <= at < high), None)


def deleted(each: HeldOut, generator: random.Random) -> Iterator[Edit]:
    for place in generator.sample(range(len(each.labels)), len(each.labels)):
        page, source = each.labels[place], each.sources[place]
        needed = {key(wording) for later in each.labels[place + 1 :] for wording in _wordings(later.needs)}
        needed -= _explained(other for other in each.labels if other is not page)
        names = [name for name in page.defined if key(name) in needed]
        if names and (section := _defining_section(page, source, name := generator.choice(names))):
            wordings = next((term for term in page.teaches if name in term), [name])
            yield _without(source, *section), set(map(key, wordings))


def trimmed(each: HeldOut, generator: random.Random) -> Iterator[Edit]:
    for place in generator.sample(range(len(each.labels)), len(each.labels)):
        page, source = each.labels[place], each.sources[place]
        used = {key(name) for later in each.labels[place + 1 :] for name in (*_wordings(later.needs), *later.uses)}
        relied_on = [term for term in (*page.teaches, *([name] for name in page.explains)) if used & {*map(key, term)}]
        kept = {_defining_section(page, source, name) for name in _wordings(relied_on) & page.defined.keys()}
        # No label says where a term is taught by example, so any section that names it may be the one.
        shown = [name.lower() for term in relied_on if page.defined.keys().isdisjoint(term) for name in term]
        spare = [
            section
            for section in _sections(source)
            if section not in kept and not any(name in source.text[slice(*section)].lower() for name in shown)
        ]
        if spare and _sections(source)[1:]:
            yield _without(source, *generator.choice(spare)), set()


def harmless(each: HeldOut, generator: random.Random) -> Iterator[Edit]:
    for source in generator.sample(each.sources, len(each.sources)):
        if source.blocks[2:]:
            at = source.blocks[-2].end
            yield _with_paragraph(_without(source, at, len(source.text)), at, HARMLESS, 0, len(HARMLESS.text)), set()
