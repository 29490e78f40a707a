"""What a directive shows of its argument, its options and its content."""

import csv
from collections.abc import Iterator

from ..appearance import CODE, TERM
from ..sphinx import (
    OPTION,
    Directive,
    glossary_lines,
    is_hidden_by,
    option_lines,
    shown_kind,
    toctree_targets,
    unread_warning,
)
from .document import Document, Nested, Picture, Piece, Prose, RawHtml, Verbatim
from .indentation import blank_after
from .inline import pieces

_VERSION_NOTES = {"versionadded", "versionchanged", "versionremoved", "deprecated"}
_WITH_A_BODY = ("prose", "note", "titled", "object")
_ONE_LINE_ARGUMENT = {"container", "figure", "only", "raw"}


def add_directive(document: Document, name: str, block: list[str], line: int) -> Iterator[Nested]:
    """`block` starts after the name and its colons. Gives, each in its turn, the parts to be parsed as a body."""
    shown, add = shown_kind(name, block[0]), document.elements.append
    options, head = _head(block, name, shown)
    settings = option_lines(block[options:head]) if head > options else {}
    if settings and is_hidden_by(settings):
        return
    if shown == "code":
        add(Verbatim("code", "\n".join(block[head:])))
        return
    argument = "\n".join(block[:options]).strip()
    if name in _VERSION_NOTES:
        yield Nested([block[0].partition(" ")[2].lstrip(), *block[1:]], line)
        return
    if shown == "prose" and options > 1 and not block[0]:
        head = 1  # the text starts on the next line
    content = block[head:]

    if shown == "formula":
        add(Verbatim("formula", "\n".join([argument, *content]).strip()))
    elif shown == "toctree":
        document.toctree += toctree_targets([*block[:options], *content])
    elif shown == "note":
        yield Nested(block[:options], line)
    elif shown == "titled":
        add(Prose(line + (not block[0]), pieces(argument, document), "caption"))
    elif shown == "object":
        add(Prose(line + (not block[0]), [Piece(argument, CODE | TERM)], "item"))
    elif name in ("image", "figure"):
        add(Picture(argument.replace("\n", "").removesuffix(".*"), settings.get("alt", "")))
    elif name == "raw" and "html" in argument.lower().split():
        add(RawHtml(line + head, "\n".join(content)))
    document.warnings += unread_warning(name, argument)

    if name == "csv-table":
        _add_rows(document, content, line + head)
    elif shown in _WITH_A_BODY:
        yield Nested(glossary_lines(content, ":dfn:") if name == "glossary" else content, line + head)


def _head(block: list[str], name: str, shown: Directive) -> tuple[int, int]:
    """Where the options start, after the argument, and where they end. Authors forget the blank line that follows."""
    if (end := blank_after(block, 1)) == 1:
        return 1, 1
    options = next((at for at in range(1, end) if OPTION.fullmatch(block[at].lstrip())), end)
    if options == end:
        return (1, 1) if shown == "code" or (name in _ONE_LINE_ARGUMENT and block[0]) else (end, end)
    margin = block[options].index(":")
    content = (at for at in range(options, end) if block[at][: margin + 1].strip() not in ("", ":"))
    return options, next(content, end)


def _add_rows(document: Document, content: list[str], first: int) -> None:
    rows, line = csv.reader((f"{text}\n" for text in content), skipinitialspace=True), first
    try:
        for cells in rows:
            for cell in cells:
                document.elements.append(Prose(line, pieces(cell.strip(), document), "cell"))
                line += cell.count("\n")
            line = first + rows.line_num
    except csv.Error:
        document.warnings.append(f"the table was not read from line {line} on: it is malformed")
