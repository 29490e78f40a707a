"""What a page says of its place among others: its next and previous links, and its menus."""

import re
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...lang import get_language
from ...schema import Navigation
from .names import suspicions
from .nodes import ancestors, is_small, text_length

_FURNITURE = get_language().furniture
_UNIT = rf"(?: (?i:{_FURNITURE.pager_units}))?"
_LABEL = re.compile(rf"\W*+(Next|NEXT|Prev(?:ious)?|PREV(?:IOUS)?){_UNIT} ?(?:[^\w\s]*+$|[:»›→>–—|(]|- )")
_NAME = re.compile(r"(?<![a-z])(next|prev)(?:ious)?(?![a-z])")
_LOWER_CASE_LABEL = re.compile(r"[«‹←<]?\s*+(next|prev)(?:ious)?\s*+[»›→>]*+$")
_SENTENCE_END = re.compile(r"[a-z][.!?]")
_SITE_CONTROL = re.compile(_FURNITURE.site_controls, re.IGNORECASE)
_LISTS = ("ul", "ol", "dl", "menu")
_MENU_WORDS = {"menu", "nav", "navigation", "sidebar", "sidenav", "sphinxsidebar", "toc", "toctree"}
_UNORDERED_WORDS = {"breadcrumb", "breadcrumbs", "footer", "pager", "pagination", "related", "share", "social"}
_UNORDERED_HEADING = re.compile(rf"\W*({_FURNITURE.unordered_links})", re.IGNORECASE)
_SAVED_FROM = re.compile(r"(?:saved from url=\(\d+\)|\n url: )(https?://\S+)")
_MONTH = rf"(?:{_FURNITURE.months})[a-z]{{0,6}}\.?"
_YEAR = re.compile(r"20\d\d|19\d\d")
_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}|{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}")
_LONGEST_PAGER = 200  # characters
_LONGEST_PAGER_PROSE = 40  # characters outside its links
_PAGER_DEPTH = 4  # elements between a pager and its link
_LONGEST_LABEL = 24  # characters of a "Next chapter:" before a link
_LONGEST_PAGER_LIST = 10  # links; a longer list with a "Next" in it is a menu all the same
_MENU_SHARE = 0.6  # of a menu's text that is in links
_LINK_LIST_SHARE = 0.9  # the same, for a list that is left out of the prose
_FEWEST_LINKS = 3  # in such a list
_HEADING_START = 40  # characters


class Signposts(NamedTuple):
    navigation: Navigation
    pagers: set[int]  # the `mem_id` of each element that holds nothing but links such as "Next"
    link_lists: list[LexborNode]


def find_navigation(tree: LexborHTMLParser) -> Signposts:
    neighbours: dict[str, str] = {}
    for link in tree.css("link[rel~=next i], link[rel~=prev i], link[rel~=previous i], a[rel~=next], a[rel~=prev]"):
        if _leaves_page(target := link.attributes.get("href")):
            neighbours.setdefault(
                "next" if "next" in (link.attributes.get("rel") or "").lower() else "prev", target or ""
            )
    pagers: set[int] = set()
    menus = _Menus()
    for link in tree.css("a[href]"):
        attributes, label = link.attributes, link.text(separator="|", strip=True, skip_empty=True)
        target = attributes.get("href") or ""
        direction = _direction(link, attributes, label)
        if direction and (pager := _pager(link)):
            pagers.add(pager.mem_id)
            if _leaves_page(target):
                neighbours.setdefault(direction, target)
        elif _SITE_CONTROL.fullmatch(label):
            pagers.add(link.mem_id)
        menus.add(link, target, len(label) - label.count("|"), bool(direction))
    navigation = Navigation(neighbours.get("next"), neighbours.get("prev"), menus.ordered(), address=_address(tree))
    return Signposts(navigation, pagers, menus.link_lists())


def _address(tree: LexborHTMLParser) -> str | None:
    """Where the page was published, as the browser that saved it or the page itself says."""
    root = tree.root
    for node in (root.prev, root.prev and root.prev.prev, root.first_child) if root else ():
        if node and (match := _SAVED_FROM.search(node.comment_content or "")):
            return match[1]
    for node in (tree.head or tree).css("link[rel=canonical], meta[property='og:url']"):
        if address := node.attributes.get("href") or node.attributes.get("content"):
            return address
    return None


def _leaves_page(target: str | None) -> bool:
    return bool(target and not target.startswith(("#", "javascript:", "mailto:")))


