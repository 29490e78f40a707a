"""Tells a page's content from what its site puts around it.

A name such as "sidebar" is only a suspicion: sites also give it to a box of prose, or to the wrapper of the whole page.
"""

import re
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..builder import one_line
from .names import ADVERTS, CONSENT, FOOTERS, SIGNPOSTS, SURROUNDINGS, suspicions
from .nodes import ancestors, empty, is_longer, link_share, prose_length, text_length

_CHROME_ROLES = {"navigation", "search", "dialog", "alertdialog", "menu", "menubar", "tablist", "doc-toc", "tooltip"}
_PROSE_TAGS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote"}
_TITLE_SEPARATOR = re.compile(r" (?:[|—–·•»«-]|::) ")
USES_COOKIES = re.compile(
    r"\b(?:we|(?:this|our) (?:web ?)?site|our (?:\w+ )?partners) uses? (?:\w+ )?cookies"
    r"|our use of cookies|cookies help us"
)
_MOST_HEADINGS = 20  # the title is among the first
_FEW_WORDS = 80  # characters
_SOME_LINKS, _FEW_LINKS, _MOSTLY_LINKS = 0.2, 0.3, 0.5  # shares of an element's text
_NEAR_SIBLINGS = 8  # nodes, among which a paragraph shows that this is the flow of a text
_MUCH_PROSE = 1000  # characters; chrome seldom says so much


class Layout:
    """Where a page's content is: its title `heading`, then its `root` less whatever `is_chrome`."""

    def __init__(self, tree: LexborHTMLParser, body: LexborNode) -> None:
        self._body = body
        self._prose_lengths: dict[int, int] = {}  # by `mem_id`
        mains = [main for main in body.css("main, [role=main]") if "hidden" not in main.attributes]
        if len(mains) > 1:
            mains = [max(mains[:_MOST_HEADINGS], key=text_length)]
        self.root = mains[0] if mains and _holds_content(mains[0], body) else body
        title = tree.head.css_first("title") if tree.head else None
        self._title_parts = _TITLE_SEPARATOR.split(one_line(title.text())) if title else [""]
        self.title = " - ".join(self._title_parts[:-1]) or self._title_parts[0]  # without the name of the site
        self.heading: LexborNode | None = None
        self.site_names: list[LexborNode] = []  # the headings that repeat the rest of the title element
        if self.title:
            self._find_heading()

    def is_chrome(self, node: LexborNode) -> bool:
        if node.tag == "nav" or node.attributes.get("role") in _CHROME_ROLES:
            return not (self._wraps_content(node) and link_share(node) < _FEW_LINKS)
        words = suspicions(node)
        if not words:
            return False
        if words & CONSENT and _asks_consent(node):
            return not node.css_first("h1")
        if words <= CONSENT or self._wraps_content(node):
            return False
        if "comments" in words and node.css_first("form, .comment, .comment-body"):
            return True
        if "feedback" in words and node.css_first("button") and prose_length(node) < _FEW_WORDS:
            return True
        if (links := link_share(node)) > _MOSTLY_LINKS:
            return not _is_heading_box(node)
        if _is_named_after_heading(node, words):
            return False
        if words & (FOOTERS | ADVERTS):
            return not (node.parent and node.parent.tag in ("blockquote", "figure"))
        if prose_length(node) > _MUCH_PROSE and links < _FEW_LINKS:
            return False
        if words & SIGNPOSTS or (
            links > _SOME_LINKS and words & {"share", "social"} and prose_length(node) < _FEW_WORDS
        ):
            return True
        return bool(words & SURROUNDINGS) and not is_within_prose(node, words) and not self._holds_only_title(node)

    def empty_surroundings(self) -> None:
        """Empties what stands beside `root`, so that no selector searches a menu. The elements stay, as siblings."""
        kept = [self.root, *ancestors(self.root), *([self.heading, *ancestors(self.heading)] if self.heading else ())]
        keys = {node.mem_id for node in kept}
        for parent in ancestors(self.root) if self.root.tag != "body" else ():
            for node in parent.iter() if parent.tag != "html" else ():
                if node.mem_id not in keys:
                    empty(node)

    def _find_heading(self) -> None:
        """It repeats the title element, or a part of it. So may the site's name, which is in a banner or links home."""
        fitting = [node for node in self.root.css("h1, h2")[:_MOST_HEADINGS] if self._fits_title(node)]
        if not fitting and self.root is not self._body and not self._h1s:
            fitting = [node for node in self._body.css("h1")[:_MOST_HEADINGS] if _text(node) == self.title]
        if len(fitting) > 1:
            fitting.sort(
                key=lambda node: (self._in_banner(node), _links_away(node), _text(node) != self.title, node.tag)
            )
        if not fitting:
            return
        best, *others = fitting
        site_names = [node for node in others if node.tag == "h1" and _text(node) != _text(best)]
        rivals = [node for node in self._h1s if node.mem_id not in {one.mem_id for one in fitting}]
        if any(not self._in_banner(node) for node in rivals) and (best.tag != "h1" or self._in_banner(best)):
            return
        self.heading, self.site_names = best, site_names

    def _fits_title(self, heading: LexborNode) -> bool:
        text = _text(heading)
        return text in self._title_parts or text.replace("—", "-").replace("–", "-") == self.title

    def _in_banner(self, heading: LexborNode) -> bool:
        for node in ancestors(heading):
            if node.mem_id == self.root.mem_id or node.tag in ("article", "section"):
                return False
            if suspicions(node) and not self.holds_most_prose(node):
                return True
        return False

    @cached_property
    def _h1s(self) -> list[LexborNode]:
        return self.root.css("h1")[:_MOST_HEADINGS]

    @cached_property
    def _has_free_h1(self) -> bool:
        return any(not self._in_banner(node) for node in self._h1s)

    @property
    def prose_length(self) -> int:
        return self._prose_length(self.root)

    def holds_most_prose(self, node: LexborNode) -> bool:
        return self._prose_length(node) * 2 > self.prose_length

    def _prose_length(self, node: LexborNode) -> int:
        if node.mem_id not in self._prose_lengths:
            self._prose_lengths[node.mem_id] = prose_length(node)
        return self._prose_lengths[node.mem_id]

    def _wraps_content(self, node: LexborNode) -> bool:
        if node.css_first("h1"):
            return self.holds_most_prose(node) or ("header" not in suspicions(node) and bool(node.css_first("h1 ~ p")))
        return not self._has_free_h1 and self.holds_most_prose(node)

    def _holds_only_title(self, node: LexborNode) -> bool:
        """A page's header, with its only h1 and no menu."""
        return bool(node.css_first("h1")) and not self.heading and not self._has_free_h1


