"""The blocks of a page: titles, paragraphs, lists, quotations and listings. Each is known by how its line starts."""

import re
from collections.abc import Callable, Iterable
from string import punctuation
from typing import NamedTuple

from ...schema import BlockKind, Comment, InputError
from ..appearance import TERM
from . import tables
from .document import Document, Nested, Piece, Prose, Verbatim
from .explicit import add_anonymous_target, add_explicit, hides_next
from .indentation import blank_after, continued_end, dedented, hanging, indented_end, paragraph_end
from .inline import pieces

DEEPEST_NESTING = 100

_SHORTEST_RULE = 4  # characters; a shorter one is text, unless it is as long as its title
_ROMAN = "(?=[mdclxvi])m{0,4}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})"
_ROMAN_DIGITS = "mdclxviMDCLXVI"
_ORDINAL = rf"(?:[0-9]++|[a-zA-Z#]|{_ROMAN}|{_ROMAN.upper()})"
_ENUMERATOR = re.compile(rf"(?=\(|\w*+#?[.)])(?:\({_ORDINAL}\)|{_ORDINAL}[.)])(?: +|$)")
_OPTION_VALUE = r"(?:[a-zA-Z][\w-]*+|<[^<>]++>)"
_OPTION = rf"(?:[-+][a-zA-Z0-9](?: ?{_OPTION_VALUE})?|(?:--|/)[a-zA-Z0-9][\w-]*+(?:[ =]{_OPTION_VALUE})?)"
_START = re.compile(
    r"(?P<explicit>\.\.(?: +|$))"
    r"|(?P<bullet>[-+*•‣⁃](?: +|$))"
    r"|(?P<field>:(?![: ])(?:[^:\\]|\\.|:(?![ `]|$))*+(?<! ):(?: +|$))"
    rf"|(?P<option>{_OPTION}(?:, {_OPTION})*+(?:  +|$))"
    r"|(?P<doctest>>>>(?: |$))"
    r"|(?P<line>\|(?: +|$))"
    rf"|(?P<grid>{tables.GRID_TOP})"
    rf"|(?P<simple>{tables.SIMPLE_TOP})"
    r"|(?P<anonymous>__(?: +|$))"
    r"|(?P<attribution>(?:---?(?!-)|—) *+(?=\S))"
)
_CLASSIFIER = re.compile(r"(?<! ) ++: +")
_PUNCTUATION = frozenset(punctuation)


class _Body(NamedTuple):
    """Lines without a margin, and what the paragraphs among them are."""

    lines: list[str]
    line: int  # the number of the first
    kind: BlockKind
    depth: int
    is_quotation: bool = False


def parse(id: str, lines: list[str]) -> Document:
    parser = _Parser(id)
    parser.read(_Body(lines, 1, "paragraph", 0))
    return parser.document


