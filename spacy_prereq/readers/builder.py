"""Accumulates what a reader finds into a `Source`, so that every format is normalised alike."""

import posixpath
import re
import unicodedata
from typing import Literal

from ..lang import get_language
from ..schema import (
    Block,
    BlockKind,
    Comment,
    Cut,
    Figure,
    InputError,
    LineUnit,
    Link,
    Listing,
    Navigation,
    Run,
    Source,
    Style,
)

LONGEST_FORMULA = 30

_CONTROLS = [chr(code) for code in (*range(0x09), *range(0x0E, 0x1C), *range(0x7F, 0x85), *range(0x86, 0xA0))]
_INVISIBLE = (
    "\u00ad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
_REPLACEMENTS = {
    **dict.fromkeys([*_CONTROLS, *_INVISIBLE], ""),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_REPLACED = re.compile(f"[{''.join(_REPLACEMENTS)}\ud800-\udfff]")  # and halves of surrogate pairs
_DIRECTIVE = re.compile(r"\s*spacy-prereq:(.*)", re.DOTALL)
_OPENING_BLOCKS = 4  # a page's own heading is among them
_CONTENTS_HEADINGS = get_language().furniture.contents_titles
_FOLDER_PAGES = ("index", "_index", "readme")
_HEADING = int(Style.HEADING)
_FORMULA = int(Style.FORMULA)
_new = tuple.__new__  # makes a named tuple in a third of the time of its own constructor


class NoText(InputError):
    """The document was read, and shows nothing."""


def normalize(text: str) -> str:
    """Composes accents, spells out ligatures and drops invisible characters. White space is left as it is."""
    if text.isascii() and text.isprintable():
        return text
    text = _REPLACED.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(normalize(text).split())


def heading_style(level: int) -> int:
    """How a browser shows a heading, for the formats that have no style of their own."""
    return Style.BOLD | Style.BIG if level <= 3 else Style.BOLD


def _is_normal(printable: str) -> bool:
    return "\u2010" not in printable and "\u034f" not in printable and unicodedata.is_normalized("NFKC", printable)


class SourceBuilder:
    """Takes a document in reading order: `block` and `line` say where the next text stands, and `add` gives it.

    White space collapses as in a browser, so pieces of one word may be added one by one. An empty block leaves no
    trace. Where the unit is the line, each newline in added text moves on to the next line.
    """

    def __init__(self, id: str, line_unit: LineUnit = "line") -> None:
        self.source = Source(id, "", "", line_unit=line_unit)  # a reader may append to its warnings
        self.offset = 0  # the length of the text so far
        self.line = 1  # the line, page or slide of the next text; readers set it
        self._counts_newlines = line_unit == "line"
        self._recorded_line = 0
        self._parts: list[str] = []
        self._kind: BlockKind = "paragraph"
        self._level = 0
        self.block_start = -1  # until the block has text
        self._gap = ""  # what must come before the next text
        self._run_is_open = False

    def block(self, kind: BlockKind = "paragraph", level: int = 0) -> None:
        """Ends the current block, and says what the next one is. A heading's text gets `Style.HEADING`."""
        if self.block_start >= 0:
            self.source.blocks.append(_new(Block, (self.block_start, self.offset, self._kind, self._level)))
            self.block_start = -1
            self._run_is_open = False
        self._kind = kind
        self._level = min(max(level, 1), 6) if kind == "heading" else 0

    def add(self, text: str, style: int = 0, marker: str = "") -> None:
        """Adds text to the current block. Every word of every document passes through here, hence the short cuts."""
        if self._level:
            style = int(style) | _HEADING
        if self._run_is_open and text and self.source.runs[-1][2:] != (style, marker):
            self._run_is_open = False
        start, gap, offset, line, step = -1, self._gap, self.offset, self.line, 0
        for piece in text.split("\n"):
            if step:
                gap = " "
                line += self._counts_newlines
            step = 1
            if not piece:
                continue
            words = piece.strip()
            if "  " in words or not (words.isprintable() and (words.isascii() or _is_normal(words))):
                piece = normalize(piece)
                words = " ".join(piece.split())
            if not words:
                gap = " " if piece else gap
                continue
            if self.block_start < 0:
                gap = "\n\n" if offset else ""
                self.block_start = offset + len(gap)
            elif piece[0] != words[0]:
                gap = " "
            if gap:
                self._parts.append(gap)
                offset += len(gap)
            self._parts.append(words)
            if start < 0:
                start = offset
            if line != self._recorded_line:
                self._recorded_line = line
                self.source.lines.append((offset, line))
            offset += len(words)
            gap = "" if piece[-1] == words[-1] else " "
        self._gap, self.offset, self.line = gap, offset, line
        if start >= 0 and (style or marker):
            runs = self.source.runs
            runs.append(_new(Run, (runs.pop().start if self._run_is_open else start, offset, int(style), marker)))
            self._run_is_open = True

    def formula(self, text: str) -> None:
        """An inline formula. A long one would swamp its sentence, and leaves an ellipsis."""
        text = one_line(text)
        self.add(text if len(text) <= LONGEST_FORMULA else "…", _FORMULA)

    def listing(self, kind: Literal["code", "formula"], text: str) -> None:
        """A code block or display formula. It parts the words around it, but does not end the block."""
        self._gap = " "
        if text and not text.isspace():
            self.source.listings.append(_new(Listing, (self.offset, kind, text.strip("\n").rstrip())))

    def figure(self, *targets: str, description: str = "") -> None:
        """A picture, by the paths that it may have."""
        self.source.figures.append(Figure(self.offset, targets, one_line(description)))

    def link(self, start: int, target: str) -> None:
        """Makes a link of the text that was added since `offset` was `start`."""
        if start < self.offset:
            self.source.links.append(_new(Link, (start, self.offset, target)))

    def cut(self, level: int, title: str) -> None:
        """Starts a part of the file's outline at the next text, or else at the heading that is being added."""
        offset = self.block_start
        if offset < 0 or not self._level:
            self.block(self._kind, self._level)
            offset = self.offset + 2 if self.offset else 0
        self.source.outline.append(Cut(offset, level, one_line(title)))

    def comment(self, line: int, text: str) -> None:
        """Keeps a source comment if it is addressed to us."""
        if match := _DIRECTIVE.match(text):
            self.source.comments.append(Comment(line, one_line(match[1])))

    def append(self, other: Source) -> None:
        """Adds a whole document, such as a chapter, after what is there."""
        self.block()
        source, gap = self.source, "\n\n" if self.offset and other.text else ""
        shift = self.offset + len(gap)
        self._parts += gap, other.text
        self.offset = shift + len(other.text)
        self._recorded_line = 0
        source.blocks += [_new(Block, (at + shift, to + shift, kind, level)) for at, to, kind, level in other.blocks]
        source.runs += [_new(Run, (at + shift, to + shift, style, marker)) for at, to, style, marker in other.runs]
        source.links += [_new(Link, (start + shift, end + shift, target)) for start, end, target in other.links]
        source.listings += [_new(Listing, (offset + shift, kind, text)) for offset, kind, text in other.listings]
        source.figures += [figure._replace(offset=figure.offset + shift) for figure in other.figures]
        source.lines += [(offset + shift, line) for offset, line in other.lines]
        source.outline += [Cut(offset + shift, level, title) for offset, level, title in other.outline]
        source.comments += other.comments
        source.warnings += [warning for warning in other.warnings if warning not in source.warnings]

    def build(
        self, title: str = "", navigation: Navigation | None = None, *, fallback_title: str = "", is_part: bool = False
    ) -> Source:
        """The title is `title`, else the document's own heading, else `fallback_title`, else the file's name."""
        self.block()
        source = self.source
        text = source.text = "".join(self._parts)
        if not text and not is_part:
            raise NoText(f"{source.id}: the page has no text")
        source.links = sorted([_new(Link, (_past_gap(text, start), end, to)) for start, end, to in source.links])
        source.outline = [cut for cut in source.outline if cut.offset < len(text)]
        source.navigation = navigation or Navigation()
        source.title = one_line(title) or _own_heading(source) or one_line(fallback_title) or _file_title(source.id)
        return source


def _past_gap(text: str, offset: int) -> int:
    while text[offset].isspace():
        offset += 1
    return offset


def _own_heading(source: Source) -> str:
    """The highest heading among the first blocks, unless it is a mere section that follows an introduction."""
    headings = [
        block for block in source.blocks[:_OPENING_BLOCKS] if block.level == 1 or (block.level and block.start == 0)
    ]
    texts = (source.text[block.start : block.end] for block in sorted(headings, key=lambda block: block.level))
    return next((text for text in texts if text.lower() not in _CONTENTS_HEADINGS), "")


def _file_title(id: str) -> str:
    """A folder's own page is called after the folder."""
    folder, name = posixpath.split(id)
    stem = posixpath.splitext(name)[0]
    return posixpath.basename(folder) or stem if stem.lower() in _FOLDER_PAGES else stem
