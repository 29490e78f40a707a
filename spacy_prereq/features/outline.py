"""How a page is laid out: its title, its sections, and what each section is for."""

import posixpath
import re
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..lang import LanguageData
from ..schema import Source
from ..text.tokens import Tokens

SECTIONS = ("objectives", "summary", "prerequisites", "exercises", "onward")  # bit n of a block's `purpose`
LED_INTO = 0b111  # the purposes that a line ending in a colon can give to the list after it
LEAD_IN_CHARACTERS, LABEL_CHARACTERS = 80, 25
_LETTERS = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_FOLDER_PAGE = re.compile(r"/(?:_?index|readme)$", re.IGNORECASE)


class Outline(NamedTuple):
    """All but `block` have shape (n_blocks,). A page with no blocks is one paragraph."""

    block: np.ndarray  # (n_rows,): the block of each token
    level: np.ndarray  # of a heading, and 0 for any other block
    section: np.ndarray  # numbered by the headings before it
    purpose: np.ndarray  # flags for SECTIONS


def outline_of(source: Source, tokens: Tokens) -> Outline:
    text, language = source.text, tokens.language
    purposes, levels, headed, led = [], [], 0, 0
    for number, (start, end, kind, level) in enumerate(source.blocks):
        if kind == "heading":
            headed, led = _purpose(text[start:end], language) if number else 0, 0
        elif kind == "paragraph":
            leads = text[end - 1 : end] == ":" or end - start < LABEL_CHARACTERS
            led = _purpose(text[max(start, end - LEAD_IN_CHARACTERS) : end], language) & LED_INTO if leads else 0
        purposes.append(headed | led)
        levels.append(level if kind == "heading" else 0)
    first_rows = tokens.start.searchsorted([block[0] for block in source.blocks[1:]])
    block = np.bincount(first_rows, minlength=len(tokens))[: len(tokens)].cumsum()
    heading_level = np.array(levels or [0])
    return Outline(block, heading_level, np.cumsum(heading_level > 0), np.array(purposes or [0]))


@lru_cache(maxsize=2**12)
def _purpose(heading: str, language: LanguageData) -> int:
    patterns, heading = _section_patterns(language), heading[: 2 * LEAD_IN_CHARACTERS].lower()
    return sum(1 << bit for bit, pattern in enumerate(patterns) if pattern.search(heading))


@cache
def _section_patterns(language: LanguageData) -> list[re.Pattern[str]]:
    return [re.compile(language.sections[name]) for name in SECTIONS]


def words_of(name: str) -> list[str]:
    """Of a title or a path, in lower case. `ch04-borrowChecker` has three."""
    return [word.lower() for word in _LETTERS.findall(name)]


def file_name(id: str) -> str:
    """Without its folders and extension. An index page is named by its folder."""
    return _FOLDER_PAGE.sub("", posixpath.splitext(id)[0]).rpartition("/")[2]
