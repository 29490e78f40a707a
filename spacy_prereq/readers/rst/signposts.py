"""A page's lists of links and its "Next" links, which are put to the HTML reader's judgement."""

import re
from html import escape
from itertools import groupby
from operator import attrgetter

from ...schema import Navigation
from ..html.navigation import find_navigation
from ..html.parsing import parse
from .document import Prose

# A block that fails these is not worth asking about.
_DIRECTION = re.compile(r"\b(?:next|prev)", re.IGNORECASE)
_LONGEST_PAGER_PROSE = 50  # characters outside its links
_MENU_SHARE = 0.5  # of a list's text that is in links


def is_pager(block: Prose) -> bool:
    """Whether the block, which has a link, holds nothing but such as "Next"."""
    if block.kind != "paragraph" or _length(block, linked=False) > _LONGEST_PAGER_PROSE:
        return False
    if not any(_DIRECTION.search(piece.text) for piece in block.pieces):
        return False
    tree = parse(_html(block, "p"), "")
    return tree.tags("p")[0].mem_id in find_navigation(tree).pagers


def navigation(blocks: list[Prose], pagers: list[Prose]) -> Navigation:
    """`blocks` are all the others of the page, with their names resolved."""
    markup: list[str] = []
    before: list[Prose] = []
    for kind, group in groupby(blocks, attrgetter("kind")):
        run = list(group)
        if kind in ("item", "cell") and _may_be_menu(run):
            markup += [*(_html(each, "p") for each in before), "<ul>", *(_html(each, "li") for each in run), "</ul>"]
        elif kind == "heading" and markup:
            markup.append("</section><section>")
        before = run[-1:]
    markup += (f"</section><section>{_html(pager, 'p')}" for pager in pagers)
    return find_navigation(parse("<section>" + "".join(markup), "")).navigation if markup else Navigation()


def _may_be_menu(items: list[Prose]) -> bool:
    if not any(piece.address and piece.address[0] != "#" for item in items for piece in item.pieces):
        return False
    linked, unlinked = (sum(_length(item, linked) for item in items) for linked in (True, False))
    return linked >= _MENU_SHARE * (linked + unlinked)


def _length(block: Prose, linked: bool) -> int:
    return sum([len(piece.text.strip()) for piece in block.pieces if bool(piece.address) == linked])


def _html(block: Prose, tag: str) -> str:
    parts = (
        f'<a href="{escape(piece.address)}">{escape(piece.text)}</a>' if piece.address else escape(piece.text)
        for piece in block.pieces
    )
    return f"<{tag}>{''.join(parts)}</{tag}>"
