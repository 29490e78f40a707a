"""Plain text: paragraphs, headings and lists are found from how the lines are laid out."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..schema import Block, Source
from .builder import SourceBuilder, heading_style
from .decoding import decode
from .hyphens import Hyphenation
from .resource import Resource

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_RULE = re.compile(r"([=~^*#_+-])(?: ?\1){2,}")
_HASHES = re.compile(r"(#{1,6})[ \t]+(?=\S)")
_BULLET = re.compile(r"(?:[-*+•◦▪–]|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t]+(?=\S)")
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)+")
_SENTENCE_END = re.compile(r"[.!?:][\"')”’]?$")
_LONGEST_HEADING = 70
_WIDEST_WRAP = 130


class _Line(NamedTuple):
    start: int
    end: int
    text: str


def read(resource: Resource) -> Source:
    builder = SourceBuilder(resource.id)
    add_text(builder, decode(resource.data, resource.id))
    return builder.build()


def add_text(builder: SourceBuilder, text: str) -> None:
    """Adds plain text that starts on the builder's line."""
    hyphenation = Hyphenation(text)
    line, counted = builder.line, 0
    for start, end, kind, level in layout(text):
        line += text.count("\n", counted, start)
        counted = start
        builder.line = line
        builder.block(kind, level)
        builder.add(hyphenation.rejoin(text[start:end]), heading_style(level) if level else 0)
    builder.line = line + text.count("\n", counted)


def layout(text: str) -> list[Block]:
    """The blocks of a bare string. Bullets, underlines and the white space between blocks belong to none."""
    groups = list(_groups(text))
    return [block for number, group in enumerate(groups) for block in _blocks(group, number, len(groups))]


def _groups(text: str) -> Iterator[list[_Line]]:
    """The runs of lines between blank lines."""
    group: list[_Line] = []
    for match in _LINE.finditer(text):
        gap = text[group[-1].end : match.start()] if group else ""
        if gap.count("\n") > 1 and not (gap == "\n\n" and _runs_on(group[-1].text, match[0])):
            yield group
            group = []
        group.append(_Line(match.start(), match.end(), match[0]))
    if group:
        yield group


def _runs_on(before: str, line: str) -> bool:
    """Whether a blank line falls in mid-sentence, as in double-spaced text or where a page ended."""
    is_open = before.count(" ") >= 5 and (before[-1].islower() or before[-1] in ",-")
    return is_open and line[0].islower() and not _BULLET.match(line) and not _HASHES.match(before)


def _blocks(lines: list[_Line], number: int, groups: int) -> Iterator[Block]:
    width = max(len(line.text) for line in lines)
    current: Block | None = None
    for index, line in enumerate(lines):
        after = lines[index + 1] if index + 1 < len(lines) else None
        before = lines[index - 1] if index else None
        if current and before and _continues(current, before, line, after, width):
            current = current._replace(end=line.end)
            continue
        if current:
            yield current
        current = None
        if _RULE.fullmatch(line.text):
            continue
        if after and _RULE.fullmatch(after.text) and len(line.text) <= 2 * _LONGEST_HEADING:
            yield Block(line.start, line.end, "heading", 1 if after.text[0] in "=*#" else 2)
        elif hashes := _HASHES.match(line.text):
            yield Block(line.start + hashes.end(), line.end, "heading", len(hashes[1]))
        elif _is_title(line) and (_heads(line, after, width) if after else index == 0 and number + 1 < groups):
            numbered = _SECTION_NUMBER.match(line.text)
            level = min(numbered[0].count(".") + 1, 6) if numbered else 2
            yield Block(line.start, line.end, "heading", level if number or index else 1)
        elif bullet := _BULLET.match(line.text):
            current = Block(line.start + bullet.end(), line.end, "item")
        else:
            current = Block(line.start, line.end)
    if current:
        yield current


def _continues(block: Block, before: _Line, line: _Line, after: _Line | None, width: int) -> bool:
    """Whether the break before the line only wraps the text."""
    if _RULE.fullmatch(line.text) or _HASHES.match(line.text):
        return False
    ended = bool(_SENTENCE_END.search(before.text[-2:]))
    if _BULLET.match(line.text) and (ended or block.kind == "item" or _stops_short(before, line, width)):
        return False
    is_underlined = after is not None and _RULE.fullmatch(after.text) and _is_title(line)
    return not (ended and (is_underlined or width > _WIDEST_WRAP or _stops_short(before, line, width * 0.8)))


def _stops_short(line: _Line, after: _Line, width: float) -> bool:
    return len(line.text) + len(after.text.partition(" ")[0]) + 1 < width


def _is_title(line: _Line) -> bool:
    text = line.text
    return (
        len(text) <= _LONGEST_HEADING
        and (text[0].isupper() or (text[0].isdigit() and any(map(str.isupper, text))))
        and (text[-1].isalnum() or text[-1] in "?)")
        and text.count(" ") < 10
    )


def _heads(line: _Line, after: _Line, width: int) -> bool:
    """Whether a line with no blank one below it is a heading, and not the start of a wrapped sentence or a list."""
    return after.text[0].isupper() and not _is_title(after) and _stops_short(line, after, min(width, 100) * 0.7)
