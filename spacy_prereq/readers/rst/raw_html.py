"""A page's raw HTML. One block may open a comment or a hidden element that another closes, or hold a stylesheet."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from selectolax.lexbor import LexborHTMLParser

from ...schema import Comment
from ..builder import SourceBuilder
from ..html import read_page
from ..html.computed_style import ComputedStyle
from ..html.parsing import parse
from ..html.stylesheets import MOST_SHEETS, Stylesheets, find_local_sheet
from ..html.styling import Styling
from ..resource import Resource
from .document import Element, RawHtml

_TAG = re.compile(r"<[^<>]*+>")
_MAY_HIDE = re.compile(r"hidden|none|<!--|<link", re.IGNORECASE)
_GAP = "spacy-prereq-gap"  # an element that stands for what lies between two blocks


def unhidden(elements: list[Element], resource: Resource) -> Iterator[Element]:
    """Without what lies in a hidden stretch, whose blocks of HTML become one. Each block gets the page's sheets."""
    blocks = [element for element in elements if isinstance(element, RawHtml)]
    if not any(_MAY_HIDE.search(block.markup) for block in blocks):
        yield from elements
        return
    hidden, sheets = _hidden_gaps(blocks, resource)
    hides = iter(hidden)
    opened: list[RawHtml] = []
    for element in elements:
        if isinstance(element, RawHtml):
            opened.append(element)
            if not next(hides):
                yield _joined(opened, sheets)
                opened = []
        elif not opened:
            yield element
    if opened:
        yield _joined(opened, sheets)


def add_html(builder: SourceBuilder, raw: RawHtml, resource: Resource) -> None:
    if "spacy-prereq:" in raw.markup or _has_text(raw.markup):
        source = read_page(raw.markup, resource, is_part=True)
        source.lines = [(offset, line + raw.line - 1) for offset, line in source.lines]
        source.comments = [Comment(line + raw.line - 1, text) for line, text in source.comments]
        builder.append(source)


def shown_text(markup: str) -> str:
    """Of a substitution. One with no text is most often a line break."""
    return " ".join(read_page(markup, Resource("", b""), is_part=True).text.split()) if _has_text(markup) else " "


def _has_text(markup: str) -> bool:
    """Most blocks only open or close a box."""
    return bool(_TAG.sub("", markup).strip())


def _hidden_gaps(blocks: list[RawHtml], resource: Resource) -> tuple[list[bool], str]:
    """Whether what follows each block is hidden, and the markup of the page's sheets that may hide."""
    markup = "".join(f"{block.markup}<{_GAP} id={number}></{_GAP}>" for number, block in enumerate(blocks))
    tree = parse(markup, resource.id)
    in_hidden = _within_hidden(tree, resource)
    # An element that is never closed is a slip, which must not cost the rest of the page.
    closed = max((number for number in range(len(blocks)) if str(number) not in in_hidden), default=0)
    hidden, is_commented_out = [], False
    for number, block in enumerate(blocks):
        opening, closing = block.markup.rfind("<!--"), block.markup.rfind("-->")
        is_commented_out = opening > closing or (is_commented_out and closing < 0)
        hidden.append(is_commented_out or (number < closed and str(number) in in_hidden))
    sheets = dict.fromkeys(filter(_MAY_HIDE.search, (node.html or "" for node in tree.css("style, link"))))
    return hidden, "".join(islice(sheets, MOST_SHEETS))


def _within_hidden(tree: LexborHTMLParser, resource: Resource) -> set[str | None]:
    """The ids of the gaps that lie in a hidden element."""
    styling = Styling(tree, Stylesheets(tree, resource.id, partial(find_local_sheet, resource)).sheets)
    found: set[str | None] = set()
    waiting = [(tree.root, styling.top(ComputedStyle().font))] if tree.root else []
    while waiting:
        node, parent = waiting.pop()
        element = styling.element(node, node.attributes, parent)
        if element.hidden and node.tag not in ("html", "body"):
            found.update(gap.id for gap in node.css(_GAP))
        else:
            waiting += ((child, element.inner) for child in node.iter() if child.is_element_node)
    return found


def _joined(blocks: list[RawHtml], sheets: str) -> RawHtml:
    """Each block stays on its lines."""
    parts: list[str] = []
    line = blocks[0].line
    for block in blocks:
        parts += "\n" * (block.line - line), block.markup
        line = block.line + block.markup.count("\n")
    markup = "".join(parts)
    return RawHtml(blocks[0].line, sheets.replace("\n", " ") + markup if _has_text(markup) else markup)
