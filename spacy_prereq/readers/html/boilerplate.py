"""Finds boilerplate by what it holds and where it stands, where no tag, role or usual name gives it away."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from ...lang import get_language
from .chrome import USES_COOKIES, Layout, is_within_prose
from .nodes import ancestors, is_small, prose_length, text_length

_CONTROLS = "button, [role=button], a:not([href]), a[href='#'], a[href^='javascript:']"
# What MediaWiki says about an article: banners of upkeep, stub notices, links to sister sites and the like.
_WIKI_NOTICES = (
    ".ambox, .cmbox, .fmbox, .imbox, .ombox, .tmbox, .asbox, .metadata, .noprint, .printfooter, .shortdescription, "
    ".sistersitebox, .mw-indicators, .mw-jump-link, .mw-cite-backlink, #siteSub, #contentSub, #siteNotice"
)
_ACCEPTS = re.compile(rf"\b(?:{get_language().furniture.consent})\b", re.IGNORECASE)
_COPYRIGHT = re.compile(r"(?:©|Copyright\s*(?:©|\([cC]\))?)\s*\d{4}.{0,150}", re.DOTALL)
_LONGEST_NOTICE = 2000  # characters
_LEAST_PROSE = 60  # a page with less is an index, and its links are its content
_MOST_MENUS = 20
_FEWEST_LINKS = 3  # of a menu
_NEAR_ANCESTORS = 3  # among which a button's notice, or a link's box, is sought


def find_boilerplate(layout: Layout, link_lists: Callable[[], list[LexborNode]], markup: str) -> Iterator[LexborNode]:
    yield from layout.site_names
    if "ookie" in markup:
        yield from _consent_notices(layout.root)
    if "mw-parser-output" in markup:
        yield from layout.root.css(_WIKI_NOTICES)
    if layout.root.tag != "body":
        return
    if "#cmnt_ref" in markup:  # Google Docs exports its reviewers' comments after the text
        for link in layout.root.css("body > div > p > a[href^='#cmnt_ref']"):
            yield from islice(ancestors(link), 1, 2)
    if any(mark in markup for mark in ("©", "&copy", "Copyright")):
        last = layout.root.css("div, p, td, address")[-3:]
        yield from (node for node in last if is_small(node) and _COPYRIGHT.fullmatch(node.text().strip()))
    columns = (box for box in islice(_link_boxes(layout.root), _MOST_MENUS) if _is_beside_content(box, layout))
    for menu in (*link_lists(), *columns):
        if not is_within_prose(menu) and layout.prose_length > _LEAST_PROSE:
            yield menu


def _consent_notices(root: LexborNode) -> Iterator[LexborNode]:
    for control in root.css(_CONTROLS):
        for node in islice(ancestors(control), _NEAR_ANCESTORS) if _ACCEPTS.search(control.text()) else ():
            if node.tag in ("body", "main") or not is_small(node) or node.css_first("h1"):
                break
            if text_length(node) <= _LONGEST_NOTICE and USES_COOKIES.search(node.text().lower()):
                yield node
                break


def _link_boxes(root: LexborNode) -> Iterator[LexborNode]:
    """The boxes that hold three links or more, and besides them only a caption and separators."""
    boxes: dict[int, LexborNode] = {}
    counts: Counter[int] = Counter()
    for link in root.css("a[href]"):
        if box := _box_of(link):
            boxes[box.mem_id] = box
            counts[box.mem_id] += 1
    for key, box in boxes.items():
        if counts[key] >= _FEWEST_LINKS and is_small(box) and not box.css_first("h1, pre"):
            caption = box.css_first("h2, h3, h4, h5")
            if prose_length(box) - (prose_length(caption) if caption else 0) <= counts[key]:
                yield box


def _box_of(link: LexborNode) -> LexborNode | None:
    node: LexborNode | None = link
    for _ in range(_NEAR_ANCESTORS):
        if node is None or ((node := node.parent) is not None and node.tag in ("div", "td")):
            return node
    return None


def _is_beside_content(box: LexborNode, layout: Layout) -> bool:
    """Whether it is a column or band of the page, and not a cell of a table in the text."""
    holder = next((node for node in ancestors(box) if node.tag not in ("tr", "tbody")), box)
    return bool(holder.css_first("h1, h2")) or layout.holds_most_prose(holder)
