"""What a page says of its place among others: its next and previous links, and its menus."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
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
_RELATED = "[rel]:is(link[rel~=next i], link[rel~=prev i], link[rel~=previous i], a[rel~=next], a[rel~=prev])"
_LISTS = ("ul", "ol", "dl", "menu")
_NAMING_ATTRIBUTES = ("rel", "class", "id", "accesskey", "aria-label", "title")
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

_Link = tuple[str, int, bool]  # its target, the length of its text, and whether it is one such as "Next"


class Signposts(NamedTuple):
    navigation: Navigation
    pagers: set[int]  # the `mem_id` of each element that holds nothing but links such as "Next"
    link_lists: Callable[[], list[LexborNode]]  # which only a page with no `main` needs


def find_navigation(tree: LexborHTMLParser) -> Signposts:
    neighbours: dict[str, str] = {}
    for link in tree.css(_RELATED):
        if _leaves_page(target := link.attributes.get("href")):
            neighbours.setdefault(
                "next" if "next" in (link.attributes.get("rel") or "").lower() else "prev", target or ""
            )
    pagers: set[int] = set()
    judged: dict[int, bool] = {}  # whether an element is a pager
    menus = _Menus()
    for holder, nodes in _by_holder(tree.css("a[href]")):
        links = menus.links_of(holder) if holder else []
        for link in nodes:
            attributes = link.attributes
            target = attributes.get("href") or ""
            length, direction, is_control = _read_label(link.text(separator="|", strip=True, skip_empty=True))
            if len(attributes) > 1:
                direction = _named_direction(*map(attributes.get, _NAMING_ATTRIBUTES)) or direction
            direction = direction or _direction_beside(link, length)
            if direction and (pager := _pager(link, judged)):
                pagers.add(pager.mem_id)
                if _leaves_page(target):
                    neighbours.setdefault(direction, target)
            elif is_control:
                pagers.add(link.mem_id)
            links.append((target, length, bool(direction)))
    navigation = Navigation(neighbours.get("next"), neighbours.get("prev"), menus.ordered(), address=_address(tree))
    return Signposts(navigation, pagers, menus.link_lists)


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


@lru_cache(maxsize=4096)
def _read_label(label: str) -> tuple[int, str | None, bool]:
    """The length of a link's text, its direction, and whether it works the site. Pages repeat their menus."""
    match = _LABEL.match(" ".join(label.split())) or _LOWER_CASE_LABEL.match(label)
    direction = match[1][:4].lower() if match else None
    return len(label) - label.count("|"), direction, bool(_SITE_CONTROL.fullmatch(label))


@lru_cache(maxsize=4096)
def _named_direction(*values: str | None) -> str | None:
    """From the values of a link's `_NAMING_ATTRIBUTES`."""
    rel, classes, id, key, aria_label, title = values
    if match := _NAME.search(f"{rel} {classes} {id}".lower()):
        return match[1]
    if key in ("n", "p"):
        return "next" if key == "n" else "prev"
    match = _LABEL.match((aria_label or title or "").capitalize())
    return match[1][:4].lower() if match else None


def _direction_beside(link: LexborNode, length: int) -> str | None:
    """From the picture in a link that has no text, or from the words before a link."""
    image = None if length else link.first_child
    if image and (direction := _read_label((image.attributes.get("alt") or "").capitalize())[1]):
        return direction
    before = link.prev
    if before and before.tag in ("-text", "b", "strong", "span"):
        if before.is_empty_text_node and before.prev:
            before = before.prev
        ending = before.text()[-_LONGEST_LABEL:].rstrip()
        if ending.endswith(":") and (match := _LABEL.search(ending)) and match.end() == len(ending):
            return match[1][:4].lower()
    return None


def _pager(link: LexborNode, known: dict[int, bool]) -> LexborNode | None:
    """The widest element around the link that is no more than a pager; None if the link is part of a sentence."""
    pager = link
    for node in islice(ancestors(link), _PAGER_DEPTH):
        if node.mem_id not in known:
            known[node.mem_id] = _is_pager(node)
        if not known[node.mem_id]:
            break
        pager = node
    in_sentence = pager is link and link.parent is not None and link.parent.tag in ("p", "li", "dd", "code")
    return None if in_sentence or link.css_first("code") else pager


def _is_pager(node: LexborNode) -> bool:
    if node.tag in ("body", "main") or not is_small(node):
        return False
    if len(text := node.text(strip=True)) > _LONGEST_PAGER or node.css_first("h1, h2, h3, pre"):
        return False
    for link in node.css("a"):
        text = text.replace(link.text(strip=True), "", 1)
    return len(text) <= _LONGEST_PAGER_PROSE and not _SENTENCE_END.search(text)


def _by_holder(links: list[LexborNode]) -> Iterator[tuple[LexborNode | None, list[LexborNode]]]:
    """A page's links in runs, each with the outermost list, or else the menu, that holds it."""
    holders: dict[int, LexborNode | None] = {}  # of what each element holds
    done = 0
    while done < len(links):
        holder = _holder(links[done].parent, holders)
        run = holder.css("a[href]") if holder and holder.tag in _LISTS else [links[done]]
        yield holder, run
        done += len(run)


def _holder(node: LexborNode | None, known: dict[int, LexborNode | None]) -> LexborNode | None:
    unknown = []
    while node is not None and node.mem_id not in known:
        unknown.append(node)
        node = node.parent
    holder = known[node.mem_id] if node is not None else None
    for node in reversed(unknown):
        tag = node.tag
        if tag in _LISTS:
            return node
        if (tag == "table" and holder is None) or suspicions(node) & _MENU_WORDS:
            holder = node
        known[node.mem_id] = holder
    return holder


class _Menus:
    """The links of each holder."""

    def __init__(self) -> None:
        self._links: dict[int, tuple[LexborNode, list[_Link]]] = {}

    def links_of(self, holder: LexborNode) -> list[_Link]:
        return self._links.setdefault(holder.mem_id, (holder, []))[1]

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


def _linked_length(links: list[_Link]) -> int:
    return sum([length for _, length, _ in links])


@lru_cache(maxsize=16)
def _dates(menu: str) -> int:
    return len(_DATE.findall(menu)) if _YEAR.search(menu) else 0


def _is_unordered(holder: LexborNode, entries: int) -> bool:
    """Whether it is a trail, a list by date, or a list of suggestions."""
    dates = len(holder.css("time")) or _dates(holder.text())
    if dates * 2 > entries:
        return True
    for node in (holder, *islice(ancestors(holder), 2)):
        if suspicions(node) & _UNORDERED_WORDS or "breadcrumb" in (node.attributes.get("aria-label") or "").lower():
            return True
    before = holder.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before is not None and bool(_UNORDERED_HEADING.match(before.text()[:_HEADING_START]))