def _direction(link: LexborNode, attributes: dict[str, str | None], label: str) -> str | None:
    if len(attributes) > 1:
        if match := _NAME.search(f"{attributes.get('rel')} {attributes.get('class')} {attributes.get('id')}".lower()):
            return match[1]
        if (key := attributes.get("accesskey")) in ("n", "p"):
            return "next" if key == "n" else "prev"
        if match := _LABEL.match((attributes.get("aria-label") or attributes.get("title") or "").capitalize()):
            return match[1][:4].lower()
    if not label and (image := link.first_child):
        label = (image.attributes.get("alt") or "").capitalize()
    if match := _LABEL.match(" ".join(label.split())) or _LOWER_CASE_LABEL.match(label):
        return match[match.lastindex or 0][:4].lower()
    before = link.prev
    if before and before.tag in ("-text", "b", "strong", "span"):
        if before.is_empty_text_node and before.prev:
            before = before.prev
        ending = before.text()[-_LONGEST_LABEL:].rstrip()
        if ending.endswith(":") and (match := _LABEL.search(ending)) and match.end() == len(ending):
            return match[1][:4].lower()
    return None


def _pager(link: LexborNode) -> LexborNode | None:
    """The widest element around the link that is no more than a pager; None if the link is part of a sentence."""
    pager = link
    for node in islice(ancestors(link), _PAGER_DEPTH):
        text = node.text(strip=True) if node.tag not in ("body", "main") and is_small(node) else None
        if text is None or len(text) > _LONGEST_PAGER or node.css_first("h1, h2, h3, pre"):
            break
        for inner in node.css("a"):
            text = text.replace(inner.text(strip=True), "", 1)
        if len(text) > _LONGEST_PAGER_PROSE or _SENTENCE_END.search(text):
            break
        pager = node
    in_sentence = pager is link and link.parent is not None and link.parent.tag in ("p", "li", "dd", "code")
    return None if in_sentence or link.css_first("code") else pager


class _Menus:
    """Groups links by the outermost list, or else the menu, that holds them."""

    def __init__(self) -> None:
        self._holders: dict[int, LexborNode | None] = {}
        self._links: dict[int, tuple[LexborNode, list[tuple[str, int, bool]]]] = {}

    def add(self, link: LexborNode, target: str, length: int, is_pager: bool) -> None:
        if holder := self._holder(link.parent):
            self._links.setdefault(holder.mem_id, (holder, []))[1].append((target, length, is_pager))

    def ordered(self) -> tuple[tuple[str, ...], ...]:
        """Lists that share a parent are one menu, with captions between its parts."""
        menus: dict[int, list[str]] = {}
        for holder, links in self._links.values():
            targets = [
                target for target, _, is_pager in links if not is_pager and (target == "#" or _leaves_page(target))
            ]
            if not targets or (len(links) < _LONGEST_PAGER_LIST and any(is_pager for _, _, is_pager in links)):
                continue
            if _linked_length(links) >= _MENU_SHARE * text_length(holder) and not _is_unordered(holder, len(targets)):
                parent = holder.parent if holder.tag in _LISTS else None
                menus.setdefault((parent or holder).mem_id, []).extend(targets)
        distinct = dict.fromkeys(tuple(dict.fromkeys(targets)) for targets in menus.values())
        return tuple(menu for menu in distinct if len(menu) > 1)

    def link_lists(self) -> list[LexborNode]:
        """The lists that hold next to nothing but links, whether or not they declare an order."""
        lists = (
            (holder, links)
            for holder, links in self._links.values()
            if holder.tag in _LISTS and len(links) >= _FEWEST_LINKS
        )
        return [holder for holder, links in lists if _linked_length(links) >= _LINK_LIST_SHARE * text_length(holder)]

    def _holder(self, node: LexborNode | None) -> LexborNode | None:
        unknown = []
        while node is not None and node.mem_id not in self._holders:
            unknown.append(node)
            node = node.parent
        holder = self._holders[node.mem_id] if node is not None else None
        for node in reversed(unknown):
            if (holder is None or holder.tag not in _LISTS) and (
                node.tag in _LISTS or (node.tag == "table" and holder is None) or suspicions(node) & _MENU_WORDS
            ):
                holder = node
            self._holders[node.mem_id] = holder
        return holder


def _linked_length(links: list[tuple[str, int, bool]]) -> int:
    return sum(length for _, length, _ in links)


def _is_unordered(holder: LexborNode, entries: int) -> bool:
    """Whether it is a trail, a list by date, or a list of suggestions."""
    text = holder.text()
    dates = len(holder.css("time")) or (len(_DATE.findall(text)) if _YEAR.search(text) else 0)
    if dates * 2 > entries:
        return True
    for node in (holder, *islice(ancestors(holder), 2)):
        if suspicions(node) & _UNORDERED_WORDS or "breadcrumb" in (node.attributes.get("aria-label") or "").lower():
            return True
    before = holder.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before is not None and bool(_UNORDERED_HEADING.match(before.text()[:_HEADING_START]))
