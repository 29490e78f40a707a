"""Tells a page's content from what its site puts around it.

A name such as "sidebar" is only a suspicion: sites also give it to a box of prose, or to the wrapper of the whole page.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..builder import one_line

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_FOOTERS = {"footer", "navfooter", "contentinfo", "copyright", "colophon"}
_NEVER_CONTENT = _FOOTERS | {
    *("ad", "ads", "adsbygoogle", "advert", "advertisement", "breadcrumb", "breadcrumbs", "disqus", "navbar"),
    *("navheader", "newsletter", "pager", "pagination", "toc", "toctree", "topbar", "catlinks", "navbox"),
}
_CONSENT = {"consent", "cookie", "cookies", "gdpr", "onetrust"}
_BESIDE_CONTENT = {
    *("aside", "banner", "complementary", "header", "masthead", "menu", "menubar", "modal", "nav", "navigation"),
    *("popup", "promo", "related", "search", "share", "sharing", "sidebar", "sidenav", "social", "sphinxsidebar"),
    *("subscribe", "toolbar", "topnav", "widget"),
}
_SUSPECT = _NEVER_CONTENT | _CONSENT | _BESIDE_CONTENT | {"comments", "contents"}
_CHROME_ROLES = {"navigation", "search", "dialog", "alertdialog", "menu", "menubar", "tablist", "doc-toc", "tooltip"}
_NAMED_BY_CLASS = {"div", "section", "aside", "header", "footer", "form", "table", "ul", "ol", "dl", "p", "td", "span"}
_PROSE = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote"}
_TITLE_SEPARATOR = re.compile(r" (?:[|—–·•»«-]|::) ")
_MAIN = "main, [role=main]"


@lru_cache(maxsize=4096)
def _suspect_words(name: str) -> frozenset[str]:
    return frozenset(_SUSPECT.intersection(word.lower() for word in _WORD.findall(name)))


def names_chrome(tag: str, class_names: str) -> bool:
    return tag in ("nav", "aside", "header", "footer") or (tag in _NAMED_BY_CLASS and bool(_suspect_words(class_names)))


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def link_share(node: LexborNode) -> float:
    """How much of the element's text is in links."""
    return sum(text_length(link) for link in node.css("a[href]")) / (text_length(node) or 1)


def suspicions(node: LexborNode) -> frozenset[str]:
    """The words in the element's tag, role, class and id that suggest chrome."""
    tag, attributes = node.tag or "", node.attributes
    if tag != "nav" and tag not in _NAMED_BY_CLASS:
        return frozenset()
    classes = attributes.get("class") or ""
    # A section's id comes from its heading, which may well be "Cookies" or "Binary search".
    id = "" if tag in ("section", "p") or "sect" in classes else attributes.get("id") or ""
    return _suspect_words(f"{tag} {attributes.get('role') or ''} {classes}") | _suspect_words(id)


class Layout:
    """Where a page's content is: its `root`, less whatever `is_chrome`."""

    def __init__(self, tree: LexborHTMLParser, body: LexborNode) -> None:
        self._body = body
        mains = [main for main in body.css(_MAIN) if "hidden" not in main.attributes and text_length(main)]
        self.root = max(mains, key=text_length, default=body)
        title = tree.head.css_first("title") if tree.head else None
        self._title_parts = _TITLE_SEPARATOR.split(one_line(title.text())) if title else [""]

    @property
    def title(self) -> str:
        """The title element, without the name of the site."""
        return " - ".join(self._title_parts[:-1]) or self._title_parts[0]

    @cached_property
    def heading(self) -> LexborNode | None:
        """The heading that repeats the title element, unless it is the site's name in a banner."""
        if not self.title:
            return None
        fitting = [node for node in self.root.css("h1, h2") if self._is_title(node)]
        if not fitting and self.root is not self._body and not self.root.css_first("h1"):
            fitting = [node for node in self._body.css("h1") if one_line(node.text()) == self.title]
        fitting.sort(key=lambda node: (self._in_banner(node), node.tag))
        if fitting and (self._in_banner(fitting[0]) or fitting[0].tag != "h1") and self._free_h1():
            return None
        return fitting[0] if fitting else None

    def is_chrome(self, node: LexborNode) -> bool:
        if node.tag == "nav" or node.attributes.get("role") in _CHROME_ROLES:
            return not self._wraps_content(node)
        words = suspicions(node)
        if not words or not text_length(node):
            return False
        if words & _CONSENT and _asks_consent(node):
            return not node.css_first("h1")
        if self._wraps_content(node):
            return False
        if words & _NEVER_CONTENT:
            return not (words <= _FOOTERS and node.parent and node.parent.tag in ("blockquote", "figure"))
        if "comments" in words and node.css_first("form, .comment, .comment-body"):
            return True
        if words & _BESIDE_CONTENT and not _is_within_prose(node, words):
            return not self._holds_only_title(node)
        return not words <= _CONSENT and link_share(node) > 0.5 and not _is_heading_box(node)

    def _is_title(self, heading: LexborNode) -> bool:
        text = one_line(heading.text()).strip("¶#§ ")
        return text == self.title or text in self._title_parts

    def _in_banner(self, heading: LexborNode) -> bool:
        for node in ancestors(heading):
            if node.mem_id == self.root.mem_id or node.tag in ("article", "section"):
                return False
            if suspicions(node) and text_length(node) * 2 < self._length:
                return True
        return False

    def _free_h1(self) -> bool:
        return any(not self._in_banner(node) for node in self._h1s)

    @cached_property
    def _h1s(self) -> list[LexborNode]:
        return self.root.css("h1")[:20]

    @cached_property
    def _length(self) -> int:
        scripts = sum(text_length(node) for node in self.root.css("script, style, nav"))
        return text_length(self.root) - scripts

    def _wraps_content(self, node: LexborNode) -> bool:
        if text_length(node) * 2 < self._length or link_share(node) > 0.5:
            return bool(node.css_first("h1") and node.css_first("h1 ~ p") and not suspicions(node) & {"header"})
        return not self._h1s or bool(node.css_first("h1")) or not self._free_h1()

    def _holds_only_title(self, node: LexborNode) -> bool:
        """A page header, with the only h1 and no menu."""
        return bool(node.css_first("h1")) and not self.heading and not self._free_h1() and link_share(node) < 0.5


def _asks_consent(node: LexborNode) -> bool:
    text = node.text().lower()
    return bool(re.search(r"\b(we|site|website) uses? (\w+ )?cookies", text)) or (
        ("cookie" in text or "privacy" in text) and bool(node.css_first("button, input, [role=button]"))
    )


def _is_heading_box(node: LexborNode) -> bool:
    heading = node.css_first("h1, h2, h3, h4")
    return heading is not None and text_length(heading) == text_length(node)


def _is_within_prose(node: LexborNode, words: frozenset[str]) -> bool:
    """Whether it stands in the flow of a text, and not in a column or a band of the page."""
    containers = ("article", "section", "main") if words <= {"aside", "header"} else ("article", "section")
    for level, step in enumerate((node, *ancestors(node))):
        if level and (step.tag in containers or step.attributes.get("role") in containers):
            return True
        sibling = step.prev
        for _ in range(8 if level < 2 else 0):
            if sibling is None:
                break
            if sibling.tag in _PROSE:
                return True
            sibling = sibling.prev
    return False
