"""Jupyter notebooks: Markdown cells are prose, code cells are listings, and outputs are left out."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import takewhile
from typing import Any

from ..schema import Comment, InputError, Source
from .decoding import decode, unix_newlines
from .html import read_page
from .html.parsing import COUNTED_BODY
from .markdown import to_html
from .markdown.front_matter import split_front_matter, with_title
from .markdown.hidden import ASIDES, HIDING_OPTION, REMOVING_TAG, Audience
from .resource import Resource
from .sphinx import with_toctree

_SOURCE_KEY = re.compile(r'"(?:source|input)"\s*+:\s*+')
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


def read(resource: Resource) -> Source:
    """Lines are those of the notebook's own file, where an editor or a diff would show them."""
    text = decode(resource.data, resource.id)
    try:
        content = json.loads(text)
        cells = list(shown_cells(content, resource.notes))
        asides = sum(1 for _ in shown_cells(content, notes=True)) - len(cells) if '"slide_type"' in text else 0
    except (ValueError, RecursionError) as error:
        raise InputError(f"{resource.id}: this is not a notebook, as its JSON is damaged: {error}") from None
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{resource.id}: this is not a notebook, as its cells are missing or malformed") from None
    finder = _LineFinder(text)
    pieces: list[str] = []
    file_lines: list[int] = []
    toctree: list[str] = []
    warnings = [f"{asides} of its cells are not in its slide show; --notes reads them"] * (asides > len(cells))
    title, title_line, position = "", 1, None
    audience = Audience(resource.notes)
    for kind, written in cells:
        source = unix_newlines("".join(written))
        lines = finder.lines_of(written)
        if not pieces and kind != "code":
            audience = Audience.of(source, "", resource.notes)
            front_matter, source = split_front_matter(source)
            title, title_line = front_matter.title, lines[min(front_matter.line, len(lines)) - 1]
            position = front_matter.position
        markup, entries, unread = (
            to_html(source, "ipynb", audience) if kind == "markdown" else (_other_cell(kind, source), [], [])
        )
        pieces.append(_enclosed(markup.removeprefix(COUNTED_BODY)))
        toctree += entries
        warnings += unread
        file_lines += [lines[min(number, len(lines) - 1)] for number in range(markup.count("\n") + 1)]
    notebook = read_page("\n".join(pieces), resource)
    notebook.lines = [(offset, file_lines[min(line, len(file_lines)) - 1]) for offset, line in notebook.lines]
    notebook.comments = [Comment(file_lines[line - 1], comment) for line, comment in notebook.comments]
    notebook.navigation = replace(with_toctree(notebook.navigation, toctree), position=position)
    notebook.warnings += dict.fromkeys(warnings)
    return with_title(notebook, title, title_line)


def shown_cells(notebook: Any, notes: bool) -> Iterator[tuple[str, list[str]]]:
    """The kind and the source of each cell that the notebook shows. Version 3 kept them in worksheets."""
    for sheet in notebook.get("worksheets") or [notebook]:
        for cell in sheet["cells"]:
            kind, source = cell["cell_type"], cell.get("source") or cell.get("input") or ""
            written = [source] if isinstance(source, str) else source
            if not isinstance(written, list) or not all(isinstance(line, str) for line in written):
                raise TypeError
            if _is_shown(cell.get("metadata") or {}, "".join(written) if kind == "code" else "", notes):
                yield f"h{cell.get('level')}" if kind == "heading" else kind, written


def _is_shown(metadata: Any, code: str, notes: bool) -> bool:
    if any(REMOVING_TAG.fullmatch(str(tag)) for tag in metadata.get("tags") or ()):
        return False
    if not notes and (metadata.get("slideshow") or {}).get("slide_type") in ASIDES:
        return False
    options = takewhile(lambda line: "|" in line[:4], code.lstrip().split("\n"))
    return not any(map(HIDING_OPTION.fullmatch, options))


def _enclosed(markup: str) -> str:
    """Jupyter shows each cell apart, so what one leaves open ends with it. A `marquee` ends an open `b` or `font`."""
    if markup.rfind("<!--") > markup.rfind("-->"):
        markup += "-->"
    return f"<section><marquee>{markup}</marquee></section>"


def _other_cell(kind: str, source: str) -> str:
    tag = "pre" if kind == "code" else kind if kind in ("h1", "h2", "h3", "h4", "h5", "h6") else None
    return f"<{tag}>{escape(source)}</{tag}>" if tag else ""


class _LineFinder:
    """Finds where the cells' sources stand in the JSON, one after another."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._keys = _SOURCE_KEY.finditer(text)
        self._decoder = json.JSONDecoder()
        self._offset = 0
        self._line = 1

    def lines_of(self, written: list[str]) -> list[int]:
        """The file's line for each line of the source."""
        for key in self._keys if any(written) else ():
            try:
                value, end = self._decoder.raw_decode(self._text, key.end())
            except ValueError:
                continue
            if value == written or [value] == written:
                strings = _STRING.finditer(self._text, key.end(), end)
                starts = [self._line_at(string.start()) for string in strings]
                ends = [line for line, piece in zip(starts, written, strict=True) for _ in range(piece.count("\n"))]
                return [*ends, starts[-1]]
        return [self._line]

    def _line_at(self, offset: int) -> int:
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line