class _Parser:
    """A method that reads a block takes the index of its first line, and gives that of the line after it."""

    def __init__(self, id: str) -> None:
        self.document = Document()
        self._id = id
        self._title_styles: list[str] = []  # in the order of their levels
        self._level = 0  # of the present section

    def read(self, body: _Body) -> None:
        if body.depth > DEEPEST_NESTING:
            raise InputError(f"{self._id}: its blocks are nested too deeply")
        lines, at = body.lines, 0
        while at < len(lines):
            if not (line := lines[at]):
                at += 1
            elif line[0] == " ":
                at = self._quotation(body, at)
            elif line[:2].isalpha() and line[0] not in _ROMAN_DIGITS:  # as most do, and no marker does
                at = self._text(body, at)
            elif match := _START.match(line):
                at = _READERS[match.lastgroup or ""](self, body, at, match.end())
            elif (match := _ENUMERATOR.match(line)) and _is_item(lines, at, match[0]):
                at = self._item(body, at, match.end())
            else:
                at = self._text(body, at)

    def _nest(self, parts: Iterable[Nested], parent: _Body, kind: BlockKind) -> None:
        for lines, line in parts:
            self.read(_Body(lines, line, kind, parent.depth + 1))

    def _add(self, text: str, line: int, kind: BlockKind, level: int = 0) -> None:
        self.document.elements.append(Prose(line, pieces(text, self.document), kind, level))

    def _text(self, body: _Body, at: int) -> int:
        """What starts with no marker: a title, a transition, a term with its definition, or a paragraph."""
        lines = body.lines
        line, below = lines[at], lines[at + 1] if at + 1 < len(lines) else ""
        if line[0] in _PUNCTUATION and _is_rule(line):
            underline = lines[at + 2] if at + 2 < len(lines) else ""
            if below and _is_rule(underline) and _adorns(line, below):
                self._title(body, at + 1, line[0] * 2)
                return at + 3
            if len(line) >= _SHORTEST_RULE:
                return at + 1
        if not below:
            return self._paragraph(body, at, at + 1)
        if below[0] == " " and not line.endswith("::"):
            return self._definition(body, at)
        if below[0] in _PUNCTUATION and _is_rule(below) and _adorns(below, line):
            self._title(body, at, below[0])
            return at + 2
        return self._paragraph(body, at, paragraph_end(lines, at + 1))

    def _title(self, body: _Body, at: int, style: str) -> None:
        """One that skips a level, or stands within a directive, is an error to docutils and a heading to its author."""
        styles = self._title_styles
        level = min((styles.index(style) if style in styles else len(styles)) + 1, self._level + 1)
        if not body.depth:
            self._level = level
            if level > len(styles):
                styles.append(style)
        self._add(body.lines[at].lstrip(), body.line + at, "heading", level)

    def _paragraph(self, body: _Body, at: int, end: int) -> int:
        text = "\n".join(body.lines[at:end])
        if not text.endswith("::") or text.endswith("\\::"):
            self._add(text, body.line + at, body.kind)
            return end
        if text != "::":
            self._add(text[:-2].rstrip() if text[-3] in " \n" else text[:-1], body.line + at, body.kind)
        return self._literal(body.lines, end)

    def _literal(self, lines: list[str], at: int) -> int:
        """It is indented, or else each of its lines starts with the same sign."""
        end = indented_end(lines, at)
        sign = lines[end][0] if end < len(lines) and not lines[end].startswith(".. ") else ""
        if sign in _PUNCTUATION and not any(lines[at:end]):
            while end < len(lines) and lines[end].startswith(sign):
                end += 1
        self.document.elements.append(Verbatim("code", "\n".join(dedented(lines[at:end]))))
        return end

    def _definition(self, body: _Body, at: int) -> int:
        term: list[Piece] = []
        classifiers: list[list[Piece]] = []
        for piece in pieces(body.lines[at], self.document):
            first, *others = [piece.text] if any(piece[1:]) else _CLASSIFIER.split(piece.text)
            if classifiers:
                classifiers[-1].append(piece._replace(text=first))
            else:
                term.append(piece._replace(text=first, style=piece.style | TERM))
            classifiers += ([Piece(text)] for text in others)
        line, end = body.line + at, indented_end(body.lines, at + 1)
        self.document.elements += [Prose(line, term, "item"), *(Prose(line, each, body.kind) for each in classifiers)]
        self._nest([Nested(dedented(body.lines[at + 1 : end]), line + 1)], body, "item")
        return end

    def _quotation(self, body: _Body, at: int) -> int:
        end = indented_end(body.lines, at)
        self.read(_Body(dedented(body.lines[at:end]), body.line + at, body.kind, body.depth + 1, is_quotation=True))
        return end

    def _attribution(self, body: _Body, at: int, column: int) -> int:
        if not (body.is_quotation and at and not body.lines[at - 1]):
            return self._text(body, at)
        end = blank_after(body.lines, at)
        self._add("\n".join(body.lines[at:end])[column:], body.line + at, body.kind)
        return end

    def _item(self, body: _Body, at: int, column: int) -> int:
        lines = body.lines
        if column < len(lines[at]):
            item = [line[column:] for line in lines[at : indented_end(lines, at + 1, " " * column)]]
        else:
            item = hanging(lines, at, column)
        self.read(_Body(item, body.line + at, "item", body.depth + 1))
        return at + len(item)

    def _field(self, body: _Body, at: int, column: int) -> int:
        """The fields that open a page are its metadata."""
        value = hanging(body.lines, at, column)
        if body.depth or self.document.elements:
            self._add(body.lines[at][:column].rstrip()[1:-1], body.line + at, body.kind)
            self._nest([Nested(value, body.line + at)], body, body.kind)
        elif body.lines[at].startswith(":orphan:"):  # Sphinx's word for a page that is meant to be in no toctree
            self.document.comments.append(Comment(body.line + at, "spacy-prereq: ignore unchecked-order"))
        return at + len(value)

    def _option(self, body: _Body, at: int, column: int) -> int:
        description = hanging(body.lines, at, column)
        if not any(description):
            return self._text(body, at)
        self.document.elements.append(Prose(body.line + at, [Piece(body.lines[at][:column])], body.kind))
        self._nest([Nested(description, body.line + at)], body, body.kind)
        return at + len(description)

    def _doctest(self, body: _Body, at: int, column: int) -> int:
        end = blank_after(body.lines, at)
        self.document.elements.append(Verbatim("code", "\n".join(body.lines[at:end])))
        return end

    def _line(self, body: _Body, at: int, column: int) -> int:
        end = continued_end(body.lines, at + 1)
        self._add("\n".join(body.lines[at:end])[column:], body.line + at, body.kind)
        return end

    def _grid_table(self, body: _Body, at: int, column: int) -> int:
        return self._table(body, at, tables.grid_end(body.lines, at), tables.grid_cells)

    def _simple_table(self, body: _Body, at: int, column: int) -> int:
        return self._table(body, at, tables.simple_end(body.lines, at), tables.simple_cells)

    def _table(self, body: _Body, at: int, end: int, cells: Callable[[list[str], int], list[Nested]]) -> int:
        try:
            found = cells(body.lines[at:end], body.line + at)
        except tables.MalformedTable:
            end = min(end, blank_after(body.lines, at))  # What was taken for its last border may be a title's.
            found = tables.ragged_cells(body.lines[at:end], body.line + at)
        self._nest(found, body, "cell")
        return end

    def _explicit(self, body: _Body, at: int, column: int) -> int:
        lines = body.lines
        if lines[at] == ".." and not any(lines[at + 1 : at + 2]):  # an empty comment, which takes no block with it
            return at + 1
        block = hanging(lines, at, column)
        if hides_next(block):
            return _hidden_end(lines, at + len(block))
        self._nest(add_explicit(self.document, block, body.line + at), body, body.kind)
        return at + (continued_end(lines, at + 1) - at if block[0].startswith("_") else len(block))

    def _anonymous(self, body: _Body, at: int, column: int) -> int:
        end = continued_end(body.lines, at + 1)
        add_anonymous_target(self.document, " ".join(body.lines[at:end])[column:])
        return end


