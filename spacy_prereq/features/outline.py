"""How a page is laid out: its title, its sections, and what each section is for."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..lang import LanguageData
from ..schema import Block, Source
from ..text.tokens import Tokens

SECTIONS = ("objectives", "summary", "prerequisites", "exercises", "onward")  # bit n of a block's `purpose`
LED_INTO = 0b111  # the purposes that a line ending in a colon can give to the list after it
LEAD_IN_CHARACTERS, LABEL_CHARACTERS = 80, 25
LOWEST_LEVEL = 6
_LETTERS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_FOLDER_PAGE = re.compile(r"/(?:_?index|readme)$", re.IGNORECASE)


class Outline(NamedTuple):
    """Unless it says otherwise, an array has shape (n_blocks,). A page with no blocks is one paragraph."""

    block: np.ndarray  # (n_rows,): the block of each token
    level: np.ndarray  # of a heading, and 0 for any other block
    section: np.ndarray  # a number, which each heading and each page raises
    purpose: np.ndarray  # flags for SECTIONS
    headings: np.ndarray  # (n_pages,): how many
    top_level: np.ndarray  # (n_pages,): that of the highest heading after the first block


def outline_of(sources: Sequence[Source], tokens: Tokens) -> Outline:
    """Of the pages in `tokens`."""
    by_page = [source.blocks or [Block(0, 0)] for source in sources]
    starts = [
        offset + block[0] for blocks, offset in zip(by_page, tokens.page_offsets, strict=True) for block in blocks
    ]
    level = np.array([block[3] if block[2] == "heading" else 0 for blocks in by_page for block in blocks])
    purpose = np.array([each for source in sources for each in _purposes(source, tokens.language) or [0]])
    opening = np.cumsum([0, *map(len, by_page[:-1])])
    first_rows, opens, below = tokens.start.searchsorted(starts), level > 0, np.where(level > 0, level, LOWEST_LEVEL)
    headings = np.add.reduceat(opens, opening, dtype=np.intp)
    first_rows[opening], opens[opening], below[opening] = tokens.page_starts[:-1], True, LOWEST_LEVEL
    block = np.bincount(first_rows, minlength=len(tokens))[: len(tokens)].cumsum() - 1
    return Outline(block, level, opens.cumsum(), purpose, headings, np.minimum.reduceat(below, opening))


def _purposes(source: Source, language: LanguageData) -> list[int]:
    text, purposes, headed, led = source.text, [], 0, 0
    for number, (start, end, kind, _) in enumerate(source.blocks):
        if kind == "heading":
            headed, led = _purpose(text[start:end], language) if number else 0, 0
        elif kind == "paragraph":
            leads = text[end - 1 : end] == ":" or end - start < LABEL_CHARACTERS
            led = _purpose(text[max(start, end - LEAD_IN_CHARACTERS) : end], language) & LED_INTO if leads else 0
        purposes.append(headed | led)
    return purposes


@lru_cache(maxsize=2**12)
def _purpose(heading: str, language: LanguageData) -> int:
    patterns, heading = _section_patterns(language), heading[: 2 * LEAD_IN_CHARACTERS].lower()
    return sum([1 << bit for bit, pattern in enumerate(patterns) if pattern.search(heading)])


@cache
def _section_patterns(language: LanguageData) -> list[re.Pattern[str]]:
    return [re.compile(language.sections[name]) for name in SECTIONS]


def words_of(name: str) -> list[str]:
    """Of a title or a path, in lower case. `ch04-borrowChecker` has three."""
    return [word.lower() for word in _LETTERS.findall(name)]


def file_name(id: str) -> str:
    """Without its folders and extension. An index page is named by its folder."""
    return _FOLDER_PAGE.sub("", posixpath.splitext(id)[0]).rpartition("/")[2]
