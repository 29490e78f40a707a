"""A page's lists of links and its "Next" links, which are put to the HTML reader's judgement."""

import re
from html import escape
from itertools import groupby

from ...schema import Navigation
from ..html.navigation import find_navigation
from ..html.parsing import parse
from .document import Prose

_DIRECTION = re.compile(r"next|prev", re.IGNORECASE)
_LONGEST_PAGER = 200  # characters
_MENU_SHARE = 0.5  # of a list's text; one with less in links is not worth asking about


def is_pager(block: Prose) -> bool:
    """Whether the block holds nothing but links such as "Next"."""
    if not _may_be_pager(block):
        return False
    tree = parse(_html(block, "p"), "")
    paragraph = tree.css_first("p")
    return paragraph is not None and paragraph.mem_id in find_navigation(tree).pagers


def navigation(blocks: list[Prose]) -> Navigation:
    """`blocks` are all those of the page, with their names resolved."""
    markup, before = [], ""
    for kind, group in groupby(blocks, lambda block: block.kind):
        run = list(group)
        if kind in ("item", "cell") and _may_be_menu(run):
            markup += [before and _html(before, "p"), "<ul>", *(_html(block, "li") for block in run), "</ul>"]
        elif kind == "heading" and markup:
            markup.append("</section><section>")
        elif kind == "paragraph":
            markup += [_html(block, "p") for block in run if _may_be_pager(block)]
        before = run[-1]
    return find_navigation(parse("<section>" + "".join(markup), "")).navigation if markup else Navigation()


def _may_be_pager(block: Prose) -> bool:
    if block.kind != "paragraph" or not any(piece.address for piece in block.pieces):
        return False
    text = "".join(piece.text for piece in block.pieces)
    return len(text) <= _LONGEST_PAGER and bool(_DIRECTION.search(text))


def _may_be_menu(items: list[Prose]) -> bool:
    pieces = [piece for item in items for piece in item.pieces]
    links = [piece for piece in pieces if piece.address]
    if all(link.address.startswith("#") for link in links):
        return False
    return sum(len(link.text) for link in links) >= _MENU_SHARE * sum(len(piece.text.strip()) for piece in pieces)


def _html(block: Prose, tag: str) -> str:
    parts = (
        f'<a href="{escape(piece.address)}">{escape(piece.text)}</a>' if piece.address else escape(piece.text)
        for piece in block.pieces
    )
    return f"<{tag}>{''.join(parts)}</{tag}>"
