"""Headings, paragraphs, lists, tables and delimited blocks."""

import csv
import posixpath
import re
from collections.abc import Iterator

from ...schema import BlockKind, Style
from ..builder import SourceBuilder, heading_style
from .attributes import ENTRY, LONGEST_VALUE, Attributes, attribute_list
from .inline import pieces
from .preprocessor import Line, Lines

_DELIMITER = re.compile(r"([-./+=*_])\1{3,}+|--|[|,:!]={3,}+|```[^`]*+")
_BLOCK_ATTRIBUTES = re.compile(r"\[\[[^\[\]]*+\]\]|\[((?:[\w.#%{,\"'].*)?)\]")
_HEADING = re.compile(r"(={1,6}+|#{1,6}+)[ \t]++(.+)")
_UNDERLINES = "=-~^+"  # of the older form of heading, from the highest level down
_TITLE = re.compile(r"\.([^\s.].*)")
_ITEM = re.compile(
    r"[ \t]*+(?:-|\*{1,5}+|\.{1,5}+|•|\d{1,4}\.|[a-z]\.|[ivx]++\)|<(?:\d++|\.)>)[ \t]++(?:\[[ x*]\] )?(.+)"
)
_TERM = re.compile(r"[ \t]*+(?!//)(\S.{0,200}?)(?<!:)(?::{2,4}+|;;)(?:[ \t]++(.*))?")
_BLOCK_MACRO = re.compile(r"[a-z][\w-]*+::[^\[]*+\[.*\]|'{3,}+|<{3,}+|([-*_])(?: ?\1){2}")
_ADMONITION = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):[ \t]++|> ?")
_AUTHOR = re.compile(
    r"\w[\w'.-]*+(?: \w[\w'.-]*+){0,3}+(?: <[^<>]*+>)?(?<!\.)(?:;.*)?|v?\d[\w.]*+(?:[,:].*)?|\{[\w-]++\}"
)
_CELL_SPECIFIER = re.compile(r"(?:^|(?<=\s))(?:\d*+(?:\.\d++)?[*+])?[<^>]?(?:\.[<^>])?[adehlms]?$")
_SHORTHAND = re.compile("[.#%]")
_TAG = re.compile(r"<(script|style)\b.*|<[^<>]*+>", re.DOTALL)
_CODE_STYLES = {"source", "listing", "literal", "plantuml", "ditaa", "graphviz", "mermaid"}
_FORMULA_STYLES = {"stem", "latexmath", "asciimath"}
_NOTE_ROLES = {"notes", "speaker"}  # of asciidoctor-reveal.js
_TERM_STYLE = int(Style.BOLD | Style.TERM)
LONGEST_SPECIFIER = 16  # characters