def _holds_content(main: LexborNode, body: LexborNode) -> bool:
    """Some pages put only a line of introduction in `main`, and the article after it."""
    if is_longer(main, _FEW_WORDS):
        return True
    length = text_length(main)
    return length > 0 and not any(prose_length(article) > length for article in body.css("article")[:_MOST_HEADINGS])


def _text(heading: LexborNode) -> str:
    return one_line(heading.text()).strip("¶#§ \uf0c1")


def _links_away(heading: LexborNode) -> bool:
    return bool(heading.css_first("a[href]:not([href^='#'])")) or bool(heading.parent and heading.parent.tag == "a")


def _asks_consent(node: LexborNode) -> bool:
    text = node.text().lower()
    has_buttons = bool(node.css_first("button, input, [role=button]"))
    return bool(USES_COOKIES.search(text)) or (has_buttons and ("cookie" in text or "privacy" in text))


def _is_heading_box(node: LexborNode) -> bool:
    heading = node.css_first("h2, h3, h4")
    return heading is not None and text_length(heading) == text_length(node) and is_within_prose(node)


def _is_named_after_heading(node: LexborNode, words: frozenset[str]) -> bool:
    """As is `<div id="social-capital">`, which opens with that heading and goes on in paragraphs."""
    heading = next((child for child in node.iter() if child.is_element_node), None)
    if heading is None or heading.tag not in ("h1", "h2", "h3", "h4") or not node.css_first("p"):
        return False
    return words <= set(re.findall(r"[a-z]+", heading.text().lower())) and not node.css_first("form, input")


def is_within_prose(node: LexborNode, words: frozenset[str] = frozenset()) -> bool:
    """Whether it stands in the flow of a text, and not in a column or a band of the page."""
    containers = ("article", "section", "main") if words <= {"aside", "header"} else ("article", "section")
    for level, step in enumerate((node, *ancestors(node))):
        if level and (step.tag in containers or step.attributes.get("role") in containers):
            return True
        sibling = step.prev
        for _ in range(_NEAR_SIBLINGS if level < 2 else 0):
            if sibling is None:
                break
            if sibling.tag in _PROSE_TAGS:
                return True
            sibling = sibling.prev
    return False