_READERS: dict[str, Callable[[_Parser, _Body, int, int], int]] = {
    "explicit": _Parser._explicit,
    "bullet": _Parser._item,
    "field": _Parser._field,
    "option": _Parser._option,
    "doctest": _Parser._doctest,
    "line": _Parser._line,
    "grid": _Parser._grid_table,
    "simple": _Parser._simple_table,
    "anonymous": _Parser._anonymous,
    "attribution": _Parser._attribution,
}


def _is_rule(line: str) -> bool:
    return line[:1] in _PUNCTUATION and not line.strip(line[0])


def _adorns(rule: str, title: str) -> bool:
    return len(rule) >= min(len(title), _SHORTEST_RULE)


def _hidden_end(lines: list[str], at: int) -> int:
    """Of the block at that line, which may be a whole list. A title stays, since its section would go with it."""
    if at == len(lines) or any(map(_is_rule, lines[at : at + 2])):
        return at
    end = indented_end(lines, blank_after(lines, at))
    while _starts_item(lines[at]) and end < len(lines) and _starts_item(lines[end]):
        end = indented_end(lines, blank_after(lines, end))
    return end


def _starts_item(line: str) -> bool:
    return match.lastgroup == "bullet" if (match := _START.match(line)) else bool(_ENUMERATOR.match(line))


def _is_item(lines: list[str], at: int, enumerator: str) -> bool:
    """A sentence may start like an item, as "A. Einstein" does. Its next line is then no item, and is not indented."""
    below = lines[at + 1] if at + 1 < len(lines) else ""
    if below[:1] in ("", " "):
        return True
    if not (following := _ENUMERATOR.match(below)) or following[0].rstrip()[-1] != enumerator.rstrip()[-1]:
        return False
    first, second = enumerator.strip("(.) "), following[0].strip("(.) ")
    if not (first.isalpha() and second.isalpha()):
        return second == "#" or first.isdigit() == second.isdigit()
    return len(first + second) > 2 or ord(second) == ord(first) + 1  # Roman numerals, or letters in a row