class Parser:
    def __init__(self, id: str, lines: Lines, attributes: Attributes, notes: bool = False) -> None:
        self._shows_notes = notes
        self._builder = SourceBuilder(id)
        self._lines, self._attributes = lines, attributes
        self._options: dict[str, str] = {}  # of the next block
        self._in_list = False
        self._in_glossary = False
        self._header_lines = 0  # how many more may name the authors and the revision

    def run(self) -> SourceBuilder:
        for line in self._lines:
            if not line.text:
                self._header_lines = 0
            elif not self._is_metadata(line):
                self._block(line)
                self._options = {}
        return self._builder

    @property
    def _style(self) -> str:
        """That of the next block. A slide's speaker notes count as a comment, unless they were asked for."""
        style, *roles = _SHORTHAND.split(self._options.get("1", ""))
        is_note = not _NOTE_ROLES.isdisjoint([*roles, *self._options.get("role", "").split()])
        return "comment" if is_note and not self._shows_notes else style

    def _is_metadata(self, line: Line) -> bool:
        """Takes in a line that says something of the document or of the next block."""
        text = line.text
        if _is_comment(text):
            self._builder.comment(line.number, text[2:])
        elif entry := ENTRY.fullmatch(text):
            value = entry[2] or ""
            while value.endswith(" \\") and (more := next(self._lines, None)):
                value = value[:-1][:LONGEST_VALUE] + more.text.strip()
            self._attributes.set(entry[1], value.replace("\0", ""))
        elif listed := _BLOCK_ATTRIBUTES.fullmatch(text):
            self._options |= attribute_list(self._attributes.substitute(listed[1] or ""))
        elif title := _TITLE.fullmatch(text):
            self._add([Line(line.number, title[1])], "caption")
        elif self._header_lines and _AUTHOR.fullmatch(text):
            self._header_lines -= 1
        else:
            return False
        return True

    def _block(self, line: Line) -> None:
        text, self._header_lines = line.text, 0
        if _DELIMITER.fullmatch(text):
            self._delimited(text)
        elif heading := _HEADING.fullmatch(text):
            self._heading(Line(line.number, heading[2].removesuffix(f" {heading[1]}")), len(heading[1]))
        elif text == "+":  # It attaches the next block to a list's item.
            self._in_list = True
            self._add(self._paragraph([]), "item")
        elif _BLOCK_MACRO.fullmatch(text):
            if text.startswith("image::"):
                self._figure(*self._attributes.substitute(text.removeprefix("image::")[:-1]).partition("[")[::2])
        elif self._style in _CODE_STYLES or self._style in _FORMULA_STYLES or self._style in ("comment", "pass"):
            self._verbatim(self._paragraph([line]), "")
        elif item := _ITEM.fullmatch(text):
            self._in_list = True
            self._add(self._paragraph([Line(line.number, item[1])]), "item")
        elif term := _term(text):
            self._definition(line.number, term[1], term[2] or "")
        elif text[0] in " \t" and self._style != "normal":
            self._in_list = False
            self._verbatim(self._paragraph([line]), ".")
        elif level := self._underlined(text):
            self._heading(line, level)
        else:
            self._in_list = False
            label = _ADMONITION.match(text)
            self._add(self._paragraph([Line(line.number, text[label.end() :]) if label else line]), "paragraph")

    def _figure(self, target: str, listed: str) -> None:
        """Antora keeps a module's pictures in `images`, and sets no attribute that says so."""
        folder, options = self._attributes.values.get("imagesdir", ""), attribute_list(listed)
        paths = (target if "://" in target else posixpath.join(each, target) for each in (folder, "images"))
        self._builder.figure(*paths, description=options.get("alt") or options.get("1", ""))

    def _heading(self, line: Line, level: int) -> None:
        self._header_lines = 2 if level == 1 and not self._builder.offset else 0
        self._in_list, self._in_glossary = False, self._style == "glossary"
        level = min(max(level + self._attributes.level_offset, 1), 6)
        self._add([line], "heading", level, heading_style(level))

    def _underlined(self, text: str) -> int:
        below = next(self._lines, None)
        if below is None:
            return 0
        mark = below.text[:1]
        if mark and mark in _UNDERLINES and not below.text.strip(mark) and abs(len(below.text) - len(text)) < 2:
            return _UNDERLINES.index(mark) + 1
        self._lines.put_back(below)
        return 0

    def _paragraph(self, lines: list[Line]) -> list[Line]:
        """With the lines that run on from them."""
        for line in self._lines:
            text = line.text
            if _is_comment(text):
                self._builder.comment(line.number, text[2:])
                continue
            starts_item = self._in_list and (text == "+" or _ITEM.fullmatch(text) or _term(text))
            starts_block = _DELIMITER.fullmatch(text) or _BLOCK_ATTRIBUTES.fullmatch(text)
            is_attached = not lines and (_TITLE.fullmatch(text) or _BLOCK_MACRO.fullmatch(text))
            if not text or starts_item or starts_block or is_attached:
                self._lines.put_back(line)
                break
            label = _ADMONITION.match(text) if not lines or text[0] == ">" else None
            lines.append(Line(line.number, text[label.end() :]) if label else line)
        return lines

    def _definition(self, number: int, term: str, text: str) -> None:
        """A glossary's entry is one sentence, which defines its term."""
        self._in_list = True
        self._in_glossary |= self._style == "glossary"
        below = None if text else next((line for line in self._lines if line.text), None)
        if below:
            self._lines.put_back(below)
        is_empty = below and _HEADING.fullmatch(below.text)
        meaning = [] if is_empty else self._paragraph([Line(number, text)] if text else [])
        if self._in_glossary:
            self._add([Line(number, f"[.term]**{term}**:"), *meaning], "item")
        else:
            self._add([Line(number, term)], "item", style=Style.ITALIC if self._style == "qanda" else _TERM_STYLE)
            self._add(meaning, "item")

    # Delimited blocks

    def _delimited(self, delimiter: str) -> None:
        """A block of other blocks, such as an example or a sidebar, reads as they would without it."""
        mark, style = delimiter[0], self._style
        holds_text = style in _CODE_STYLES or style in _FORMULA_STYLES or style in ("comment", "pass")
        if mark in "|,:!":
            self._table(list(self._until(delimiter)), mark)
        elif holds_text or (mark in "-./+`" and delimiter != "--"):
            self._lines.in_comment, self._lines.in_code = mark == "/" or style == "comment", True
            self._verbatim(list(self._until(delimiter[:3] if mark == "`" else delimiter)), mark)
            self._lines.in_comment = self._lines.in_code = False
        else:
            self._in_list = False

    def _until(self, delimiter: str) -> Iterator[Line]:
        for line in self._lines:
            if line.text == delimiter:
                return
            yield line

    def _verbatim(self, lines: list[Line], mark: str) -> None:
        text, style = "\n".join(line.text for line in lines), self._style
        if style in _FORMULA_STYLES:
            self._builder.listing("formula", text)
        elif mark == "+" or style == "pass":
            shown = [Line(line.number, _TAG.sub(" ", line.text)) for line in lines]
            self._add([] if "<script" in text or "<style" in text else shown, "paragraph")
        elif mark != "/" and style != "comment":
            self._builder.listing("code", text)

    def _table(self, lines: list[Line], mark: str) -> None:
        form = self._options.get("format") or {",": "csv", ":": "dsv"}.get(mark, "psv")
        separator = (self._options.get("separator") or {"csv": ",", "tsv": "\t", "dsv": ":"}.get(form, mark))[0]
        lines = [line for line in lines if not _is_comment(line.text)]
        if form != "psv":
            for number, text in lines:
                row = next(csv.reader([text[: csv.field_size_limit()].replace(separator, ",")], skipinitialspace=True))
                for cell in row:
                    self._add([Line(number, cell)], "cell")
            return
        cell_lines: list[Line] = []
        fence = ""  # of code in a cell
        for number, text in lines:
            if _DELIMITER.fullmatch(text) and text[0] in "-." and fence in ("", text):
                fence = "" if fence else text
                continue
            *ended, rest = re.split(rf"(?<!\\){re.escape(separator)}", text)
            for part in ended:
                specifier = _CELL_SPECIFIER.search(part, max(len(part) - LONGEST_SPECIFIER, 0))
                self._cell([*cell_lines, Line(number, part[: specifier.start()] if specifier else part)])
                cell_lines, fence = [], ""
            if fence:
                self._builder.listing("code", rest)
            elif not rest or _ITEM.fullmatch(rest):
                self._cell(cell_lines)
                cell_lines = []
            if rest and not fence:
                cell_lines.append(Line(number, rest.replace(f"\\{separator}", separator)))
        self._cell(cell_lines)

    def _cell(self, lines: list[Line]) -> None:
        shown = [line for line in lines if not _BLOCK_ATTRIBUTES.fullmatch(line.text)]
        if shown and (item := _ITEM.fullmatch(shown[0].text)):
            shown[0] = Line(shown[0].number, item[1])
        self._add(shown, "cell")

    # Text

    def _add(self, lines: list[Line], kind: BlockKind, level: int = 0, style: int = 0) -> None:
        if not lines:
            return
        builder, numbers = self._builder, iter(line.number for line in lines)
        builder.block(kind, level)
        builder.line = next(numbers)
        styles, link_start, footnotes = [int(style)], 0, []
        for piece in pieces("\n".join(line.text for line in lines), self._attributes):
            if piece.kind == "text":
                for at, text in enumerate(piece.text.split("\n")):
                    builder.line = next(numbers, builder.line) if at else builder.line
                    builder.add(f" {text}" if at else text, styles[-1])
            elif piece.kind == "formula":
                builder.formula(piece.text)
            elif piece.kind == "open":
                styles.append(styles[-1] | piece.style)
            elif piece.kind == "close" and len(styles) > 1:
                styles.pop()
            elif piece.kind == "link":
                link_start = builder.offset
            elif piece.kind == "end link":
                builder.link(link_start, piece.text)
            elif piece.kind == "footnote":
                footnotes.append(Line(builder.line, piece.text))
        for footnote in footnotes:  # They follow their paragraph, so that none lands inside a sentence.
            self._add([footnote], "paragraph")


def _is_comment(text: str) -> bool:
    return text.startswith("//") and not text.startswith("///")


def _term(text: str) -> re.Match[str] | None:
    return _TERM.fullmatch(text) if "::" in text or ";;" in text else None
