"""A corpus of any size, grown from real books, whose vocabulary follows Heaps' law.

usage: python benchmarks/timing/corpus.py FOLDER PAGES BOOK...

The books are cut into short pages and written again and again as HTML. In each edition, every rare word is replaced
by one of its variants, drawn from a Zipf distribution with exponent 1.6. So editions share some terms and coin
others, and n editions hold about n ** (1 / 1.6) variants of a word. Common words and sentence shapes do repeat.
"""

import html
import re
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import numpy as np

from spacy_prereq.lang.en import lexicon, morphology
from spacy_prereq.material import find, read_entry
from spacy_prereq.schema import InputError, Source, Style

PAGE_WORDS = 400
ZIPF_EXPONENT = 1.6
LEAST_RARITY = 11.5  # minus the log of a word's probability in general English
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
TAGS = {Style.TERM: "dfn", Style.CODE: "code", Style.BOLD: "b", Style.ITALIC: "em"}
STYLESHEET = "body { font: 16px serif } h1, h2 { color: #246 } dfn { font-weight: bold } nav a { color: gray }"
PAGE = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><link rel="stylesheet" href="../site.css"></head>\n'
    '<body><nav><a href="/">Home</a></nav><main>\n{}\n</main></body></html>\n'
)
_WORD = re.compile(r"((?<![&\w<])(?<!</)[A-Za-z]{5,}\b)")


def grow(books: Sequence[Path], pages: int, folder: Path) -> Path:
    """A smaller corpus is the start of a larger one."""
    folder.mkdir(parents=True)
    (folder / "site.css").write_text(STYLESHEET)
    for name, body in islice(_editions([_short_pages(book) for book in books]), pages):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(PAGE.format(body), encoding="utf-8")
    return folder


def _editions(books: list[list[str]]) -> Iterator[tuple[str, str]]:
    random = np.random.default_rng(0)
    parted = [[_WORD.split(page) for page in book] for book in books]
    spellings = [{word for page in book for word in page[1::2] if _is_rare(word)} for book in parted]
    for edition in count():
        for number, (book, words) in enumerate(zip(parted, spellings, strict=True)):
            lemmas = {word: morphology.singular(word.lower()) for word in words}
            distinct = sorted(set(lemmas.values()))
            variants = dict(zip(distinct, random.zipf(ZIPF_EXPONENT, len(distinct)).tolist(), strict=True))
            respelt = {word: _variant(word, variants[lemma]) for word, lemma in lemmas.items()}
            for page in book:
                # A name that says nothing of the order, and a line by which no page is a copy of another.
                name = "".join(random.choice(SYLLABLES, 6))
                body = "".join(map(respelt.get, page, page)) + f"\n<p>Edition {edition}.</p>"
                yield f"{_variant('book', 2 + edition * len(books) + number)}/{name}.html", body


def _is_rare(word: str) -> bool:
    return lexicon.usage(morphology.singular(word.lower())).rarity >= LEAST_RARITY


def _variant(word: str, number: int) -> str:
    """The first is the word itself. The others gain a prefix, so plurals and endings stay."""
    prefix, number = "", number - 1
    while number:
        number, syllable = divmod(number, len(SYLLABLES))
        prefix += SYLLABLES[syllable]
    if not prefix:
        return word
    return (prefix + word).capitalize() if word.istitle() else prefix + word


def _short_pages(book: Path) -> list[str]:
    pages, blocks, words = [], [], 0
    for entry in find(book).entries:
        with suppress(InputError):
            for source in read_entry(entry):
                for markup in _blocks(source):
                    blocks.append(markup)
                    words += markup.count(" ") + 1
                    if words >= PAGE_WORDS:
                        pages.append("\n".join(blocks))
                        blocks, words = [], 0
    return pages or ["\n".join(blocks)]


def _blocks(source: Source) -> Iterator[str]:
    starts = [run.start for run in source.runs]
    for block in source.blocks:
        pieces, at = [], block.start
        for run in source.runs[bisect_left(starts, block.start) : bisect_left(starts, block.end)]:
            if not block.level and (tag := next((tag for style, tag in TAGS.items() if run.style & style), None)):
                before, marked = source.text[at : run.start], source.text[run.start : run.end]
                pieces.append(f"{html.escape(before)}<{tag}>{html.escape(marked)}</{tag}>")
                at = run.end
        tag = f"h{block.level}" if block.level else "p"
        yield f"<{tag}>{''.join(pieces)}{html.escape(source.text[at : block.end])}</{tag}>"


if __name__ == "__main__":
    grow([Path(book) for book in sys.argv[3:]], int(sys.argv[2]), Path(sys.argv[1]))
