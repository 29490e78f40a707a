"""How many planted faults does the audit catch, and how quiet is it otherwise?

usage: python benchmarks/audit.py ASSETS TEACHING [--edits N]

The arguments are as for fit_audit.py, which gives the figures for moved pages. The labels choose each edit:
  planted  a later page's paragraph, with two or more terms that only later pages teach, is added to an early lesson
  deleted  the section that defines a term is cut out; no other page explains the term, and a later one needs it
  harmless a sentence is added to a page, and its last block is cut
A fault is caught by a new finding about one of its terms. For a harmless edit, the figures are new findings an edit.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean

from labelled import HeldOut, held_out

from spacy_prereq import audit
from spacy_prereq.course.audit.baseline import unaccepted
from spacy_prereq.course.names import key
from spacy_prereq.schema import Block, Source
from spacy_prereq.training.teaching.labels import PageLabels, checksums

Edit = tuple[Source, set[int]]  # the page as edited, and the keys of the terms at fault
FEWEST_TERMS, LONGEST_PARAGRAPH = 2, 800
HARMLESS = "If you get stuck, take a break and then read this page once more."


def _wordings(terms: Iterable[list[str]]) -> set[str]:
    return {wording for term in terms for wording in term}


def _explained(pages: Iterable[PageLabels]) -> set[int]:
    return {key(wording) for page in pages for wording in (*_wordings(page.teaches), *page.explains)}


def _with_paragraph(source: Source, text: str, runs: Iterable = ()) -> Source:
    start = len(source.text) + 2
    return replace(
        source,
        text=f"{source.text}\n\n{text}",
        blocks=[*source.blocks, Block(start, start + len(text))],
        runs=[*source.runs, *(run._replace(start=run.start + start, end=run.end + start) for run in runs)],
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
        if options:
            source, start, end, found = generator.choice(options)
            inside = (run for run in source.runs if start <= run.start < end)
            runs = [run._replace(start=run.start - start, end=run.end - start) for run in inside]
            yield _with_paragraph(each.sources[place], source.text[start:end], runs), found


def deleted(each: HeldOut, generator: random.Random) -> Iterator[Edit]:
    for place in generator.sample(range(len(each.labels)), len(each.labels)):
        page, source = each.labels[place], each.sources[place]
        needed = {key(wording) for later in each.labels[place + 1 :] for wording in _wordings(later.needs)}
        needed -= _explained(other for other in each.labels if other is not page)
        if not (names := [name for name in page.defined if key(name) in needed]):
            continue
        name = generator.choice(names)
        prose = (block for block in source.blocks if block.kind != "heading")
        block = next((b for b in prose if page.defined[name] in checksums(source.text[b.start : b.end])), None)
        if block and block.start:
            headings = [other.start for other in source.blocks[1:] if other.kind == "heading"]
            low = max((at for at in headings if at < block.start), default=source.blocks[1].start)
            high = min((at for at in headings if at > block.start), default=len(source.text))
            wordings = next((term for term in page.teaches if name in term), [name])
            yield _without(source, low, high), set(map(key, wordings))


def harmless(each: HeldOut, generator: random.Random) -> Iterator[Edit]:
    for source in generator.sample(each.sources, len(each.sources)):
        if source.blocks[2:]:
            yield _with_paragraph(_without(source, source.blocks[-2].end, len(source.text)), HARMLESS), set()


def measure(courses: Iterable[HeldOut], edits: int) -> None:
    results: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for each in courses:
        before = each.course()
        accepted = [entry for finding in audit(before) for entry in finding.entries]
        for make in (planted, deleted, harmless):
            for source, terms in islice(make(each, random.Random(0)), edits):
                after = each.edited(source).course()
                both = audit(after, since=before), unaccepted(audit(after), accepted)
                caught = (any(key(name) in terms for one in found for name in one.concepts) for found in both)
                results[make.__name__].append(tuple(caught if terms else map(len, both)))
                if not terms:
                    results["  on other pages"].append(tuple(sum(f.page != source.id for f in found) for found in both))
    print(f"{'edit':18}{'cases':>6}{'--since':>9}{'baseline':>10}")
    for name, rows in results.items():
        print(f"{name:18}{len(rows):6}{fmean(row[0] for row in rows):9.2f}{fmean(row[1] for row in rows):10.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path)
    parser.add_argument("teaching", type=Path)
    parser.add_argument("--edits", type=int, default=2, help="of each kind, in each course")
    arguments = parser.parse_args()
    measure(held_out(arguments.assets, arguments.teaching), arguments.edits)


if __name__ == "__main__":
    main()
